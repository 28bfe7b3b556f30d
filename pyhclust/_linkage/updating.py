"""Small compiled routines for each formula, which any kernel can call by their addresses."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from pyhclust._arithmetic.target import Fusion
from pyhclust._linkage.methods import Merge
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import WIDTH, Lanes, load, load_strided, store, store_strided
from pyhclust._runtime.routine import (
    DOUBLE,
    INTEGER,
    POINTER,
    Pointer,
    address_of,
    call,
    record_of,
    variant,
)


class Lines(NamedTuple):
    """Two rows or columns of distances, and where their merged one goes, which may be either.

    Each has `length` cells, `step` apart, and is touched in whole lanes. `sizes` is contiguous.
    """

    x: Pointer
    y: Pointer
    out: Pointer
    sizes: Pointer
    length: int
    step: int


_MERGE = record_of(Merge, DOUBLE, DOUBLE, DOUBLE)
_LINES = record_of(Lines, POINTER, POINTER, POINTER, POINTER, INTEGER, INTEGER)


@cache
def for_numbers(formula: Callable[..., Lanes], fusion: Fusion) -> int:
    @variant(f"{formula.__name__}_{len(fusion)}")
    def numbers(x: float, y: float, c: float, merge: Merge) -> Lanes:
        return formula(x, y, c, merge, fusion)

    return address_of(numbers, DOUBLE, DOUBLE, DOUBLE, _MERGE)


@cache
def for_lines(formula: Callable[..., Lanes], fusion: Fusion) -> int:
    @variant(f"{formula.__name__}_{len(fusion)}")
    def lines(given: Lines, merge: Merge) -> float:
        x, y, out, sizes, length, step = given
        if step == 1:
            for at in range(0, length, WIDTH):
                store(out, at, formula(load(x, at), load(y, at), load(sizes, at), merge, fusion))
        else:
            for at in range(0, length, WIDTH):
                xs, ys = load_strided(x, at * step, step), load_strided(y, at * step, step)
                store_strided(out, at * step, step, formula(xs, ys, load(sizes, at), merge, fusion))
        return 0.0

    return address_of(lines, _LINES, _MERGE)


@inline
def merged_distance(routine: int, x: float, y: float, c: float, merge: Merge) -> float:
    """`routine` is from `for_numbers`."""
    return call(routine, (x, y, c, merge))  # type: ignore[no-any-return]


@inline
def merge_lines(routine: int, lines: Lines, merge: Merge) -> None:
    """`routine` is from `for_lines`."""
    call(routine, (lines, merge))
