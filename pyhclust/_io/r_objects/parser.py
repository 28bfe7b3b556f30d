"""From the bytes of an R file to nodes, after "Serialization Formats" in the manual R Internals.

One object cannot spoil a file. The parser streams, checks each length before it allocates, keeps
its own stack, and steps over code and environments.
"""

import codecs
from collections.abc import Generator
from typing import Any

import numpy as np

from pyhclust._io.r_objects.compact import expanded
from pyhclust._io.r_objects.formats import Decoder
from pyhclust._io.r_objects.nodes import (
    DTYPES,
    HAS_ATTRIBUTES,
    HAS_TAG,
    NULL,
    PAIRLIST,
    STRING,
    SYMBOL,
    TYPE_CODES,
    Node,
)
from pyhclust._runtime import memory

MAX_OBJECTS = 2_000_000
MAX_DEPTH = 100_000
_BYTES_PER_OBJECT = 400
_BYTES_PER_STRING = 200

_TYPES = {code: name for name, code in TYPE_CODES.items()}
_CLOSURE, _ENVIRONMENT, _PROMISE, _CALL, _SPECIAL, _BUILTIN = range(3, 9)
_DOTS, _EXPRESSION, _BYTECODE, _POINTER, _WEAK_REFERENCE, _RAW, _S4 = 17, *range(20, 26)
_COMPACT, _LIST_WITH_ATTRIBUTES, _CALL_WITH_ATTRIBUTES = 238, 239, 240
_SHARED_CELL_USE, _SHARED_CELL, _REFERENCE = 243, 244, 255
_NAMED_ENVIRONMENTS = {248, 249}  # An attached package, and a namespace.
_WITHOUT_CONTENT = {241, 242, 250, 251, 252, 253}  # Such as the global environment.
_PAIRLISTS = {PAIRLIST, _CALL, _CLOSURE, _PROMISE, _DOTS}
_CODE_WITH_ATTRIBUTES = {_LIST_WITH_ATTRIBUTES, _CALL_WITH_ATTRIBUTES}
_CODE_CELLS = {_CALL, PAIRLIST, *_CODE_WITH_ATTRIBUTES}
_DESCRIPTIONS = {
    **dict.fromkeys((_CLOSURE, _SPECIAL, _BUILTIN), "function"),
    **dict.fromkeys((_ENVIRONMENT, *_NAMED_ENVIRONMENTS, *_WITHOUT_CONTENT), "environment"),
    **dict.fromkeys((_CALL, _EXPRESSION, _PROMISE, _BYTECODE), "call or formula"),
    **dict.fromkeys((PAIRLIST, _DOTS), "pairlist"),
    **dict.fromkeys((_POINTER, _WEAK_REFERENCE), "pointer"),
    _RAW: "raw vector",
    _S4: "S4 object",
}

# Yields the flags of each object that it contains, and is sent that object.
_Reading = Generator[int, Node, Node]


def parse(decoder: Decoder, encoding: str | None = None) -> Node:
    """The one object in a file. That of a workspace is a pairlist: see `tagged`."""
    version, _, _ = decoder.integer(), decoder.integer(), decoder.integer()
    if version not in (2, 3):
        raise ValueError(f"its format has the version {version}, and not 2 or 3")
    native = decoder.characters(min(decoder.integer(), 100)).decode() if version == 3 else "utf-8"
    name = codecs.lookup(encoding or native).name
    # R in the C locale passes text through, and today that text is UTF-8.
    decoder.encoding = "utf-8" if name == "ascii" else name
    node = _Parser(decoder).read()
    if decoder.file.read(1):  # Reading to the end also verifies the checksum.
        raise ValueError("there is more data after the end")
    return node


def tagged(pairlist: Node) -> dict[str, Node]:
    """The attributes of an object, or the variables of a workspace."""
    if pairlist.type not in ("pairlist", "NULL"):
        raise ValueError(f"a {pairlist.type} stands where names and values should")
    return {tag.values: item for tag, item in pairlist.values or ()}


