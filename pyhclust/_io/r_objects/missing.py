"""R tells `NA` from `NaN`, and Python has one value for both.

Python's NaN is R's `NA`. R's `NaN` is read as a NaN with a mark in its spare bits, so that it goes
back as it came.
"""

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats

_NA = 0x7FF0_0000_0000_07A2
_LOW_WORD = 0xFFFF_FFFF
_PLAIN_NAN = 0x7FF8_0000_0000_0000
_MARKED_NAN = _PLAIN_NAN + 1
NA_DOUBLE = float(np.int64(_NA | _PLAIN_NAN).view(np.float64))


def is_na(values: Floats) -> Bools:
    """Which of R's values are `NA`, as opposed to a number or `NaN`."""
    result: Bools = np.isnan(values) & (values.view(np.int64) & _LOW_WORD == _NA & _LOW_WORD)
    return result


def missing_from_r(values: Floats) -> Floats:
    """`values` with a quiet NaN for each missing one, since R's `NA` would make NumPy warn."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    bits = values.view(np.int64).copy()
    bits[missing] = np.where(is_na(values[missing]), _PLAIN_NAN, _MARKED_NAN)
    return bits.view(np.float64)


def missing_to_r(values: Floats) -> Floats:
    """`values` with R's bits for each missing one. It is a copy only if there are any."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    bits = values.view(np.int64).copy()
    bits[missing] = np.where(bits[missing] == _MARKED_NAN, _PLAIN_NAN, _NA)
    return bits.view(np.float64)
