"""R's `^`."""

import math

from pyhclust._runtime.jit import inline

_LARGEST_MULTIPLIED_BASE = 11.0


@inline
def power(base: float, exponent: float, multiplies_small_powers: bool) -> float:
    """R from 4.6 on `multiplies_small_powers`; before, only squares bypass the C library."""
    if exponent == 2.0:
        return base * base
    if multiplies_small_powers and abs(base) <= _LARGEST_MULTIPLIED_BASE:
        if exponent == 3.0:
            return base * base * base
        if exponent == 4.0:
            return base * base * base * base
    return math.pow(base, exponent)
