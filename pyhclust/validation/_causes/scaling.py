"""Tables whose columns, or rows, were centred or scaled differently."""

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust.validation._causes.evidence import Evidence, fits
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._report import Cause, Names

_FIT = 1e-9


def other_scaling(seen: Evidence, noun: str = "column") -> Cause | None:
    if not are_linear(seen.x, seen.y):
        return None
    for way in seen.both_ways():
        scaled, other = way.names
        if way.shows_by_column(lambda x, y: fits(x, _standardised(y), _FIT)):
            return _lacks(way, noun)
        if way.shows_by_column(lambda x, y: fits(x, y - _mean(y), _FIT)):
            text = f"The {noun}s of {scaled} are centred on their means, but not those of {other}."
            return Cause("no centring", text)
    for way in seen.both_ways():
        if way.shows_by_column(lambda x, y: fits(x, _standardised(y, ddof=0), _FIT)):
            return _lacks(way, noun)
    if not seen.shows_by_column(lambda x, y: fits(_unsigned(x), _unsigned(y), _FIT)):
        return None
    return Cause(
        "other scaling",
        f"Each {noun} that differs is the same but for its centre and scale. Check the scaling "
        "and the units.",
    )


def other_axis(a: Grid, b: Grid, names: Names) -> Cause | None:
    """One side has standardised its columns, and the other its rows."""
    first, every = np.zeros(1, np.int64), np.arange(a.width)
    for (x, y), (by_column, by_row) in (((a, b), names), ((b, a), names[::-1])):
        if not (_is_standard(x.numbers(first)) and _is_standard(y.numbers(every, first).T)):
            continue
        if _is_standard(x.numbers(every)) and _is_standard(y.numbers(every).T):
            text = f"{by_column} is scaled by column, and {by_row} by row."
            return Cause("scaled by row", text)
    return None


def are_linear(x: Floats, y: Floats) -> bool:
    """Whether each column is a straight line of the other side's. Two points always are."""
    is_telling = any(len(np.unique(column[np.isfinite(column)])) > 2 for column in x.T)
    return is_telling and fits(_unsigned(x), _unsigned(y), _FIT)


def _lacks(seen: Evidence, noun: str) -> Cause:
    """Which step the second side lacks, given that the first is the second standardised."""
    scaled, other = seen.names
    if seen.shows_by_column(lambda _, y: fits(y, _standardised(y, ddof=0), _FIT)):
        return Cause(
            "n for n - 1",
            f"{other} is scaled with n where R's scale uses n - 1. np.std, zscore and "
            "StandardScaler do that: use pyhclust.scale.",
        )
    if seen.shows_by_column(lambda x, y: fits(x * _sd(y) / _sd(x), y, _FIT)):
        return Cause("no scaling", f"The {noun}s of {other} are centred, but not scaled.")
    if seen.shows_by_column(lambda _, y: fits(y / _sd(y), y, _FIT)):
        return Cause("no centring", f"The {noun}s of {other} are scaled, but not centred.")
    return Cause(
        "no scaling",
        f"{other} is not scaled as {scaled} is: each {noun} of {scaled} is that of {other}, less "
        "its mean and divided by its standard deviation.",
    )


def _is_standard(x: Floats) -> bool:
    is_scaled = any(fits(x, _standardised(x, ddof), _FIT) for ddof in (0, 1))
    return len(x) > 2 and not np.isnan(x).all() and is_scaled


# NumPy's own functions warn of a column with nothing in it.


def _mean(x: Floats) -> Floats:
    mean: Floats = np.nansum(x, axis=0) / (~np.isnan(x)).sum(axis=0)
    return mean


def _sd(x: Floats, ddof: int = 1) -> Floats:
    sd: Floats = np.sqrt(np.nansum((x - _mean(x)) ** 2, axis=0) / ((~np.isnan(x)).sum(0) - ddof))
    return sd


def _standardised(x: Floats, ddof: int = 1) -> Floats:
    return (x - _mean(x)) / _sd(x, ddof)


def _unsigned(x: Floats) -> Floats:
    """Standardised, and turned so that the first value that is clearly not the mean is above it."""
    z = _standardised(x)
    first = np.argmax(np.abs(z) > 0.123, axis=0)
    turned: Floats = z * np.sign(z[first, np.arange(z.shape[1])])
    return turned
