"""R's `cmdscale`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.checks import require_below
from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import as_table, first_cell
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import tight_kernel

_TOO_FAR = 1e150  # Sums of their squares would overflow.
# Up to here all axes are found, as in R, and so they more often point the way that R's do.
_MOST_FOR_ALL_AXES = 200
_MATRICES_HELD, _MATRICES_FOR_ADDING = 3, 10


class Coordinates(dict[str, Any]):
    """R's list of `points`, `eig`, `x`, `ac` and `GOF`, whose items are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the result of cmdscale has {', '.join(self)}, but no {name}")
        return self[name]


def cmdscale(
    d: Any,
    k: float = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list_: bool | None = None,
) -> Any:
    """Points in `k` dimensions whose distances are near those of `d`: principal coordinates.

    `d` is a `Dist` or a square matrix. Labels give a DataFrame. An axis whose eigenvalue is not
    positive is dropped, with a warning. `add` first adds the least constant that makes the
    distances Euclidean (Cailliez, 1983).

    With `eig`, `add` or `x_ret`, or as `list_` says, the result is R's list: the `points`, all
    eigenvalues in `eig`, the centred squares in `x`, the constant `ac`, and two measures of fit in
    `GOF`. It is R's to about 1e-12 of the largest value, and an axis may point the other way, as
    it may between two builds of R.

    >>> from pyhclust import dist
    >>> abs(cmdscale(dist([0, 1, 5]), 1)).round(9)
    array([[2.],
           [1.],
           [3.]])
    """
    from scipy.linalg import eigh  # Nothing else needs SciPy, which is slow to import.

    matrix, labels = _square(d, _MATRICES_FOR_ADDING if add else _MATRICES_HELD)
    n = len(matrix)
    if not 1 <= as_number(k, "k") < n:
        raise ValueError(f"k must be at least 1, and less than the {n} observations, not {k}")
    k, gives_list = int(k), (eig or add or x_ret) if list_ is None else list_

    constant = _additive_constant(matrix) if add else 0.0
    if add:
        matrix += constant
        np.fill_diagonal(matrix, 0)
    centred = _doubly_centred(np.square(matrix, out=matrix))
    some = None if gives_list or n <= _MOST_FOR_ALL_AXES else (n - k, n - 1)
    products = np.multiply(centred, -0.5, order="F")
    values, vectors = eigh(products, overwrite_a=True, check_finite=False, subset_by_index=some)
    values, vectors = values[::-1].copy(), vectors[:, ::-1]

    kept = int((values[:k] > 0).sum())
    if kept < k:
        message = f"{k} axes were asked for, but only {kept} have a positive eigenvalue"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    points: Any = vectors[:, :kept] * np.sqrt(values[:kept])
    if labels is not None:
        points = pd.DataFrame(points, labels, copy=False)
    if not gives_list:
        return points
    with np.errstate(invalid="ignore"):
        fit = values[:kept].sum() / np.array([np.abs(values).sum(), values.clip(min=0).sum()])
    return Coordinates(
        points=points,
        eig=values if eig else None,
        x=centred if x_ret else None,
        ac=constant,
        GOF=fit,
    )


def _square(d: Any, matrices: int) -> tuple[Floats, Labels]:
    """`d` as a new square matrix, and its labels. The memory must hold so many `matrices`."""
    if isinstance(d, Dist):
        memory.require(8 * matrices * d.n**2, f"cmdscale of {d.n:,} observations")
        require_below(d._source, d, _TOO_FAR, "that is too large to square and add up")
        return d._square(), None if d.labels is None else d.labels.copy()
    table = as_table(d, "d", copies=matrices)
    if table.is_vector or len(table.values) != table.values.shape[1]:
        raise ValueError(
            f"d must be a Dist or a square matrix, but its shape is {np.shape(d)}. Use dist(x) for "
            "a table of observations, or as_dist(m) for a vector of distances"
        )
    if table.rows is not None:
        by_position = "d.set_axis(d.index, axis=1)"
        refuse_another_order(table.columns, table.rows, "d.columns", "d[d.index]", by_position)
    if not (np.abs(table.values) < _TOO_FAR).all():
        place = first_cell(table, lambda cells: ~(np.abs(cells) < _TOO_FAR))
        raise ValueError(f"the distance in {place} of d is missing, or too large to square")
    return np.array(table.values, order="C"), table.rows


def _doubly_centred(matrix: Floats) -> Floats:
    """Centre the rows and then the columns, in place and with R's bits."""
    _centre(matrix, np.zeros(len(matrix)))
    return matrix


@tight_kernel
def _centre(matrix: Floats, column_sums: Floats) -> None:
    n = len(matrix)
    for row in range(n):
        total = 0.0
        for column in range(n):
            total += matrix[row, column]
        mean = total / n
        for column in range(n):
            matrix[row, column] -= mean
            column_sums[column] += matrix[row, column]
    for column in range(n):
        column_sums[column] /= n
    for row in range(n):
        for column in range(n):
            matrix[row, column] -= column_sums[column]


def _additive_constant(distances: Floats) -> float:
    """The largest eigenvalue of Cailliez's matrix, here with R's centring in place of his."""
    n = len(distances)
    squares, plain = _doubly_centred(distances**2), _doubly_centred(distances.copy())
    blocks = np.block([[np.zeros((n, n)), -squares], [-np.eye(n), 2 * plain]])
    return float(np.linalg.eigvals(blocks).real.max())
