"""The C library's `log`, of a number or of those lanes that want it."""

from typing import Any

from numba.extending import overload

from pyhclust._arithmetic.instructions import c_function
from pyhclust._runtime.lanes import Lanes, Mask, bits, first_lane, load, spilled
from pyhclust._runtime.lanes_type import LANES


def library_log(x: Lanes, is_wanted: Mask) -> Lanes:
    """For kernels. Where it is not wanted, the result may be anything."""
    return c_function("log", x) if is_wanted else x


@overload(library_log, jit_options={"error_model": "numpy", "forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _choose_log(x: Any, is_wanted: Any) -> Any:
    return _lane_by_lane if x == LANES else library_log


def _lane_by_lane(x: Lanes, is_wanted: Mask) -> Lanes:
    cells, waiting = spilled(x), bits(is_wanted)
    while waiting:
        at, waiting = first_lane(waiting), waiting & (waiting - 1)
        cells[at] = c_function("log", cells[at])
    return load(cells, 0)
