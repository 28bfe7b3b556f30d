"""Small compiled routines for each formula, which any kernel can call by their addresses."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from pyhclust._arithmetic.target import Fusion
from pyhclust._linkage.methods import Choices, Coefficients, Linkage, Merge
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


class Update(NamedTuple):
    """A compiled formula. Its coefficients are passed in, so that new ones compile nothing."""

    address: int
    coefficients: Coefficients


_MERGE = record_of(Merge, DOUBLE, DOUBLE, DOUBLE)
_COEFFICIENTS = record_of(Coefficients, DOUBLE, DOUBLE, DOUBLE, DOUBLE)
_LINES = record_of(Lines, POINTER, POINTER, POINTER, POINTER, INTEGER, INTEGER)


def for_numbers(linkage: Linkage, fusion: Fusion) -> Update:
    return Update(_for_numbers(linkage.formula, fusion), linkage.coefficients or Coefficients())


def for_lines(linkage: Linkage, fusion: Fusion) -> Update:
    return Update(_for_lines(linkage.formula, fusion), linkage.coefficients or Coefficients())


@cache
def _for_numbers(formula: Callable[..., Lanes], fusion: Fusion) -> int:
    @variant(f"{formula.__name__}_{len(fusion)}")
    def numbers(x: float, y: float, c: float, merge: Merge, coefficients: Coefficients) -> Lanes:
        return formula(x, y, c, merge, Choices(fusion, coefficients))

    return address_of(numbers, DOUBLE, DOUBLE, DOUBLE, _MERGE, _COEFFICIENTS)


@cache
def _for_lines(formula: Callable[..., Lanes], fusion: Fusion) -> int:
    @variant(f"{formula.__name__}_{len(fusion)}")
    def lines(cells: Lines, merge: Merge, coefficients: Coefficients) -> float:
        (x, y, out, sizes, length, step), choices = cells, Choices(fusion, coefficients)
        if step == 1:
            for at in range(0, length, WIDTH):
                store(out, at, formula(load(x, at), load(y, at), load(sizes, at), merge, choices))
        else:
            for at in range(0, length, WIDTH):
                xs, ys = load_strided(x, at * step, step), load_strided(y, at * step, step)
                store_strided(
                    out, at * step, step, formula(xs, ys, load(sizes, at), merge, choices)
                )
        return 0.0

    return address_of(lines, _LINES, _MERGE, _COEFFICIENTS)


@inline
def merged_distance(update: Update, x: float, y: float, c: float, merge: Merge) -> float:
    """`update` is from `for_numbers`."""
    return call(update.address, (x, y, c, merge, update.coefficients))  # type: ignore[no-any-return]


@inline
def merge_lines(update: Update, lines: Lines, merge: Merge) -> None:
    """`update` is from `for_lines`."""
    call(update.address, (lines, merge, update.coefficients))
