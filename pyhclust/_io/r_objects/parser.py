"""From the bytes of an R file to rdata's tree of `RObject`s.

This extends rdata's parser so that one object cannot spoil a file. It streams, checks each length
before it allocates, keeps its own stack, and steps over what rdata stops at. It changes
two values: that of a pairlist is a list of (tag, item), and that of text is `decoded`.
"""

from abc import abstractmethod
from collections.abc import Generator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from rdata.parser import CharFlags, RData, RObject
from rdata.parser import RObjectType as Type
from rdata.parser._parser import Parser, parse_r_object_info

from pyhclust._io.r_objects.missing import missing_from_r
from pyhclust._runtime import memory

MAX_OBJECTS = 2_000_000
MAX_DEPTH = 100_000
_BYTES_PER_OBJECT = 400
_BYTES_PER_STRING = 200

_STRING = Type.CHAR.value
_UTF8, _LATIN1 = (CharFlags.ASCII | CharFlags.UTF8).value << 12, CharFlags.LATIN1.value << 12
_PAIRLISTS = {kind.value for kind in (Type.LIST, Type.LANG, Type.CLO, Type.PROM, Type.DOT)}
_CODE_WITH_ATTRIBUTES = {Type.ATTRLANG.value, Type.ATTRLIST.value}
_CODE_CELLS = {Type.LANG.value, Type.LIST.value, *_CODE_WITH_ATTRIBUTES}
# rdata lacks these types, but knows one that is stored the same way: the base namespace and the
# unbound value have no content, and an attached package is stored as a namespace is.
_STORED_LIKE = {250: Type.BASEENV, 252: Type.MISSINGARG, 248: Type.NAMESPACE}

_info = lru_cache(parse_r_object_info)

# Yields the flags of each object that it contains, and is sent that object.
_Reading = Generator[int, RObject, RObject]


def decoded(flags: int, data: bytes) -> str | bytes:
    """Text, or the same bytes if R has not marked their encoding or they are not valid in it."""
    if flags & 0xFF != _STRING:
        raise ValueError("a character vector holds something other than text")
    try:
        if flags & _UTF8:
            return data.decode()
        return data.decode("cp1252") if flags & _LATIN1 else data  # R's Latin-1 is Windows-1252.
    except UnicodeDecodeError:
        return data


class StreamParser(Parser):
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
        node = RObject(_info(flags), None, None)
        match node.info.type:
            case Type.NILVALUE:
                pass
            case _ if flags & 0xFF in _PAIRLISTS:
                return (yield from self._read_pairlist(node, flags))
            case Type.VEC | Type.EXPR:
                node.value = []
                for _ in range(self._add_objects(self._read_length(0))):
                    node.value.append((yield self.parse_int()))
            case Type.STR:
                node.value = self._read_strings(self._read_length(_BYTES_PER_STRING))
            case Type.CHAR:
                node.value = self._read_string(flags)
            case Type.RAW:
                self._skip_raw(self._read_length(1))
            case Type.BCODE:
                yield from self._skip_bytecode()
            case Type.ENV:
                self._references.append(node)
                self.parse_int()  # Whether it is locked.
                for _ in ("parent", "variables", "hash table", "attributes"):
                    yield self.parse_int()
                return node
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
            cell = _info(flags)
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
        return [self._read_string(self._read_int()) for _ in range(count)]

    def _read_string(self, flags: int) -> str | bytes | None:
        length = self._read_int()
        if length < -1:
            raise ValueError(f"a text has the length {length}")
        return None if length == -1 else decoded(flags, self.parse_string(length))

    @abstractmethod
    def _read_int(self) -> int: ...

    @abstractmethod
    def _skip_raw(self, length: int) -> None: ...
