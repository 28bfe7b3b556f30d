"""R's `seq`."""

import math
import sys

import numpy as np

from pyhclust._inputs.arguments import as_count, as_number
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats

# A last step that passes the end by this share of a step still counts.
_SLACK, _SLACK_WITHOUT_BY = 1e-10, 2.0**-23
_SAME_ENDS = 100 * sys.float_info.epsilon  # With `by`, ends so close for their size are one.


def seq(from_: float, to: float, by: float | None = None, length_out: int | None = None) -> Floats:
    """Evenly spaced numbers from `from_` to `to`, in steps of `by` or `length_out` of them.

    With neither, the step is 1 or -1. `np.arange` leaves out the end and has other last bits, which
    matter in `pvclust`'s `r` and in the breaks of a heat map.

    >>> seq(0.6, 1.4, by=0.2)
    array([0.6, 0.8, 1. , 1.2, 1.4])
    """
    start, end = as_number(from_, "from_"), as_number(to, "to")
    if not math.isfinite(end - start):
        raise ValueError(f"from_ and to must be a finite way apart, but they are {from_} and {to}")
    if length_out is not None:
        if by is not None:
            raise ValueError("give either by or length_out, and not both")
        count = as_count(np.ceil(as_number(length_out, "length_out")), "length_out", least=0)
        memory.require(8 * count, f"a sequence of {count:,} numbers")
        return np.linspace(start, end, count)
    if start == end:
        return np.array([start])
    step = math.copysign(1, end - start) if by is None else as_number(by, "by")
    if not (step and 0 < (steps := (end - start) / step) < math.inf):
        raise ValueError(f"steps of by={by} do not lead from {from_} to {to}")
    if by is not None and abs(end - start) / max(abs(start), abs(end)) < _SAME_ENDS:
        return np.array([start])
    count = int(steps + (_SLACK_WITHOUT_BY if by is None else _SLACK)) + 1
    memory.require(16 * count, f"a sequence of {count:,} numbers")
    numbers = start + step * np.arange(count)
    return numbers if by is None else numbers.clip(min(start, end), max(start, end))
