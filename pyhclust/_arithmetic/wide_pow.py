"""The C library's `pow` of sixteen numbers, with a call for only one in twenty.

Where the power lies between e^-100 and e^100, the `pow` of glibc 2.28 and later errs by less than
0.516 of a unit in the last place. So it returns the nearest double whenever the true power is
within 0.484 of a unit of it. We compute the power in pairs of doubles, to 0.009 of a unit: the
logarithm to 2^-65, times an exponent of at most 16, and the exponential to 2^-60. If that lies
within 0.475 of a unit of a double, that double is the answer. Otherwise `pow` is asked. A square
root between e^-50 and e^50, where `pow` errs by less than 0.514, has an error that is known almost
exactly. So it may lie within 0.486.

The argument holds for no other C library, so each of those is asked every time.
"""

import math
from fractions import Fraction
from typing import Any

from numba.extending import overload

from pyhclust._arithmetic.instructions import c_pow, exponent_of, fma, two_to_the, without_fraction
from pyhclust._runtime.c_library import is_glibc_from
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import (
    WIDTH,
    Lanes,
    Mask,
    bits,
    first_lane,
    like,
    load,
    spilled,
    where,
)
from pyhclust._runtime.lanes_type import LANES

Pair = tuple[Lanes, Lanes]  # A number, and a correction to its last bits.


def _as_pair(number: Fraction) -> Pair:
    return float(number), float(number - Fraction(float(number)))


_LN2 = _as_pair(sum((Fraction(1, k << k) for k in range(1, 120)), Fraction()))
_TWO_THIRDS, _SIXTH = _as_pair(Fraction(2, 3)), _as_pair(Fraction(1, 6))
_LOG_SERIES = tuple(2 / power for power in range(27, 3, -2))
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(15, 3, -1))
_ROOT2 = math.sqrt(2)
_ROUNDER = 1.5 * 2.0**52
_STRETCH, _ROOT_UNITS = 0.5 / 0.475, 0.486
_LARGEST_BASE, _LARGEST_EXPONENT, _LARGEST_LOG = 1e43, 16.0, 100.0


def library_pow(base: Lanes, exponent: float) -> Lanes:
    """The C library's `pow`, for kernels, of a number or of lanes."""
    return c_pow(base, exponent)


@overload(library_pow, jit_options={"error_model": "numpy"}, strict=False)  # type: ignore[untyped-decorator]
def _choose_pow(base: Any, exponent: Any) -> Any:
    if base != LANES:
        return library_pow
    return _wide_pow if is_glibc_from(2, 28) else _lane_by_lane


def library_root(base: Lanes) -> Lanes:
    """`library_pow(base, 0.5)` for a base that is not negative. It is not always the nearest."""
    return library_pow(base, 0.5)


@overload(library_root, jit_options={"error_model": "numpy", "forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _choose_root(base: Any) -> Any:
    return _wide_root if base == LANES and is_glibc_from(2, 28) else library_root


def _lane_by_lane(base: Lanes, exponent: float) -> Lanes:
    return _asking_pow(like(base, 0.0), base == 0.0, base, exponent)


def _wide_pow(base: Lanes, exponent: float) -> Lanes:
    """For a positive `exponent`."""
    if exponent == 0.5:
        return library_root(base)
    log = _times(log_in_pairs(base), (exponent, 0.0))
    nearest, rest, scale = _exp(log)
    is_safe = (base > 1 / _LARGEST_BASE) & (base < _LARGEST_BASE)
    is_safe = is_safe & (abs(log[0]) < _LARGEST_LOG) & (exponent <= _LARGEST_EXPONENT)
    is_sure = is_safe & (nearest + rest * _STRETCH == nearest)
    powers = where(is_sure, nearest * scale, 0.0)
    return _asking_pow(powers, is_sure | (base == 0.0), base, exponent)


def _wide_root(base: Lanes) -> Lanes:
    """The true root is off `nearest` by `excess / (2 * nearest)`, to one part in 2^52."""
    nearest = math.sqrt(base)
    excess = fma(0.0 - nearest, nearest, base)
    allowed = without_fraction(nearest) * nearest * (2 * _ROOT_UNITS * 2.0**-52)
    # Zero has no excess, so it passes. One comparison is quicker than several masks combined.
    is_safe = min(max(base, 1 / _LARGEST_BASE), _LARGEST_BASE) == base
    is_sure = abs(excess) <= where(is_safe, allowed, 0.0 - base)
    return _asking_pow(nearest, is_sure, base, 0.5)


@inline
def _asking_pow(powers: Lanes, is_sure: Mask, base: Lanes, exponent: float) -> Lanes:
    """`powers`, with the answer of the C library in each lane that is not sure."""
    unsure = bits(is_sure) ^ (2**WIDTH - 1)
    if not unsure:
        return powers
    cells = spilled(where(is_sure, powers, base))
    while unsure:
        at, unsure = first_lane(unsure), unsure & (unsure - 1)
        cells[at] = c_pow(cells[at], exponent)
    return load(cells, 0)


@inline
def log_in_pairs(x: Lanes) -> Pair:
    """ln x = k ln 2 + 2s + 2s^3 / 3 + 2s^5 / 5 ..., where x = 2^k (1 + f) and s = f / (2 + f)."""
    k = exponent_of(x * _ROOT2)
    f = x * two_to_the(0.0 - k) - 1.0
    divisor = _plus((2.0, 0.0), (f, 0.0))
    inverse = 1.0 / divisor[0]
    head = f * inverse
    s = head, (fma(0.0 - head, divisor[0], f) - head * divisor[1]) * inverse
    square = _times(s, s)
    series = _plus(_TWO_THIRDS, (square[0] * _polynomial(_LOG_SERIES, square[0]), 0.0))
    return _plus(_times((k, 0.0), _LN2), _times(s, _plus((2.0, 0.0), _times(square, series))))


@inline
def _exp(t: Pair) -> tuple[Lanes, Lanes, Lanes]:
    """e^t as the nearest double and the rest, and a power of two to multiply both by."""
    k = (t[0] * (1 / _LN2[0]) + _ROUNDER) - _ROUNDER
    taken = _times((k, 0.0), _LN2)
    r = _plus((t[0] - taken[0], 0.0), (t[1] - taken[1], 0.0))
    series = _plus(_SIXTH, (r[0] * _polynomial(_EXP_SERIES, r[0]), 0.0))
    for coefficient in (0.5, 1.0, 1.0):
        series = _plus((coefficient, 0.0), _times(r, series))
    nearest, rest = _plus((series[0], 0.0), (series[1], 0.0))
    return nearest, rest, two_to_the(k)


@inline
def _polynomial(coefficients: tuple[float, ...], x: Lanes) -> Lanes:
    """Horner's rule, highest power first, in two chains that the processor can overlap."""
    odd, even = like(x, coefficients[0]), like(x, coefficients[1])
    for at in range(2, len(coefficients), 2):
        odd, even = fma(odd, x * x, coefficients[at]), fma(even, x * x, coefficients[at + 1])
    return fma(odd, x, even)


@inline
def _plus(larger: Pair, smaller: Pair) -> Pair:
    head = larger[0] + smaller[0]
    return head, ((larger[0] - head) + smaller[0]) + (larger[1] + smaller[1])


@inline
def _times(a: Pair, b: Pair) -> Pair:
    head = a[0] * b[0]
    return head, fma(a[0], b[1], fma(a[1], b[0], fma(a[0], b[0], 0.0 - head)))
