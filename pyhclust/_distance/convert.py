"""Between `Dist` and matrices."""

import math
from typing import Any

import pandas as pd

from pyhclust._distance.condensed import pair_count, row_start
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics.metric import TAME
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import new_vector
from pyhclust._inputs.labels import as_labels
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import as_table
from pyhclust._runtime.arrays import Floats, frozen
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks

_BAND = 32  # Columns that are copied together, so that either layout is read in whole lines.


def as_dist(
    m: Any, diag: bool | None = None, upper: bool | None = None, *, labels: Any = None
) -> Dist:
    """A `Dist` from a square matrix, or from a condensed vector such as SciPy's `pdist` gives.

    As in R, only the lower triangle is read. `diag` and `upper` say whether the diagonal and the
    upper triangle are printed. The observations are named by `labels`, or else by the row names,
    or else by the column names.

    >>> import numpy as np
    >>> np.asarray(as_dist([[0, 1, 4], [1, 0, 2], [4, 2, 0]]))
    array([1., 4., 2.])
    """
    if isinstance(m, Dist):
        given = {"diag": diag, "upper": upper}
        changes: dict[str, Any] = {name: on for name, on in given.items() if on is not None}
        return m._with(
            m._source, **changes, labels=m.labels if labels is None else as_labels(labels, m.n)
        )
    table = as_table(m, "m")
    values, (rows, columns) = table.values, table.values.shape
    if table.is_vector:
        n, own = (1 + math.isqrt(1 + 8 * rows)) // 2, None
        if pair_count(n) != rows:
            raise ValueError(
                f"a vector of distances has n(n-1)/2 values, such as {pair_count(n)} or "
                f"{pair_count(n + 1)}, but m has {rows}. For distances between values, use dist"
            )
    elif rows == columns:
        n, own = rows, table.columns if table.rows is None else table.rows
        if table.rows is not None:
            by_position = "m.set_axis(m.index, axis=1)"
            refuse_another_order(table.columns, own, "m.columns", "m[m.index]", by_position)
    else:
        raise ValueError(
            f"m must be square, but it has {rows} rows and {columns} columns. For distances "
            "between its rows, use dist"
        )
    labels = own if labels is None else as_labels(labels, n)
    out, wild = new_vector(n), []
    if table.is_vector:
        vector = frozen(values[:, 0])
        in_blocks(lambda a, b: wild.append(_copy(vector[a:b], out[a:b])), rows, 1, "as_dist")
    else:
        matrix = frozen(values.view())
        in_blocks(lambda a, b: wild.append(_copy_triangle(matrix, a, b, out)), n, n, "as_dist")
    return Dist(Source.stored(out, n, not any(wild)), n, labels, diag=bool(diag), upper=bool(upper))


def as_matrix(d: Dist) -> Any:
    """The square form of a `Dist`: a DataFrame if it has labels, and otherwise an array.

    >>> as_matrix(as_dist([1, 4, 2]))
    array([[0., 1., 4.],
           [1., 0., 2.],
           [4., 2., 0.]])
    """
    matrix = require_dist(d)._square()
    if d.labels is None:
        return matrix
    return pd.DataFrame(matrix, d.labels.copy(), d.labels.copy(), copy=False)


def require_dist(d: object, name: str = "d") -> Dist:
    if not isinstance(d, Dist):
        raise TypeError(
            f"{name} must be a Dist, not {type(d).__name__}. Use dist(x) for a table of "
            "observations, or as_dist(m) for a matrix or vector of distances"
        )
    return d


# Each copy counts the values that are not tame, which saves `hclust` a pass over all of them.


@inline
def _is_wild(value: float) -> bool:
    return (not abs(value) < TAME) | ((value == 0) & (math.copysign(1.0, value) < 0))


@tight_kernel
def _copy(vector: Floats, out: Floats) -> int:
    wild = 0
    for at in range(len(vector)):
        out[at] = vector[at]
        wild += _is_wild(vector[at])
    return wild


@tight_kernel
def _copy_triangle(matrix: Floats, start: int, stop: int, out: Floats) -> int:
    n, wild = len(matrix), 0
    for left in range(start, stop, _BAND):
        right = min(left + _BAND, stop)
        for top in range(left, n, _BAND):
            for column in range(left, right):
                kept = pointer(out, row_start(n, column) - column - 1)
                for row in range(max(top, column + 1), min(top + _BAND, n)):
                    kept[row] = matrix[row, column]
                    wild += _is_wild(kept[row])
    return wild
