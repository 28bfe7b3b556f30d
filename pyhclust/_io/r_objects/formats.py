"""The compressions of R's files, and their two ways to write numbers: binary and text."""

import io
import struct
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from rdata.parser._ascii import ParserASCII, map_float_na, map_int_na

from pyhclust._io.compression import decompressed
from pyhclust._io.r_objects.parser import StreamParser, decoded

_BLOCK = 2**20
_LONGEST_LINE = 2**26


def parser_for(file: io.BufferedReader) -> tuple[StreamParser, bool]:
    """The parser for the rest of `file`, and whether that is a workspace."""
    file = decompressed(file)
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
        self._unpack_pair = struct.Struct(f"{byte_order}ii").unpack_from

    def _read_strings(self, count: int) -> list[str | bytes | None]:
        """Takes what the buffer holds whole in one go: a call for each string is far slower."""
        strings: list[str | bytes | None] = []
        while len(strings) < count:
            data, at = self.file.peek(), 0
            last = len(data) - 8
            while at <= last and len(strings) < count:
                flags, length = self._unpack_pair(data, at)
                if not 0 <= length <= last - at:
                    break
                at += 8 + length
                strings.append(decoded(flags, data[at - length : at]))
            self._claim(len(self.file.read(at)))
            if len(strings) < count:  # The next is NA, or goes on past the buffer.
                strings.append(self._read_string(self._read_int()))
        return strings

    def _read_int(self) -> int:
        number: int = self._unpack_int(self._read_bytes(4))[0]
        return number

    def parse_string(self, length: int) -> bytes:
        self._claim(length)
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
