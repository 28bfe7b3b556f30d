"""Which row or column of one table is which of the other."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._inputs.labels import Labels
from pyhclust._runtime.arrays import Ints
from pyhclust.validation._comparing.cells import PlainCells
from pyhclust.validation._comparing.grid import Grid, columns_at_once, runs
from pyhclust.validation._comparing.labels import in_one_spelling, is_labelled
from pyhclust.validation._report import Rules

Hashes = NDArray[np.uint64]

_IGNORED_BITS = 16  # So that another parser's last bit does not hide which row is which.


class Pairing(NamedTuple):
    """Positions: of what both have, in the order of the first, and of what only one has."""

    in_a: Ints
    in_b: Ints
    only_a: Ints
    only_b: Ints

    @property
    def is_reordered(self) -> bool:
        return bool((np.diff(self.in_b) < 0).any())

    @property
    def is_partial(self) -> bool:
        return bool(len(self.only_a) or len(self.only_b))


def pair_by_position(count: int) -> Pairing:
    return _pairing(np.arange(count), count)


def pair_by_label(a: Labels, b: Labels, rules: Rules) -> Pairing | None:
    if a is None or b is None or not (is_labelled(a) and is_labelled(b)):
        return None
    first, second = in_one_spelling(a, b, rules)
    pairing = _pair_keys(first, second)
    return pairing if len(pairing.in_a) else None


def pair_by_content(a: Grid, b: Grid, axis: int) -> Pairing | None:
    """Pair rows or columns by their cells, if the larger table has all those of the smaller."""
    first, second = _hashes(a, axis), _hashes(b, axis)
    pairing = _pair_in_order(first, second) or _pair_keys(pd.Index(first), pd.Index(second))
    return pairing if 0 < len(pairing.in_a) == min(len(first), len(second)) else None


def could_be_reordered(a: Grid, b: Grid, axis: int, line: int) -> bool:
    """A quick test before `pair_by_content`: whether one line along the axis has the same cells."""
    if axis == 0:
        first, second = (_hashed(grid.cells(line)).ravel() for grid in (a, b))
    elif a.is_numeric and b.is_numeric:
        where = np.arange(a.width), np.array([line])
        first, second = (_hashed(PlainCells("numbers", g.numbers(*where))).ravel() for g in (a, b))
    else:
        return True
    return bool(first.sum() == second.sum())


def _pairing(in_b: Ints, count_b: int) -> Pairing:
    """A `Pairing` from the position in the second table of each line of the first, or -1."""
    is_shared, is_alone = in_b >= 0, np.ones(count_b, bool)
    is_alone[in_b[is_shared]] = False
    shared, only_a = np.flatnonzero(is_shared), np.flatnonzero(~is_shared)
    return Pairing(shared, in_b[shared], only_a, np.flatnonzero(is_alone))


def _pair_keys(a: "pd.Index[Any]", b: "pd.Index[Any]") -> Pairing:
    """Keys that repeat are paired in their order."""
    if a.is_unique and b.is_unique:
        return _pairing(b.get_indexer(a), len(b))
    codes = pd.factorize(np.concatenate([a, b]), use_na_sentinel=False)[0]
    first, second = (
        pd.Index(side * len(codes) + pd.Series(side).groupby(side).cumcount().to_numpy())
        for side in (codes[: len(a)], codes[len(a) :])
    )
    return _pairing(second.get_indexer(first), len(b))


def _pair_in_order(a: Hashes, b: Hashes) -> Pairing | None:
    """Pair lines without reordering, if one table is the other with some left out.

    Pairing equal rows by their hashes alone could make that look like a sort.
    """
    if len(a) > len(b):
        back = _pair_in_order(b, a)
        return back and Pairing(back.in_b, back.in_a, back.only_b, back.only_a)
    later, found = enumerate(b.tolist()), []
    for key in a.tolist():
        if (at := next((at for at, other in later if other == key), None)) is None:
            return None
        found.append(at)
    return _pairing(np.array(found, np.int64), len(b))


def _hashes(grid: Grid, axis: int) -> Hashes:
    """One number for each row or column."""
    sums = np.zeros(grid.extents[axis], np.uint64)
    across = grid.extents[1 - axis]
    weights = pd.util.hash_array(np.arange(across)) | np.uint64(1)
    for start, stop in runs(grid, widest=columns_at_once(grid)):
        hashes = _hashed(grid.cells(start, stop))
        if axis == 0:
            sums += hashes @ weights[start:stop]
        else:
            sums[start:stop] = weights @ hashes
    return sums


def _hashed(cells: PlainCells) -> Hashes:
    values = cells.values.ravel("F")
    if values.dtype == np.float64:
        bits = np.where(np.isnan(values), np.nan, values + 0.0).view(np.int64)
        values = (bits + (1 << _IGNORED_BITS - 1)) >> _IGNORED_BITS
    elif cells.kind == "objects":
        values = np.array([repr(value) for value in values], object)
    elif values.dtype.kind in "mM":
        values = values.astype(f"{values.dtype.kind}8[us]")
    return pd.util.hash_array(values).reshape(cells.values.shape, order="F")
