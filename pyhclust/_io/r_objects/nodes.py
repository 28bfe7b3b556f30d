"""R's values as R holds them: a type, the values and the attributes, with no meaning yet."""

from typing import Any, NamedTuple

import numpy as np

NA_INTEGER = -(2**31)
DTYPES = {"logical": np.int32, "integer": np.int32, "double": np.float64, "complex": np.complex128}
# The numbers that stand for these types in a file.
TYPE_CODES = {
    "logical": 10,
    "integer": 13,
    "double": 14,
    "complex": 15,
    "character": 16,
    "list": 19,
    "NULL": 254,
}
# One string, and the marks of its encoding.
STRING, LATIN1, UTF8, ASCII = 9, 1 << 14, 1 << 15, 1 << 18
SYMBOL, PAIRLIST = 1, 2
HAS_CLASS, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10


class Node(NamedTuple):
    """`type` is a key of `TYPE_CODES`, or names something that cannot cross.

    The `values` of a list are a list of nodes, and those of a vector a flat array. Missing text is
    `None`, and numbers have R's bits, so a missing integer or logical is `NA_INTEGER`. A node of
    the type "unreadable" has the reason as its value, and one that is "ready" a Python object.
    """

    type: str
    values: Any
    attributes: dict[str, "Node"]

    def cells(self) -> list[Any]:
        """The values of a vector. Anything else has none."""
        if self.type == "unreadable":
            raise ValueError(self.values)
        return self.values.tolist() if isinstance(self.values, np.ndarray) else []

    def attribute(self, name: str) -> list[Any]:
        return self.attributes.get(name, NULL).cells()

    def parts(self) -> dict[str, "Node"]:
        """The items of a list, by name."""
        return dict(zip(self.attribute("names"), self.values, strict=False))

    def without(self, *names: str) -> "Node":
        kept = {name: node for name, node in self.attributes.items() if name not in names}
        return Node(self.type, self.values, kept)


NULL = Node("NULL", None, {})
