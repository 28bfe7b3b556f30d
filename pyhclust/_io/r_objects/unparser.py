"""From rdata's tree of `RObject`s to the bytes of an RDS file."""

import bz2
import lzma
import struct
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, BinaryIO

from numpy.typing import NDArray
from rdata.parser import CharFlags, RData, RExtraInfo, RObject, RVersions
from rdata.parser import RObjectType as Type
from rdata.unparser import UnparserXDR  # type: ignore[attr-defined]
from rdata.unparser._unparser import pack_r_object_info

from pyhclust._io.compression import gzip_writer

COMPRESSORS: dict[bool | str, Callable[[BinaryIO], Any]] = {
    False: nullcontext,
    "gzip": gzip_writer,
    "bzip2": partial(bz2.open, mode="wb"),
    "xz": partial(lzma.open, mode="wb"),
}

# Version 3 adds only compact vectors and a native encoding. We need neither, and every R reads 2.
_VERSIONS = RVersions(format=2, serialized=0x40000, minimum=0x20300)
_BLOCK = 2**17
_string_header = struct.Struct(">ii").pack
_ASCII, _UTF8 = (Type.CHAR.value | flag << 12 for flag in (CharFlags.ASCII, CharFlags.UTF8))
_NA_STRING = _string_header(Type.CHAR.value, -1)


def unparse(node: RObject, file: BinaryIO, compress: bool | str) -> None:
    with COMPRESSORS[compress](file) as stream:
        _Unparser(stream).unparse_r_data(RData(_VERSIONS, RExtraInfo(), node))


class _Unparser(UnparserXDR):
    """Writes text in bulk, and numbers in blocks, which need no copy and let Ctrl-C through."""

    def unparse_r_object(self, obj: RObject) -> None:
        if obj.info.type is not Type.STR:
            return super().unparse_r_object(obj)
        self.unparse_int(pack_r_object_info(obj.info))
        self.unparse_int(len(obj.value))
        self.file.write(b"".join(map(_string, obj.value)))
        return None if obj.attributes is None else self.unparse_r_object(obj.attributes)

    def _unparse_array_values_raw(self, array: NDArray[Any]) -> None:
        for start in range(0, len(array), _BLOCK):
            super()._unparse_array_values_raw(array[start : start + _BLOCK])


def _string(text: str | None) -> bytes:
    if text is None:
        return _NA_STRING
    data = text.encode()
    return _string_header(_ASCII if text.isascii() else _UTF8, len(data)) + data
