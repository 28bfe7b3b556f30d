"""The compressions of R's files, and their two ways to write numbers: binary and text."""

import bz2
import io
import lzma
import struct
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from isal import igzip
from numpy.typing import DTypeLike, NDArray
from rdata.parser._ascii import ParserASCII, map_float_na, map_int_na

from pyhclust._io.r_objects.parser import BYTES_PER_STRING, StreamParser

_BLOCK = 2**20
_LONGEST_LINE = 2**26
_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": igzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}


def parser_for(file: io.BufferedReader) -> tuple[StreamParser, bool]:
    """The parser for the rest of `file`, and whether that is a workspace."""
    if decompress := _DECOMPRESSORS.get(file.peek(2)[:2]):
        file = io.BufferedReader(decompress(file))
    line = file.readline(8).strip()
    is_workspace = line in (b"RDX2", b"RDX3", b"RDA2", b"RDA3", b"RDB2", b"RDB3")
    if is_workspace:
        line = file.readline(8).strip()
    if line == b"A":
        return _TextParser(file), is_workspace
    if line in (b"X", b"B"):
        return _BinaryParser(file, ">" if line == b"X" else "<"), is_workspace
    raise ValueError("it is not a file from R's saveRDS() or save(), or its start is damaged")


class _BinaryParser(StreamParser):
    def __init__(self, file: io.BufferedReader, byte_order: str) -> None:
        super().__init__(file)
        self._byte_order = byte_order
        self._unpack_int = struct.Struct(f"{byte_order}i").unpack
        self._unpack_pair = struct.Struct(f"{byte_order}ii").unpack

    def _read_pair(self) -> tuple[int, int]:
        return self._unpack_pair(self._read_bytes(8))

    def _read_int(self) -> int:
        number: int = self._unpack_int(self._read_bytes(4))[0]
        return number

    def parse_string(self, length: int) -> bytes:
        if not 0 <= length <= BYTES_PER_STRING:
            self._claim(length % 2**32)
        return self._read_bytes(length)

    def _read_bytes(self, length: int) -> bytes:
        data: bytes = self.file.read(length)
        if len(data) != length:
            raise EOFError
        return data

    def _parse_array_values(self, dtype: DTypeLike, length: int) -> NDArray[Any]:
        values = np.empty(length, dtype)
        stored = values.dtype.newbyteorder(self._byte_order)  # type: ignore[arg-type]
        step = _BLOCK // values.itemsize
        for start in range(0, length, step):
            block = values[start : start + step]
            block[:] = np.frombuffer(self._read_bytes(block.nbytes), stored)
        return values

    def _skip_raw(self, length: int) -> None:
        self._parse_array_values(np.uint8, length)


class _TextParser(StreamParser, ParserASCII):
    def __init__(self, file: io.BufferedReader) -> None:
        super().__init__(io.TextIOWrapper(file, encoding="ascii"))

    def _readline(self) -> str:
        line: str = self.file.readline(_LONGEST_LINE)
        if not line.endswith("\n"):
            raise EOFError
        return line[:-1]

    def _read_int(self) -> int:
        return int(self._readline())

    def _parse_array_values(self, dtype: DTypeLike, length: int) -> NDArray[Any]:
        if dtype is np.complex128:
            return self._parse_array_values(np.float64, 2 * length).view(dtype)
        number = map_int_na if dtype is np.int32 else _double
        return np.fromiter((number(self._readline()) for _ in range(length)), dtype, length)

    def _skip_raw(self, length: int) -> None:
        for _ in range(length):
            self._readline()


def _double(line: str) -> float:
    return float.fromhex(line) if "x" in line else map_float_na(line)
