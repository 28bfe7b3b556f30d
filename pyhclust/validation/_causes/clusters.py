"""Vectors that put the observations in the same groups."""

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Ints
from pyhclust.validation._comparing.cells import PlainCells
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._report import Cause, Names
from pyhclust.validation._wording import some


def renumbered(a: Grid, b: Grid, columns: Ints, names: Names) -> Cause | None:
    """Whether each of the `columns` has the same clusters on both sides, under other numbers."""
    for column in columns:
        first, second = _groups(a.cells(column)), _groups(b.cells(column))
        if first is None or second is None or not np.array_equal(first, second):
            return None
    x, y = a.cells(columns[0]), b.cells(columns[0])
    groups, rows = np.unique(pd.factorize(x.values[:, 0])[0], return_index=True)
    changes = [
        f"{x.shown(row)} is {y.shown(row)}"
        for row in rows[groups >= 0]
        if x.shown(row) != y.shown(row)
    ]
    return Cause(
        "renumbered",
        f"The clusters are the same, and only numbered otherwise. From {names[0]} to {names[1]}, "
        f"{some(changes)}. R's cutree numbers clusters from 1, in the order of their first rows.",
    )


def _groups(cells: PlainCells) -> Ints | None:
    """Codes in the order of first appearance, if the cells can be the numbers of clusters."""
    if cells.kind not in ("numbers", "text", "a factor"):
        return None
    codes, distinct = pd.factorize(cells.values[:, 0])
    if not 1 < len(distinct) < np.count_nonzero(codes >= 0):
        return None
    if cells.kind != "numbers" and not all(text.isdecimal() for text in distinct):
        return None
    numbers = np.sort(distinct.astype(np.float64))
    return codes if numbers[0] in (-1, 0, 1) and (np.diff(numbers) == 1).all() else None
