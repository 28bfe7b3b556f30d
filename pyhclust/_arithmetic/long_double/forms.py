"""R's `long double`, written once for each form that it takes here.

| Form                | Stands for                                  | Takes                     |
| ------------------- | ------------------------------------------- | ------------------------- |
| One double          | Apple silicon's, which is just that         | Any data                  |
| `pairs` of doubles  | The x87's 64 bits, in loops that vectorise  | Data of moderate size     |
| `software`, of five | The x87's 64 bits, or the 113 of ARM Linux  | Any data                  |

A kernel takes a `zero`, and Numba compiles it for that zero's form alone. In each form, the first
part of a number has its sign, and is zero or NaN if the number is.
"""

import math
import sys
from typing import Any, TypeAlias

from pyhclust._arithmetic.instructions import fma
from pyhclust._arithmetic.long_double import pairs, software
from pyhclust._arithmetic.target import Target
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline

Number: TypeAlias = Any
Centred: TypeAlias = tuple[Floats, Number]  # A series, and the centre that it deviates from.

DOUBLE_ZERO, PAIR_ZERO = (0.0,), (0.0, 0.0)
_LARGEST = sys.float_info.max


def zero_for(r: Target, *, is_extreme: Any) -> Number:
    """Zero in the fastest form that can take the data."""
    if r.long_bits == 53:
        return DOUBLE_ZERO
    return PAIR_ZERO if r.long_bits == 64 and not is_extreme else software.zero(r.long_bits)


@inline
def is_out_of_range(value: float, limit: float) -> bool:
    """Whether the size of `value` is above `limit`, or below `1 / limit` and not zero."""
    size = abs(value)
    return (size > limit) | ((size < 1 / limit) & (size > 0.0))


@inline
def widen(value: float, zero: Number) -> Number:
    if len(zero) == 1:
        return (value,)
    return (value, 0.0) if len(zero) == 2 else software.from_float(value, zero[4])


@inline
def to_float(a: Number) -> float:
    if len(a) == 1:
        return float(a[0])
    return float(a[0] + a[1]) if len(a) == 2 else software.to_float(a)


@inline
def to_float_or_infinity(a: Number) -> float:
    """`to_float`, but infinite for anything above the largest double, as in R's `sum`."""
    nearest = to_float(a)
    is_past = abs(nearest) == _LARGEST and subtract(a, widen(nearest, a))[0] * nearest > 0.0
    return nearest * math.inf if is_past else nearest


@inline
def add(a: Number, b: Number) -> Number:
    if len(a) == 1:
        return (a[0] + b[0],)
    return pairs.add(a, b) if len(a) == 2 else software.add(a, b)


@inline
def subtract(a: Number, b: Number) -> Number:
    if len(a) == 1:
        return (a[0] - b[0],)
    return pairs.add(a, (-b[0], -b[1])) if len(a) == 2 else software.add(a, software.negated(b))


@inline
def difference(a: float, b: float, zero: Number) -> Number:
    return pairs.difference(a, b) if len(zero) == 2 else subtract(widen(a, zero), widen(b, zero))


@inline
def multiply(a: Number, b: Number) -> Number:
    if len(a) == 1:
        return (a[0] * b[0],)
    return pairs.multiply(a, b) if len(a) == 2 else software.multiply(a, b)


@inline
def plus_product(total: Number, a: Number, b: Number) -> Number:
    """`total + a * b`. The two steps are fused only where a `long double` is a double."""
    return (fma(a[0], b[0], total[0]),) if len(total) == 1 else add(total, multiply(a, b))


@inline
def divide(a: Number, b: Number) -> Number:
    if len(a) == 1:
        return (a[0] / b[0],)
    return pairs.divide(a, b) if len(a) == 2 else software.divide(a, b)


@inline
def sqrt(a: Number) -> Number:
    if len(a) == 1:
        return (math.sqrt(a[0]),)
    return pairs.sqrt(a) if len(a) == 2 else software.sqrt(a)
