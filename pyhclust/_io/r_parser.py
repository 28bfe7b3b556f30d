"""From the bytes of an R file to rdata's tree of `RObject`s.

This extends rdata's parser so that one object cannot spoil a file. It streams, checks each length
before it allocates, keeps its own stack for lists, and steps over what rdata stops at. It changes
two values: that of a pairlist is a list of (tag, item), and that of text is `decoded`.
"""

import bz2
import io
import lzma
import struct
from abc import abstractmethod
from collections.abc import Callable, Generator
from typing import Any, BinaryIO

import numpy as np
from isal import igzip
from numpy.typing import DTypeLike, NDArray
from rdata.parser import CharFlags, RData, RObject
from rdata.parser import RObjectType as Type
from rdata.parser._ascii import ParserASCII, map_float_na, map_int_na
from rdata.parser._parser import Parser, parse_r_object_info

from pyhclust._io.r_missing import missing_from_r
from pyhclust._runtime import memory

MAX_OBJECTS = 5_000_000
MAX_DEPTH = 100_000
_BLOCK = 2**20
_BYTES_PER_OBJECT = 400
_BYTES_PER_STRING = 200
_LONGEST_LINE = 2**26

_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": igzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_STRING = Type.CHAR.value
_UTF8, _LATIN1 = (CharFlags.ASCII | CharFlags.UTF8).value, CharFlags.LATIN1.value
_PAIRLISTS = {kind.value for kind in (Type.LIST, Type.LANG, Type.CLO, Type.PROM, Type.DOT)}
_CODE_WITH_ATTRIBUTES = {Type.ATTRLANG.value, Type.ATTRLIST.value}
_CODE_CELLS = {Type.LANG.value, Type.LIST.value, *_CODE_WITH_ATTRIBUTES}
# rdata lacks these types, but knows one that is stored the same way: the base namespace and the
# unbound value have no content, and an attached package is stored as a namespace is.
_STORED_LIKE = {250: Type.BASEENV, 252: Type.MISSINGARG, 248: Type.NAMESPACE}

# Yields the flags of each object that it contains, and is sent that object.
_Reading = Generator[int, RObject, RObject]


def parser_for(file: io.BufferedReader) -> tuple["_Parser", bool]:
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


def decoded(marks: int, data: bytes) -> str | bytes:
    """Text, or the same bytes if R has not marked their encoding or they are not valid in it."""
    try:
        if marks & _UTF8:
            return data.decode()
        return data.decode("cp1252") if marks & _LATIN1 else data  # R's Latin-1 is Windows-1252.
    except UnicodeDecodeError:
        return data


