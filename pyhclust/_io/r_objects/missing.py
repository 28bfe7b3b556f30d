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


def is_na(values: Floats) -> Bools:
    """Which of Python's values are R's `NA`, as opposed to a number or R's `NaN`."""
    result: Bools = np.isnan(values) & (values.view(np.int64) != _MARKED_NAN)
    return result


def missing_from_r(values: Floats) -> Floats:
    """Change `values` in place. R's own `NA` would make NumPy warn at every operation."""
    missing, bits = np.isnan(values), values.view(np.int64)
    was_na = bits[missing] & _LOW_WORD == _NA & _LOW_WORD
    bits[missing] = np.where(was_na, _PLAIN_NAN, _MARKED_NAN)
    return values


def missing_to_r(values: Floats) -> Floats:
    """`values`, or a copy if any is missing."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    bits = values.view(np.int64).copy()
    bits[missing] = np.where(is_na(values[missing]), _NA, _PLAIN_NAN)
    return bits.view(np.float64)
