"""Rounding to decimal places and to significant digits."""

import math
import sys
from functools import cache
from typing import Any

import numpy as np

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.target import target_r
from pyhclust._inputs.arguments import as_number
from pyhclust._runtime.arrays import Floats
from pyhclust.base._forms import in_form_of

_HIGHEST_POWER = sys.float_info.max_10_exp
_MOST_PLACES = _HIGHEST_POWER + sys.float_info.dig
_MOST_SIGNIFICANT = 22
_COPIES = 8


def round(x: Any, digits: int = 0) -> Any:
    """Each value rounded to `digits` decimal places, as by R from version 4.0.

    A negative `digits` rounds to tens, hundreds and so on. The result has the form of `x`, so a
    `Dist` stays one. NumPy's `round` gives 0.2 for the first of these, and Python's 0.5 for the
    last:

    >>> round([0.15, 0.25, 0.45], 1)
    array([0.1, 0.2, 0.4])
    """
    places = _whole(digits, -_HIGHEST_POWER - 1, _MOST_PLACES + 1)
    return in_form_of(x, lambda values: _rounded(values, places), _COPIES)


def signif(x: Any, digits: int = 6) -> Any:
    """Each value rounded to `digits` significant digits.

    The last bit can differ from R's for sizes below 1e-280 or above 1e300.

    >>> signif([1234.5, 0.012345], 2)
    array([1.2e+03, 1.2e-02])
    """
    count = _whole(digits, 1, _MOST_SIGNIFICANT + 1)
    return in_form_of(x, lambda values: _significant(values, count), _COPIES)


def _whole(digits: object, least: int, most: int) -> int:
    if math.isnan(number := as_number(digits, "digits")):
        raise ValueError("digits must not be missing")
    return math.floor(min(max(number, least), most) + 0.5)


@np.errstate(all="ignore")
def _rounded(values: Floats, places: int) -> Floats:
    """Of the two neighbours with so many places, the nearer in doubles, or else the even one."""
    if places == 0:
        return np.rint(values)
    if places < -_HIGHEST_POWER:
        return np.where(np.isfinite(values) & (values != 0), 0.0, values)
    scale, more = _scales(places)
    scale = scale if places > 0 else 1 / scale
    sizes = np.abs(values)
    scaled = sizes * scale * more
    down, up = np.floor(scaled) / scale / more, np.ceil(scaled) / scale / more
    is_tie_down = (sizes - down == up - sizes) & (np.floor(scaled) % 2 == 0)
    nearest = np.copysign(np.where((sizes - down < up - sizes) | is_tie_down, down, up), values)
    digits = places + (np.frexp(values)[1] - 0.5) * math.log10(2)
    return np.where((digits > sys.float_info.dig) | (places > _MOST_PLACES), values, nearest)


@np.errstate(all="ignore")
def _significant(values: Floats, count: int) -> Floats:
    is_rounded = np.isfinite(values) & (values != 0) & (count <= _MOST_SIGNIFICANT)
    logs = as_r_computes(target_r(), np.log10, np.where(is_rounded, np.abs(values), 1))
    places = count - 1 - np.floor(logs).astype(int)
    scale, more = _scales(places)
    whole = np.rint(values / scale) * scale
    whole = np.where(np.isinf(whole), np.trunc(values / scale) * scale, whole)
    fraction = np.rint(values * scale * more) / scale / more
    return np.where(is_rounded, np.where(places < 0, whole, fraction), values)


def _scales(places: Any) -> tuple[Any, Any]:
    """Ten to the size of `places`, as two factors, since it may be past the largest double."""
    first = np.minimum(np.abs(places), _HIGHEST_POWER)
    return _powers_of_ten()[first], _powers_of_ten()[np.abs(places) - first]


@cache
def _powers_of_ten() -> Floats:
    """By repeated squaring in doubles, whose errors past 1e22 show in R's results."""
    powers, square = np.ones(1), 10.0
    while len(powers) <= _HIGHEST_POWER:
        powers, square = np.append(powers, powers * square), square * square
    return powers
