"""The C library's `log`, for kernels, of a number or of chosen lanes.

Computing it in pairs of doubles first, as for `pow`, is no quicker than the calls that it saves.
"""

from typing import Any

from numba.extending import overload

from pyhclust._arithmetic.instructions import c_function
from pyhclust._runtime.lanes import Lanes, first_lane, load, spilled
from pyhclust._runtime.lanes_type import LANES


def library_log(x: Lanes, wanted: int) -> Lanes:
    """The logarithm of the lanes whose `bits` are in `wanted`. The others are left as they are."""
    return c_function("log", x) if wanted else x


@overload(library_log, jit_options={"error_model": "numpy", "forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _choose_log(x: Any, wanted: Any) -> Any:
    return _lane_by_lane if x == LANES else library_log


def _lane_by_lane(x: Lanes, wanted: int) -> Lanes:
    cells = spilled(x)
    while wanted:
        at, wanted = first_lane(wanted), wanted & (wanted - 1)
        cells[at] = c_function("log", cells[at])
    return load(cells, 0)
