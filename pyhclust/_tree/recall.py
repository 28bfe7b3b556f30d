"""Spare `hclust` from growing one tree again and again, as `clusGap` would for each k."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from typing import Any

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._runtime.arrays import Floats, Ints

Parts = tuple[Ints, Floats, Ints]  # `merge`, `height` and `order`.

_last: ContextVar[list[Any] | None] = ContextVar("pyhclust last tree", default=None)


@contextmanager
def recalling() -> Iterator[None]:
    """Meanwhile, this thread keeps its last tree, with a copy of all that the tree came from."""
    token = _last.set([(None, None)])
    try:
        yield
    finally:
        _last.reset(token)


def recalled(
    grow: Callable[[Dist, str, Floats], Parts], d: Dist, method: str, sizes: Floats
) -> Parts:
    """`grow(d, method, sizes)`, unless that is the last tree."""
    source = d._source
    # Stored distances would be as large to keep as they are to merge.
    if (last := _last.get()) is None or source.is_stored:
        return grow(d, method, sizes)
    given = method, d._r, sizes, *(getattr(source, field.name) for field in fields(source))
    origin = [each.tobytes() if isinstance(each, np.ndarray) else each for each in given]
    parts: Parts
    last_origin, parts = last[0]  # Read once: threads that were given this context share it.
    if last_origin != origin:
        parts = grow(d, method, sizes)
        last[0] = origin, parts
    return parts
