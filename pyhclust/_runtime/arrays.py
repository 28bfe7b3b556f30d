"""The array types that cross between Python and kernels."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Int32s = NDArray[np.int32]
Bools = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """A view that cannot be made writable again. The caller gives up `array`."""
    array.setflags(write=False)
    return array.view()


def for_kernel(values: Floats) -> Floats:
    """Numba compiles anew for each layout and for read-only arrays, so bring all to one kind."""
    values = np.ascontiguousarray(values, np.float64)
    return values if values.flags.writeable else values.copy()
