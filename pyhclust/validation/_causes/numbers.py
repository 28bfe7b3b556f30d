"""Try each cause of a difference between numbers, the most exact first."""

import numpy as np

from pyhclust.validation._causes import formulas, precision
from pyhclust.validation._causes.evidence import Evidence
from pyhclust.validation._report import Cause

_FINDERS = (
    precision.sign_of_zero,
    formulas.filled_in,
    precision.last_bits,
    precision.single_precision,
    formulas.constant_factor,
    formulas.constant_offset,
    formulas.squared,
    formulas.logarithm,
    precision.rounded,
    precision.few_digits,
)


def cause_in_numbers(seen: Evidence) -> Cause | None:
    """A cause that can be told from each pair of numbers alone."""
    with np.errstate(all="ignore"):
        return next(filter(None, (find(seen) for find in _FINDERS)), None)
