"""80-bit arithmetic written once for both of its forms.

A kernel takes a `zero`, and Numba compiles it for that zero's form alone: for bare `pairs`, which
vectorise, or for `extended`, which takes any data. The bits are the same.
"""

from typing import Any, TypeAlias

import numpy as np

from pyhclust._arithmetic.long_double import extended, pairs
from pyhclust._runtime.arrays import Bools
from pyhclust._runtime.jit import inline

Number: TypeAlias = Any  # A Pair or an Extended.

PAIR_ZERO = (0.0, 0.0)


@inline
def is_out_of_range(value: float, limit: float) -> bool:
    """Whether it is larger than `limit`, or smaller than `1 / limit` and yet not zero."""
    size = abs(value)
    return (size > limit) | ((size < 1 / limit) & (size > 0.0))


def zero_for(is_extreme: Bools) -> Number:
    """Zero in the fastest form that can take the data."""
    return extended.ZERO if np.count_nonzero(is_extreme) else PAIR_ZERO


@inline
def widen(value: float, zero: Number) -> Number:
    return (value, 0.0) if len(zero) == 2 else extended.from_float(value)


@inline
def to_float(a: Number) -> float:
    return float(a[0] + a[1]) if len(a) == 2 else extended.to_float(a)


@inline
def add(a: Number, b: Number) -> Number:
    return pairs.add(a, b) if len(a) == 2 else extended.add(a, b)


@inline
def subtract(a: Number, b: Number) -> Number:
    return pairs.add(a, (-b[0], -b[1])) if len(a) == 2 else extended.subtract(a, b)


@inline
def difference(a: float, b: float, zero: Number) -> Number:
    return pairs.difference(a, b) if len(zero) == 2 else subtract(widen(a, zero), widen(b, zero))


@inline
def multiply(a: Number, b: Number) -> Number:
    return pairs.multiply(a, b) if len(a) == 2 else extended.multiply(a, b)


@inline
def divide(a: Number, b: Number) -> Number:
    return pairs.divide(a, b) if len(a) == 2 else extended.divide(a, b)


@inline
def sqrt(a: Number) -> Number:
    return pairs.sqrt(a) if len(a) == 2 else extended.sqrt(a)
