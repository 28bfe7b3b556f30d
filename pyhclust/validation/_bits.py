"""How far apart doubles are."""

from typing import Any

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats

_ROUNDING = 1e-11


def differ(a: Any, b: Any) -> Bools:
    """Where the bits differ. NA and NaN count as one value."""
    a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
    differs: Bools = (a.view(np.int64) != b.view(np.int64)) & ~(np.isnan(a) & np.isnan(b))
    return differs


def close(a: Any, b: Any, scale: float = 0.0, tolerance: float = _ROUNDING) -> bool:
    """Equal but for rounding. Near zero, that is judged by `scale`, the size of other values."""
    return bool(np.allclose(a, b, tolerance, tolerance * scale / 1000))


def gap(a: Floats, b: Floats) -> str:
    """The largest difference as text: in units in the last place, if the numbers are close."""
    if not close(a, b, tolerance=1e-4):
        return f"{np.max(np.abs(a - b)):.4g}"
    units = np.max(np.abs(_rank(a) - _rank(b)))
    return f"{units:,} unit{'' if units == 1 else 's'} in the last place"


def _rank(values: Floats) -> Any:
    """Integers in the order of the doubles, one apart for neighbours."""
    bits = values.view(np.int64)
    return np.where(bits < 0, bits ^ (2**63 - 1), bits)
