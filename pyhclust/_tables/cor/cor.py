"""R's `cor` and `cov`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import Pairwise, Table, as_table, first_cell
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.cor.in_turn import is_best_in_turn, pairwise_in_turn
from pyhclust._tables.cor.pairwise import pairwise_pearson
from pyhclust._tables.cor.pearson import pearson
from pyhclust._tables.cor.ranks import kendall, pairwise_spearman, ranked
from pyhclust._tables.cor.tiles import Columns, Correlations

PAIRWISE = "pairwise.complete.obs"
USES = ("everything", "all.obs", "complete.obs", "na.or.complete", PAIRWISE)
_METHODS = ("pearson", "kendall", "spearman")
_WORKING_COPIES = 6


def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """The correlations between the columns of `x`, or between those of `x` and those of `y`.

    `method` is "pearson", "spearman" or "kendall" (tau-b). `use` says what a missing value does:

    - "everything": its column has no correlations.
    - "all.obs": it is an error.
    - "complete.obs": its row is dropped, and it is an error if none is left.
    - "na.or.complete": its row is dropped.
    - "pairwise.complete.obs": its row is dropped only for the pairs that include its column.

    A constant column gives NaN and a warning. Two vectors give a float, and a DataFrame gives a
    DataFrame. Rows of `x` and `y` are matched by position, as in R, so the same labels
    in another order are an error.

    >>> cor([1, 2, 3, 4], [1, 8, 27, 64], method="spearman")
    1.0
    >>> cor([[1, 6], [2, 4], [3, 2], [4, None]], use="pairwise")
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    return _between_columns(x, y, use, method, for_cov=False)


def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """The covariances between the columns of `x`, or between those of `x` and those of `y`.

    The arguments and the form of the result are as in `cor`. The divisor is n - 1. "spearman"
    gives the covariance of the ranks, and "kendall" the concordant less the discordant pairs of
    rows, each counted twice. As in R, neither takes "pairwise.complete.obs".

    >>> cov([[1, 6], [2, 4], [3, 2]])
    array([[ 1., -2.],
           [-2.,  4.]])
    """
    return _between_columns(x, y, use, method, for_cov=True)


def quiet_pearson(table: Table, name: str, use: str) -> Floats:
    """`cor(table, use=use)` off the diagonal, with no warning. `use` is one of `USES`."""
    columns = Columns(_usable({name: table}, use), 0)
    if len(columns.values) < 2:
        return np.full(columns.shape, np.nan)
    return _correlate(columns, use == PAIRWISE, "pearson").values


def _between_columns(x: Any, y: Any, use: str, method: str, *, for_cov: bool) -> Any:
    use, method = match_choice(use, USES, "use"), match_choice(method, _METHODS, "method")
    if for_cov and use == PAIRWISE and method != "pearson":
        raise ValueError(
            f'as in R, cov has no {method} covariance for use="{PAIRWISE}". Pass use="complete.obs"'
        )
    left = as_table(x)
    right = left if y is None else as_table(y, "y")
    if y is None and left.is_vector:
        raise ValueError(
            "x is a vector: give y as well, or a table with a column for each variable"
        )
    if len(left.values) != len(right.values):
        raise ValueError(f"x has {len(left.values)} rows, but y has {len(right.values)}")
    _require_same_rows(x, y, left)
    shape = left.values.shape[1], right.values.shape[1]
    tables = {"x": left} if y is None else {"x": left, "y": right}
    copies = _WORKING_COPIES * sum(table.values.size for table in tables.values())
    job = f"a matrix of {shape[0]:,} by {shape[1]:,} {'covariances' if for_cov else 'correlations'}"
    memory.require(8 * (shape[0] * shape[1] + copies), job)

    columns = Columns(_usable(tables, use), 0 if y is None else shape[0], for_cov)
    if len(columns.values) < 2 or 0 in shape:
        values = np.full(shape, np.nan)
    else:
        values, met_constant = _correlate(columns, use == PAIRWISE, method)
        if y is None and use != PAIRWISE and not for_cov:
            np.fill_diagonal(values, 1.0)
        if met_constant and np.isnan(values).any():
            warnings.warn(
                "a constant column has no correlations, so they are NaN",
                RuntimeWarning,
                stacklevel=3,
            )

    if left.is_vector and right.is_vector:
        return float(values[0, 0])
    if any(table.is_frame or table.columns is not None for table in tables.values()):
        return pd.DataFrame(values, left.columns, right.columns, copy=False)
    return values


def _require_same_rows(x: Any, y: Any, left: Table) -> None:
    if isinstance(x, Pairwise) and isinstance(y, Pairwise):
        x._require_same_order(y, "x", "y")
    elif isinstance(x, pd.Series | pd.DataFrame):
        require_same_order(y, "y", left.rows, "x.index")


def _usable(tables: dict[str, Table], use: str) -> Floats:
    """The tables side by side, less what `use` leaves out."""
    parts = [table.values for table in tables.values()]
    values = np.empty((len(parts[0]), sum(part.shape[1] for part in parts)), order="F")

    def copy(start: int, stop: int) -> None:
        np.concatenate([part[start:stop] for part in parts], axis=1, out=values[start:stop])

    in_blocks(copy, len(values), values.shape[1], title="")
    if use == "everything":
        values[:, np.isnan(values).any(axis=0)] = np.nan
    elif use in ("complete.obs", "na.or.complete"):
        values = values.T.compress(~np.isnan(values).any(axis=1), axis=1).T
        if use == "complete.obs" and values.size == 0:
            raise ValueError(f'no row is complete. Drop some columns, or pass use="{PAIRWISE}"')
    else:
        for name, table in tables.items():
            _check(table, name, use)
    return values


def _check(table: Table, name: str, use: str) -> None:
    if table.values.size == 0:
        raise ValueError(f"{name} is empty")
    if use == "all.obs" and np.isnan(table.values).any():
        raise ValueError(
            f"{name} has a missing value in {first_cell(table, np.isnan)}, "
            'and use="all.obs" allows none'
        )


def _correlate(columns: Columns, is_pairwise: bool, method: str) -> Correlations:
    if method == "kendall":
        return kendall(columns, is_pairwise=is_pairwise)
    if method == "spearman":
        if is_pairwise:
            return pairwise_spearman(columns)
        columns = ranked(columns)
    if not is_pairwise:
        return pearson(columns)
    is_in_turn = is_best_in_turn(columns, is_pairwise=True)
    return pairwise_in_turn(columns) if is_in_turn else pairwise_pearson(columns)
