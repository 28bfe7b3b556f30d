"""Logarithms, powers and `sweep`: a new value for each value."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.dist import Dist
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import as_strict_table, as_table, as_vector
from pyhclust._runtime.arrays import Floats
from pyhclust.base._forms import in_form_of

_OPERATORS = {"-": np.subtract, "+": np.add, "*": np.multiply, "/": np.divide, "^": np.power}


def log(x: Any) -> Any:
    """The natural logarithm of each value.

    >>> log([1, 0])
    array([  0., -inf])
    """
    return _each(np.log, x)


def log2(x: Any) -> Any:
    """The logarithm of each value to base 2.

    >>> log2([1, 8])
    array([0., 3.])
    """
    return _each(np.log2, x)


def log10(x: Any) -> Any:
    """The logarithm of each value to base 10.

    >>> log10([1, 100])
    array([0., 2.])
    """
    return _each(np.log10, x)


def log1p(x: Any) -> Any:
    """The natural logarithm of 1 + x.

    >>> log1p([0, -1])
    array([  0., -inf])
    """
    return _each(np.log1p, x)


def exp(x: Any) -> Any:
    """The exponential of each value.

    >>> exp([0, -np.inf])
    array([1., 0.])
    """
    return _each(np.exp, x)


def power(x: Any, p: float) -> Any:
    """Each value to the power `p`, as R's `x ^ p`.

    >>> power([16, 81], 0.25)
    array([2., 3.])
    """
    return _each(np.power, x, float(p))


def sweep(x: Any, MARGIN: int, STATS: Any, FUN: str | Callable[[Floats, Floats], Any] = "-") -> Any:
    """A table with one number taken from each row (`MARGIN=1`) or column (2).

    `STATS` has those numbers, by position. `FUN` is `"-"`, `"+"`, `"*"`, `"/"`, `"^"`, or a
    function of two arrays.

    >>> sweep([[1, 3], [2, 6]], 1, [4, 8], "/")
    array([[0.25, 0.75],
           [0.25, 0.75]])
    """
    if MARGIN not in (1, 2):
        raise ValueError(f"MARGIN must be 1 for rows or 2 for columns, not {MARGIN!r}")
    if not (callable(FUN) or FUN in _OPERATORS):
        raise ValueError(f"FUN must be a function or one of {' '.join(_OPERATORS)}, not {FUN!r}")
    table, given = as_strict_table(x, copies=2), as_table(STATS, "STATS")
    numbers, count = as_vector(given.values, "STATS"), table.values.shape[MARGIN - 1]
    lines, labels = ("rows", table.rows) if MARGIN == 1 else ("columns", table.columns)
    if len(numbers) not in (1, count):
        raise ValueError(f"STATS has {len(numbers):,} values, but x has {count:,} {lines}")
    by_label = f"STATS.loc[x.{'index' if MARGIN == 1 else 'columns'}]"
    refuse_another_order(given.rows, labels, "STATS", by_label, "STATS.to_numpy()")
    spread = np.broadcast_to(numbers[:, np.newaxis] if MARGIN == 1 else numbers, table.values.shape)
    if callable(FUN):
        values = np.asarray(FUN(table.values, spread))
    else:
        values = as_r_computes(target_r(), _OPERATORS[FUN], table.values, spread)
    return table._replace(values=values).for_user()


def _each(function: np.ufunc, x: Any, *arguments: float) -> Any:
    if isinstance(x, Dist):  # It may stay lazy, and follows the R that it was made for.
        return function(x, *arguments)

    def transform(values: Floats) -> Floats:
        results: Floats = as_r_computes(target_r(), function, values, *arguments)
        if function is not np.power and (np.isnan(results) & ~np.isnan(values)).any():
            warnings.warn(
                f"{function.__name__} is undefined for some values, which give NaN", stacklevel=5
            )
        return results

    return in_form_of(x, transform)