class _Parser:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._integer = decoder, decoder.integer
        self._references: list[Node] = []
        self._objects, self._claimed, self._granted = 0, 0, 0.0

    def read(self) -> Node:
        stack = [self._object(self._integer())]
        finished: Any = None
        while stack:
            try:
                flags = stack[-1].send(finished)
            except StopIteration as stop:
                stack.pop()
                finished = stop.value
                continue
            finished = self._plain(flags)
            if finished is None:
                stack.append(self._object(flags))
                if len(stack) > MAX_DEPTH:
                    raise RecursionError
        result: Node = finished
        return result

    def _plain(self, flags: int) -> Node | None:
        """The object, if it contains no others."""
        code = flags & 0xFF
        if code == _REFERENCE:
            return self._references[(flags >> 8 or self._integer()) - 1]
        if flags & (HAS_ATTRIBUTES | HAS_TAG):
            return None
        kind = _TYPES.get(code)
        if kind == "NULL":
            return NULL
        return None if kind is None or kind == "list" else Node(*self._vector(kind), {})

    def _object(self, flags: int) -> _Reading:
        code = flags & 0xFF
        if (node := self._plain(flags)) is not None:
            return node
        if code in _PAIRLISTS:
            return (yield from self._pairlist(flags))
        if flags & HAS_TAG:
            raise ValueError(f"an object of type {code} has a tag")
        if code == SYMBOL:
            name = self._decoder.string(self._integer())
            text = name.decode(errors="replace") if isinstance(name, bytes) else name
            self._references.append(Node("name", text, {}))
            return self._references[-1]
        if code == _COMPACT:
            return (yield from self._compact())
        if code == TYPE_CODES["list"]:
            kind, values = "list", (yield from self._items())
        elif code in _TYPES:
            kind, values = self._vector(_TYPES[code])
        else:
            kind, values = _DESCRIPTIONS.get(code, "string"), None
            yield from self._skip(flags, Node(kind, None, {}))
        has_attributes = flags & HAS_ATTRIBUTES and code != _ENVIRONMENT
        return Node(kind, values, tagged((yield self._integer())) if has_attributes else {})

    def _vector(self, kind: str) -> tuple[str, Any]:
        if kind == "character":
            return self._strings(self._length(_BYTES_PER_STRING))
        dtype = DTYPES[kind]
        return kind, self._decoder.numbers(dtype, self._length(np.dtype(dtype).itemsize))

    def _strings(self, count: int) -> tuple[str, Any]:
        values, filled, invalid = np.empty(count, object), 0, None
        while filled < count:
            texts, size, found = self._decoder.strings(count - filled)
            self._claim(size)
            values[filled : filled + len(texts)] = np.fromiter(texts, object, len(texts))
            filled, invalid = filled + len(texts), invalid or found
        if invalid is None:
            return "character", values
        return "unreadable", (
            f"the text {invalid[:40]!r} is not {self._decoder.encoding}. Name its encoding, as in "
            'read_rds(path, encoding="cp1252"), or apply iconv(x, "cp1252", "UTF-8") in R'
        )

    def _items(self) -> Generator[int, Node, list[Node]]:
        items = []
        for _ in range(self._add_objects(self._length(0))):
            items.append((yield self._integer()))
        return items

    def _pairlist(self, flags: int) -> _Reading:
        kind, cells = _DESCRIPTIONS[flags & 0xFF], []
        while flags & 0xFF in _PAIRLISTS:
            self._add_objects(1)
            if flags & HAS_ATTRIBUTES:
                yield self._integer()
            tag = (yield self._integer()) if flags & HAS_TAG else NULL
            cells.append((tag, (yield self._integer())))
            flags = self._integer()
        if flags != TYPE_CODES["NULL"]:
            cells.append((NULL, (yield flags)))
        return Node(kind, cells if kind == "pairlist" else None, {})

    def _compact(self) -> _Reading:
        about, state = (yield self._integer()), (yield self._integer())
        attributes = tagged((yield self._integer()))
        try:
            return Node(*expanded(about.values[0][1].values, state), attributes)
        except MemoryError as error:
            return Node("unreadable", f"it is damaged or too large: {error}", {})

    def _skip(self, flags: int, stand_in: Node) -> Generator[int, Node, Any]:
        code = flags & 0xFF
        if code in (_ENVIRONMENT, _POINTER, _WEAK_REFERENCE, *_NAMED_ENVIRONMENTS):
            self._references.append(stand_in)
        if code == _ENVIRONMENT:
            self._integer()  # Whether it is locked.
            for _ in ("parent", "variables", "hash table", "attributes"):
                yield self._integer()
        elif code == _POINTER:
            for _ in ("protected", "tag"):
                yield self._integer()
        elif code in _NAMED_ENVIRONMENTS:
            self._integer()
            self._vector("character")
        elif code in (_SPECIAL, _BUILTIN, STRING):
            self._decoder.string(STRING)
        elif code == _RAW:
            self._decoder.numbers(np.uint8, self._length(1))
        elif code == _EXPRESSION:
            yield from self._items()
        elif code == _BYTECODE:
            yield from self._skip_bytecode()
        elif code not in _DESCRIPTIONS:
            raise ValueError(f"an object has the unknown type {code}")

    def _skip_bytecode(self) -> Generator[int, Node, None]:
        self._integer()  # The number of shared cells.
        kind, waiting = _BYTECODE, 0
        while True:
            if kind == _SHARED_CELL:
                _, kind = self._integer(), self._integer()
            if kind in _CODE_WITH_ATTRIBUTES:
                yield self._integer()
            if kind == _SHARED_CELL_USE:
                self._integer()
            else:
                yield self._integer()  # The instructions, a cell's tag or a constant.
            if kind == _BYTECODE:
                waiting += self._add_objects(self._length(0))
            elif kind in _CODE_CELLS:
                waiting += self._add_objects(2)
            if not waiting:
                return
            kind, waiting = self._integer(), waiting - 1

    def _length(self, item_size: int) -> int:
        length = self._integer()
        if length == -1:  # A long vector.
            length = (self._integer() << 32) + self._integer() % 2**32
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
        if self._claimed > self._granted:
            memory.require(self._claimed, "its content")
            # Asking the system takes time, so ask for the next bytes too.
            self._granted = self._claimed * (2 if memory.fits(2 * self._claimed) else 1.01)
