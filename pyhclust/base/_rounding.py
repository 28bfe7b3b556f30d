"""Rounding to decimal places and to significant digits."""

import math
import sys
from functools import cache
from typing import Any

import numpy as np

from pyhclust._arithmetic.instructions import c_function
from pyhclust._inputs.arguments import as_number
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust.base._forms import in_form_of

_HIGHEST_POWER = sys.float_info.max_10_exp
_MOST_PLACES = _HIGHEST_POWER + sys.float_info.dig
_MOST_SIGNIFICANT = 22


def round(x: Any, digits: int = 0) -> Any:
    """Each value rounded to `digits` decimal places, as by R from version 4.0.

    A negative `digits` rounds to tens, hundreds and so on. The result has the form of `x`, so a
    `Dist` stays one. NumPy's `round` gives 0.2 for the first of these, and Python's 0.5 for the
    last:

    >>> round([0.15, 0.25, 0.45], 1)
    array([0.1, 0.2, 0.4])
    """
    places = _whole(digits, -_HIGHEST_POWER - 1, _MOST_PLACES + 1)
    return in_form_of(x, lambda values: _rounded(values, places))


def signif(x: Any, digits: int = 6) -> Any:
    """Each value rounded to `digits` significant digits.

    The last bit can differ from R's for sizes below 1e-280 or above 1e300.

    >>> signif([1234.5, 0.012345], 2)
    array([1.2e+03, 1.2e-02])
    """
    count = _whole(digits, 1, _MOST_SIGNIFICANT + 1)
    return in_form_of(x, lambda values: _significant(values, count))


def _whole(digits: object, least: int, most: int) -> int:
    if math.isnan(number := as_number(digits, "digits")):
        raise ValueError("digits must not be missing")
    return math.floor(min(max(number, least), most) + 0.5)


@np.errstate(invalid="ignore")  # R's NA is a signalling NaN.
def _rounded(values: Floats, places: int) -> Floats:
    if places == 0:
        return np.rint(values)
    if places < -_HIGHEST_POWER:
        return np.where(np.isfinite(values) & (values != 0), 0.0, values)
    out = np.array(values, order="C")
    if places <= _MOST_PLACES:
        _round_to_places(out.reshape(-1), places, _least_left_alone(places), _powers_of_ten())
    return out


def _least_left_alone(places: int) -> float:
    """The power of 2 from which so many places are more digits than a double holds."""
    exponent = math.floor((sys.float_info.dig - places) / math.log10(2) + 0.5)
    return math.ldexp(1, exponent) if exponent < sys.float_info.max_exp else math.inf


@tight_kernel
def _round_to_places(cells: Floats, places: int, left_alone: float, powers: Floats) -> None:
    """Of the two neighbours with so many places, the nearer in doubles, or else the even one."""
    scale, more = _scales(powers, places)
    scale = scale if places > 0 else 1 / scale
    for at in range(len(cells)):
        size = abs(cells[at])
        floor, ceiling = np.floor(size * scale * more), np.ceil(size * scale * more)
        down, up = floor / scale / more, ceiling / scale / more
        is_tie_down = (size - down == up - size) & (floor / 2 == np.floor(floor / 2))
        nearest = down if (size - down < up - size) | is_tie_down else up
        cells[at] = math.copysign(nearest if size < left_alone else size, cells[at])


def _significant(values: Floats, count: int) -> Floats:
    out = np.array(values, order="C")
    if count <= _MOST_SIGNIFICANT:
        cells, powers = out.reshape(-1), _powers_of_ten()

        def round_some(start: int, stop: int) -> None:
            _round_to_digits(cells[start:stop], count, powers)

        in_blocks(round_some, len(cells), 10, "signif")
    return out


@tight_kernel
def _round_to_digits(cells: Floats, count: int, powers: Floats) -> None:
    for at in range(len(cells)):
        value = cells[at]
        if value == 0 or not math.isfinite(value):
            continue
        places = count - 1 - math.floor(c_function("log10", abs(value)))
        scale, more = _scales(powers, places)
        if places >= 0:
            cells[at] = np.rint(value * scale * more) / scale / more
        else:
            nearest = np.rint(value / scale) * scale
            cells[at] = np.trunc(value / scale) * scale if math.isinf(nearest) else nearest


@inline
def _scales(powers: Floats, places: int) -> tuple[float, float]:
    """Ten to the size of `places`, as two factors, since it may be past the largest double."""
    first = min(abs(places), _HIGHEST_POWER)
    return powers[first], powers[abs(places) - first]


@cache
@np.errstate(over="ignore")
def _powers_of_ten() -> Floats:
    """By repeated squaring in doubles, whose errors past 1e22 show in R's results."""
    powers, square = np.ones(1), 10.0
    while len(powers) <= _HIGHEST_POWER:
        powers, square = np.append(powers, powers * square), square * square
    return powers
