"""From nodes to the bytes of an RDS file."""

import struct
from collections.abc import Iterator

from pyhclust._io.r_objects.nodes import (
    ASCII,
    HAS_ATTRIBUTES,
    HAS_CLASS,
    HAS_TAG,
    PAIRLIST,
    STRING,
    SYMBOL,
    TYPE_CODES,
    UTF8,
    Node,
)

_integer, _pair = struct.Struct(">i").pack, struct.Struct(">ii").pack
# Version 3 adds only compact vectors and a native encoding. We need neither, and every R reads 2.
_HEADER = b"X\n" + _integer(2) + _pair(0x40000, 0x20300)
_NULL = _integer(TYPE_CODES["NULL"])
_NA_STRING = _pair(STRING, -1)
_BLOCK = 2**17


def unparse(root: Node) -> Iterator[bytes]:
    """The file's bytes in pieces, to save memory and let Ctrl-C in. Code is written as NULL."""
    waiting: list[Node | bytes] = [root, _HEADER]
    while waiting:
        node = waiting.pop()
        if isinstance(node, bytes):
            yield node
        elif _is_null(node):
            yield _NULL
        else:
            attributes = {key: each for key, each in node.attributes.items() if not _is_null(each)}
            flags = HAS_ATTRIBUTES * bool(attributes) | HAS_CLASS * ("class" in attributes)
            yield _integer(TYPE_CODES[node.type] | flags) + _length(len(node.values))
            if attributes:
                waiting.append(_NULL)
            for name, each in reversed(attributes.items()):
                waiting += each, _pair(PAIRLIST | HAS_TAG, SYMBOL) + _string(name)
            if node.type == "list":
                waiting += reversed(node.values)
            else:
                yield from _values(node)


def _is_null(node: Node) -> bool:
    return node.type == "NULL" or node.type not in TYPE_CODES


def _length(count: int) -> bytes:
    return _integer(count) if count < 2**31 else struct.pack(">iq", -1, count)


def _values(node: Node) -> Iterator[bytes]:
    for start in range(0, len(node.values), _BLOCK):
        block = node.values[start : start + _BLOCK]
        if node.type == "character":
            yield b"".join(map(_string, block.tolist()))
        else:
            yield block.astype(block.dtype.newbyteorder(">")).tobytes()


def _string(text: str | None) -> bytes:
    if text is None:
        return _NA_STRING
    data = text.encode()
    return _pair(STRING | (ASCII if text.isascii() else UTF8), len(data)) + data
