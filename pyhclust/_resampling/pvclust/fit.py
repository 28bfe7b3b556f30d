"""P-values from how an edge's bootstrap probability changes with the size of the samples.

The model is that of Shimodaira (2002), and `si` that of Terada and Shimodaira (2017).
"""

import math
from statistics import NormalDist

import numpy as np

from pyhclust._arithmetic.sums import mean
from pyhclust._runtime.arrays import Floats, Ints

FIELDS = ("si", "au", "bp", "se.si", "se.au", "se.bp", "v", "c", "pchi")
_NORMAL = NormalDist()
_FEWEST_SIZES = 3


def fitted(counts: Ints, r: Floats, nboot: int) -> list[float]:
    """The `FIELDS` of one edge, from its count at each size."""
    shares = counts / nboot
    is_kept = (shares > 0.001) & (shares < 0.999)
    if is_kept.sum() < _FEWEST_SIZES:
        excess = 2 * counts.sum() - nboot * len(counts)
        # At exactly a half, R's rounding decides.
        is_likely = excess > 0 if excess else mean(shares) >= 0.5
        return [float(is_likely)] * 3 + [0.0] * 6

    shares, root = shares[is_kept], np.sqrt(r[is_kept])
    z = np.array([-_NORMAL.inv_cdf(share) for share in shares])
    precision = np.array(list(map(_NORMAL.pdf, z))) * np.sqrt(nboot / ((1 - shares) * shares))
    design = np.column_stack([root * precision, precision / root])
    solver = np.linalg.pinv(design)
    v, c = coefficients = solver @ (z * precision)
    misfit = float(np.square(z * precision - design @ coefficients).sum())

    def error(*slopes: float) -> float:
        return math.hypot(*(slopes @ solver))

    selected = np.float64(_below(-c))
    with np.errstate(all="ignore"):
        si = float(np.clip(1 - _below(v - c) / selected, 0, 1))
        slope = _NORMAL.pdf(v - c) / selected
        bend = _below(v - c) * _NORMAL.pdf(c) / selected**2
    return [
        si,
        _below(c - v),
        _below(-v - c),
        0.0 if si in (0, 1) else error(slope, bend - slope),
        _NORMAL.pdf(v - c) * error(1, -1),
        _NORMAL.pdf(v + c) * error(1, 1),
        v,
        c,
        _chi_squared_tail(misfit, len(z) - 2),
    ]


def _below(z: float) -> float:
    """The normal distribution function. `NormalDist.cdf` may lose the lower tail."""
    return math.erfc(-z / math.sqrt(2)) / 2


def _chi_squared_tail(x: float, degrees: int) -> float:
    """A finite sum, for whole degrees. Importing SciPy's would take longer than most jobs."""
    if x == 0:
        return 1.0
    half, powers = x / 2, np.arange(degrees / 2 - 1, -0.25, -1)
    terms = (math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(1.0, math.fsum(terms) + degrees % 2 * math.erfc(math.sqrt(half)))
