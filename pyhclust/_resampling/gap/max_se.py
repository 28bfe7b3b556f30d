"""R's `maxSE`."""

from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_number, match_choice
from pyhclust._inputs.tables import as_vector
from pyhclust._runtime.arrays import Floats

_METHODS = ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")


def maxSE(f: Any, SE_f: Any, method: str = "firstSEmax", SE_factor: float = 1) -> int:
    """The number of clusters to choose, from a score `f` and its standard error `SE_f` for each k.

    The first score is for k = 1. A score's allowance is `SE_factor` times its error. `method`
    picks:

    - "globalmax": the highest score.
    - "firstmax": the first score that the next does not exceed.
    - "globalSEmax" and "firstSEmax": the first score within the allowance of that maximum.
    - "Tibs2001SEmax": the first score that the next does not exceed by more than its allowance.

    >>> maxSE([1, 2.8, 3, 2], [0.5] * 4), maxSE([1, 2.8, 3, 2], [0.5] * 4, "firstmax")
    (2, 3)
    """
    method = match_choice(method, _METHODS, "method")
    values, errors = as_vector(f, "f"), as_vector(SE_f, "SE_f")
    factor = as_number(SE_factor, "SE_factor")
    if len(values) == 0 or len(errors) != len(values):
        raise ValueError(
            f"f and SE_f must each have one value for each k, but have {len(values)} and "
            f"{len(errors)}"
        )
    if np.isnan(values).all() if method.startswith("global") else np.isnan(values).any():
        raise ValueError(f"f is missing at k = {np.isnan(values).argmax() + 1}")
    if not (factor >= 0 and (errors >= 0).all()):
        raise ValueError("SE_f and SE_factor must be 0 or more, and not missing")
    with np.errstate(invalid="ignore"):
        floors = values - factor * errors
    if method == "Tibs2001SEmax":
        return _first_peak(values, floors) + 1
    peak = int(np.nanargmax(values)) if method.startswith("global") else _first_peak(values, values)
    if method.endswith("SEmax"):
        peak = int(np.append(values[:peak] >= floors[peak], True).argmax())
    return peak + 1


def _first_peak(values: Floats, floors: Floats) -> int:
    return int(np.append(values[:-1] >= floors[1:], True).argmax())
