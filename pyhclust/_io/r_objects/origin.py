"""What an object had in R and has no place for in Python, kept so that it can go back unchanged.

Examples are the attributes that `scale` sets, and a `dist` stored as integers. They belong to the
very object that was read, not to a copy or to anything computed from it.
"""

import weakref
from typing import Any

from pyhclust._io.r_objects.nodes import NULL, Node

_origins: dict[int, tuple[object, Node]] = {}


class ClassedList(dict[str, Any]):
    """A list that has a class in R. Unlike a plain dict, it can have an origin."""


def remember(value: Any, origin: Node) -> None:
    """Note the node that `value` was read from. If `value` can change, pass only attributes."""
    _origins[id(value)] = (_form(value), origin)
    weakref.finalize(value, _origins.pop, id(value), None)


def origin_of(value: Any) -> Node:
    """The node that `value` was read from, if it has kept its shape and types, or else `NULL`."""
    if id(value) in _origins:
        form, origin = _origins[id(value)]
        if form == _form(value):
            return origin
    return NULL


def _form(value: Any) -> object:
    dtypes = getattr(value, "dtypes", None)
    return getattr(value, "shape", None), dtypes.tolist() if hasattr(dtypes, "tolist") else dtypes  # type: ignore[union-attr]
