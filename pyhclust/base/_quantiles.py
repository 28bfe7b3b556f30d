"""Medians and quantiles."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.moments import column_moments
from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.tables import as_vector
from pyhclust._runtime.arrays import Floats
from pyhclust.base._forms import along, cells_of

_STRAY = 2e-14  # How far outside 0 to 1 R lets rounding take a probability.


def median(x: Any, *, na_rm: bool = False, margin: int | None = None) -> Any:
    """The median of all values.

    With `margin`, that of each row (1) or column (2), as in R's `apply(x, margin, median)`.

    >>> median([1, 2, 4, 10])
    3.0
    """
    x = cells_of(x, na_rm) if margin is None else x
    return along(margin, lambda values: _medians(values, na_rm), x, copies=2)


def mad(
    x: Any,
    center: float | None = None,
    constant: float = 1.4826,
    *,
    na_rm: bool = False,
    margin: int | None = None,
) -> Any:
    """The median absolute deviation of all values, times `constant`.

    Deviations are from `center`, by default the median. With `margin`, there is a result for each
    row (1) or column (2), as in R's `apply(x, margin, mad)`.

    >>> mad([1, 2, 4, 10], constant=1)
    1.5
    """

    def deviations(values: Floats) -> Floats:
        centres = _medians(values, na_rm) if center is None else as_number(center, "center")
        with np.errstate(all="ignore"):
            gaps = np.abs(values - centres)
            is_undefined = (np.isnan(gaps) & ~np.isnan(values)).any(axis=0)  # As Inf - Inf is.
            spreads = as_number(constant, "constant") * _medians(gaps, na_rm)
        return np.where(is_undefined, np.nan, spreads)

    return along(margin, deviations, cells_of(x, na_rm) if margin is None else x, copies=4)


def quantile(x: Any, probs: Any = (0, 0.25, 0.5, 0.75, 1), *, na_rm: bool = False) -> Any:
    """The quantiles of all values, by R's default method, type 7.

    One probability gives a number, and several give a Series with `probs` as its index. As in R,
    a missing value is an error unless `na_rm`.

    >>> quantile([1, 2, 4, 10], 0.75)
    5.5
    """
    ordered, shares = np.sort(cells_of(x, na_rm)), as_vector(probs, "probs")
    if np.isnan(ordered).any():
        raise ValueError("x has missing values. Pass na_rm=True to leave them out")
    if not ((shares >= -_STRAY) & (shares <= 1 + _STRAY)).all():
        raise ValueError(f"probs must be from 0 to 1, not {probs!r}")
    ordered = ordered if len(ordered) else np.array([np.nan])
    ranks = 1 + (len(ordered) - 1) * shares.clip(0, 1)  # Counting from 0 would round otherwise.
    below, above = (ordered[side(ranks).astype(int) - 1] for side in (np.floor, np.ceil))
    weights = ranks - np.floor(ranks)
    with np.errstate(all="ignore"):
        results = np.where(below == above, below, (1 - weights) * below + weights * above)
    return float(results[0]) if np.ndim(probs) == 0 else pd.Series(results, shares)


def _medians(values: Floats, na_rm: bool) -> Floats:
    """Of each column. The middle two are averaged by R's `mean`, which `(a + b) / 2` can miss."""
    if not len(values):
        return np.full(values.shape[1], np.nan)
    counts = np.count_nonzero(values == values, axis=0)
    places = np.stack([(counts - 1) // 2, counts // 2])
    middle = np.take_along_axis(np.sort(values, axis=0), places, axis=0)  # NaN sorts last.
    medians = np.where(counts % 2, middle[0], middle[0] + 0.0)  # A mean is never -0.
    if (is_between := middle[0] < middle[1]).any():
        medians[is_between] = column_moments(middle[:, is_between]).mean
    return medians if na_rm else np.where(counts < len(values), np.nan, medians)
