"""The x87's 80-bit `long double`, in which R sums and reads numbers, for kernels on any platform.

`(high, low, exponent)` stands for `(high + low) * 2**exponent`. The pair does the arithmetic (see
`pairs`); this module keeps it near 1, and adds infinities, NaN and signed zeros, which live in
`high`. Results overflow where the x87's do. They keep all 64 bits below 2**-16382, where the x87
has subnormals; as doubles, both are zero.
"""

import math

from pyhclust._arithmetic.long_double import pairs
from pyhclust._runtime.jit import helper

Extended = tuple[float, float, int]

ZERO: Extended = (0.0, 0.0, 0)
ONE: Extended = (1.0, 0.0, 0)

_OVERFLOW_EXPONENT = 16384
_PAIR_EXPONENT = 128
_SMALLEST_PAIR, _LARGEST_PAIR = 2.0**-_PAIR_EXPONENT, 2.0**_PAIR_EXPONENT
# A pair shifted by this much is too small to change any other.
_NEGLIGIBLE_SHIFT = -3 * _PAIR_EXPONENT
_SMALLEST_NORMAL = 2.0**-1022
_HALF_SUBNORMAL_EXPONENT = -1075


@helper
def from_float(value: float) -> Extended:
    return _rescaled(value, 0.0, 0)


@helper
def from_pair(pair: pairs.Pair) -> Extended:
    return _rescaled(pair[0], pair[1], 0)


@helper
def to_pair(a: Extended) -> pairs.Pair:
    return math.ldexp(a[0], a[2]), math.ldexp(a[1], a[2])


@helper
def to_float(a: Extended) -> float:
    """The nearest double, ties to even."""
    if a[1] == 0.0:
        return math.ldexp(a[0], a[2])
    high, low = pairs.split_sum(a[0], a[1])
    nearest = math.ldexp(high, a[2])
    if abs(nearest) <= _SMALLEST_NORMAL and low != 0.0:
        # A subnormal was rounded from `high` alone, which may have looked like a tie.
        dropped = high - math.ldexp(nearest, -a[2])
        if dropped == math.copysign(math.ldexp(1.0, _HALF_SUBNORMAL_EXPONENT - a[2]), low):
            return math.ldexp(high + dropped, a[2])
    return nearest


@helper
def add(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        if _is_ordinary(a[0]) and b[0] == 0.0:
            return a
        if _is_ordinary(b[0]) and a[0] == 0.0:
            return b
        return a[0] + b[0], 0.0, 0
    if a[2] < b[2]:
        a, b = b, a
    shift = 1.0 if a[2] == b[2] else math.ldexp(1.0, max(b[2] - a[2], _NEGLIGIBLE_SHIFT))
    high, low = pairs.add((a[0], a[1]), (b[0] * shift, b[1] * shift))
    return _rescaled(high, low, a[2])


@helper
def subtract(a: Extended, b: Extended) -> Extended:
    return add(a, (-b[0], -b[1], b[2]))


@helper
def multiply(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        return a[0] * b[0], 0.0, 0
    high, low = pairs.multiply((a[0], a[1]), (b[0], b[1]))
    return _rescaled(high, low, a[2] + b[2])


@helper
def divide(a: Extended, b: Extended) -> Extended:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        return a[0] / b[0], 0.0, 0
    high, low = pairs.divide((a[0], a[1]), (b[0], b[1]))
    return _rescaled(high, low, a[2] - b[2])


@helper
def sqrt(a: Extended) -> Extended:
    if not 0.0 < a[0] < math.inf:
        return math.sqrt(a[0]), 0.0, 0
    odd_factor = 1.0 + (a[2] & 1)
    high, low = pairs.sqrt((a[0] * odd_factor, a[1] * odd_factor))
    return high, low, a[2] >> 1


@helper
def _is_ordinary(value: float) -> bool:
    return 0.0 < abs(value) < math.inf


@helper
def _rescaled(high: float, low: float, exponent: int) -> Extended:
    if _SMALLEST_PAIR < abs(high) < _LARGEST_PAIR and exponent < _OVERFLOW_EXPONENT // 2:
        return high, low, exponent
    if not _is_ordinary(high):
        return high, 0.0, 0
    high, shift = math.frexp(high)
    low, exponent = math.ldexp(low, -shift), exponent + shift
    is_below_half = abs(high) == 0.5 and high * low < 0.0
    if exponent - is_below_half > _OVERFLOW_EXPONENT:
        return high * math.inf, 0.0, 0
    return high, low, exponent