class _Parser(Parser):
    """The structure of a file, whichever way its numbers are written."""

    file: Any

    def __init__(self, file: Any) -> None:
        # Expanded on conversion instead, where an unknown kind costs only its own object.
        Parser.__init__(self, expand_altrep=False)
        self.file = file
        self._references: list[RObject] = []
        self._unread: int | None = None
        self._objects, self._claimed, self._available = 0, 0, memory.available()

    def parse_file(self) -> RData:
        parsed = self.parse_all()
        if self.file.read(1):  # Reading to the end also verifies the checksum.
            raise ValueError("there is more data after the end")
        return parsed

    def parse_int(self) -> int:
        unread, self._unread = self._unread, None
        return self._read_int() if unread is None else unread

    def parse_R_object(self, *_: Any, **__: Any) -> RObject:
        stack = [self._read(self.parse_int())]
        finished: Any = None
        while stack:
            try:
                stack.append(self._read(stack[-1].send(finished)))
                finished = None
            except StopIteration as stop:
                stack.pop()
                finished = stop.value
            if len(stack) > MAX_DEPTH:
                raise RecursionError
        result: RObject = finished
        return result

    def _read(self, flags: int) -> _Reading:
        if flags & 0xFF in _STORED_LIKE:
            flags = _STORED_LIKE[flags & 0xFF].value
        node = RObject(parse_r_object_info(flags), None, None)
        match node.info.type:
            case kind if kind.value in _PAIRLISTS:
                return (yield from self._read_pairlist(node, flags))
            case Type.VEC | Type.EXPR:
                node.value = []
                for _ in range(self._add_objects(self._read_length(0))):
                    node.value.append((yield self.parse_int()))
            case Type.STR:
                node.value = self._read_strings(self._read_length(_BYTES_PER_STRING))
            case Type.RAW:
                self._skip_raw(self._read_length(1))
            case Type.BCODE:
                yield from self._skip_bytecode()
            case Type.WEAKREF:
                self._references.append(node)
            case kind if node.info.tag:
                raise ValueError(f"an object of type {kind.name} has a tag")
            case _:
                self._unread = flags
                return Parser.parse_R_object(self, self._references)
        if node.info.attributes:
            node.attributes = yield self.parse_int()
        return node

    def _read_pairlist(self, node: RObject, flags: int) -> _Reading:
        node.value = []
        while flags & 0xFF in _PAIRLISTS:
            self._add_objects(1)
            cell = parse_r_object_info(flags)
            if cell.attributes:
                yield self.parse_int()
            tag = (yield self.parse_int()) if cell.tag else None
            node.value.append((tag, (yield self.parse_int())))
            flags = self.parse_int()
        if flags != Type.NILVALUE.value:
            node.value.append((None, (yield flags)))
        return node

    def _skip_bytecode(self) -> Generator[int, RObject, None]:
        self.parse_int()  # The number of shared cells.
        kind, waiting = Type.BCODE.value, 0
        while True:
            if kind == Type.BCREPDEF.value:
                _, kind = self.parse_int(), self.parse_int()
            if kind in _CODE_WITH_ATTRIBUTES:
                yield self.parse_int()
            if kind == Type.BCREPREF.value:
                self.parse_int()
            else:
                yield self.parse_int()  # The instructions, a cell's tag or a constant.
            if kind == Type.BCODE.value:
                waiting += self._add_objects(self._read_length(0))
            elif kind in _CODE_CELLS:
                waiting += self._add_objects(2)
            if not waiting:
                return
            kind, waiting = self.parse_int(), waiting - 1

    def parse_double_array(self) -> NDArray[np.float64]:
        return missing_from_r(super().parse_double_array())

    def _parse_array(self, dtype: DTypeLike) -> NDArray[Any]:
        return self._parse_array_values(dtype, self._read_length(np.dtype(dtype).itemsize))

    def _read_length(self, item_size: int) -> int:
        length = self.parse_int()
        if length == -1:  # A long vector.
            length = (self.parse_int() << 32) + self.parse_int() % 2**32
        if length < 0:
            raise ValueError(f"a vector has the length {length}")
        self._claim(length * item_size)
        return length

    def _add_objects(self, count: int) -> int:
        self._objects += count
        if self._objects > MAX_OBJECTS:
            raise MemoryError(f"its lists hold more than {MAX_OBJECTS:,} objects")
        self._claim(count * _BYTES_PER_OBJECT)
        return count

    def _claim(self, size: int) -> None:
        self._claimed += size
        if self._claimed > self._available:
            memory.require(self._claimed, "its content")

    def _read_strings(self, count: int) -> list[str | bytes | None]:
        strings: list[str | bytes | None] = []
        for _ in range(count):
            flags, length = self._read_pair()
            if flags & 0xFF != _STRING or length < -1:
                raise ValueError("a character vector holds something other than text")
            strings.append(
                None if length == -1 else decoded(flags >> 12, self.parse_string(length))
            )
        return strings

    def _read_pair(self) -> tuple[int, int]:
        return self._read_int(), self._read_int()

    @abstractmethod
    def _read_int(self) -> int: ...

    @abstractmethod
    def _skip_raw(self, length: int) -> None: ...


class _BinaryParser(_Parser):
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
        if not 0 <= length <= _BYTES_PER_STRING:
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


class _TextParser(_Parser, ParserASCII):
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
