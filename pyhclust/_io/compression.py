"""The four compressions that R reads and writes."""

import bz2
import io
import lzma
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, BinaryIO

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

# ISA-L is several times as fast as zlib, but has no wheel for some machines.
if TYPE_CHECKING or not find_spec("isal"):
    import gzip
    import zlib
else:
    from isal import igzip as gzip
    from isal import isal_zlib as zlib

# What the decompressors raise for damaged data. Their `OSError` has no `errno`.
DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    OSError,
    lzma.LZMAError,
    zlib.error,
    zstd.ZstdError,
)

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,  # pzstd starts with a skippable frame.
}


def decompressed(file: io.BufferedReader) -> io.BufferedReader:
    """The content of `file`, which is `file` itself if that is not compressed."""
    for magic, decompress in _DECOMPRESSORS.items():
        if re.match(magic, file.peek()):
            return io.BufferedReader(decompress(file))
    return file


def gzip_writer(file: BinaryIO) -> gzip.GzipFile:
    """It stores no name and no time, so equal contents give equal files."""
    return gzip.GzipFile("", "wb", compresslevel=2, fileobj=file, mtime=0)
