"""R's `^`."""

import math

import numpy as np

from pyhclust._arithmetic.target import Target
from pyhclust._arithmetic.wide_pow import library_pow
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, bits, where

_LARGEST_MULTIPLIED_BASE = 11.0


@inline
def any_power(base: float, exponent: float, r: Target) -> float:
    """`base ^ exponent` for any numbers.

    R differs from C where the base is -0.0, or is negative and either number is infinite.
    """
    if base < 0 and (math.isinf(exponent) or exponent != np.floor(exponent)):
        return math.nan
    result: float = power(base + 0.0, exponent, r)
    return result + 0.0 if math.isinf(base) else result


@inline
def power(base: Lanes, exponent: float, r: Target) -> Lanes:
    """`base ^ exponent`, where the base is not negative or both numbers are finite."""
    if exponent == 2.0:
        return base * base
    if exponent == 1.0:
        return base
    if not (r.multiplies_small_powers and exponent in (3.0, 4.0)):
        return library_pow(base, exponent)
    product = base * base * base if exponent == 3.0 else base * base * base * base
    is_large = abs(base) > _LARGEST_MULTIPLIED_BASE
    return where(is_large, library_pow(base, exponent), product) if bits(is_large) else product
