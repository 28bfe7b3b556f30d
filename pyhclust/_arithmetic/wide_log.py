"""The C library's `log`, of a number or of those lanes that want it, with few calls.

The `log` of glibc 2.28 and later errs by at most 0.52 of a unit in the last place, so it returns
the nearest double whenever the true logarithm is within 0.48 of a unit of it. We compute that in
pairs of doubles, as for `pow`, to 0.002 of a unit. If it lies within 0.475 of a unit of a double,
that double is the answer. Otherwise `log` is asked, as is that of any other C library every time.
"""

from typing import Any

from numba.extending import overload

from pyhclust._arithmetic.instructions import c_function
from pyhclust._arithmetic.wide_pow import log_in_pairs
from pyhclust._runtime.c_library import is_glibc_from
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes, Mask, bits, first_lane, load, spilled, where
from pyhclust._runtime.lanes_type import LANES

_STRETCH = 0.5 / 0.475
_LARGEST = 1e43


def library_log(x: Lanes, is_wanted: Mask) -> Lanes:
    """For kernels. Where it is not wanted, the result may be anything."""
    return c_function("log", x) if is_wanted else x


@overload(library_log, jit_options={"error_model": "numpy", "forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _choose_log(x: Any, is_wanted: Any) -> Any:
    if x != LANES:
        return library_log
    return _wide_log if is_glibc_from(2, 28) else _lane_by_lane


def _lane_by_lane(x: Lanes, is_wanted: Mask) -> Lanes:
    return _asking_log(x, bits(is_wanted))


def _wide_log(x: Lanes, is_wanted: Mask) -> Lanes:
    waiting = bits(is_wanted)
    but_one = waiting & (waiting - 1)
    if but_one & (but_one - 1):  # Two calls are quicker.
        high, low = log_in_pairs(x)
        nearest = high + low
        rest = (high - nearest) + low
        is_sure = (x > 1 / _LARGEST) & (x < _LARGEST) & (nearest + rest * _STRETCH == nearest)
        x, waiting = where(is_sure, nearest, x), waiting & ~bits(is_sure)
    return _asking_log(x, waiting) if waiting else x


@inline
def _asking_log(x: Lanes, waiting: int) -> Lanes:
    cells = spilled(x)
    while waiting:
        at, waiting = first_lane(waiting), waiting & (waiting - 1)
        cells[at] = c_function("log", cells[at])
    return load(cells, 0)
