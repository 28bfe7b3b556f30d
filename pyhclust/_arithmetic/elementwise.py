"""NumPy's functions with R's bits.

R calls the C library. NumPy has vectorised versions of its own, whose last bit depends on the CPU.
"""

import math
from typing import Any

import numpy as np

from pyhclust._arithmetic.power import power
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks

_FUNCTIONS = (np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10, np.arccos, np.tanh, np.power)


def as_r_computes(ufunc: np.ufunc, *inputs: Any) -> Any:
    if ufunc not in _FUNCTIONS:
        # R divides by zero, and overflows, with no warning.
        with np.errstate(all="ignore", invalid="warn" if ufunc is np.sqrt else "ignore"):
            return ufunc(*inputs)
    arrays = np.broadcast_arrays(*(np.asarray(each, np.float64) for each in inputs))
    x, y, out = arrays[0].flat, arrays[-1].flat, np.empty(arrays[0].shape)

    def apply(start: int, stop: int) -> None:
        _apply(_FUNCTIONS.index(ufunc), x[start:stop], y[start:stop], out.reshape(-1)[start:stop])

    in_blocks(apply, out.size, 30, ufunc.__name__)
    return out


@tight_kernel
def _apply(function: int, x: Floats, y: Floats, out: Floats) -> None:
    for at in range(len(out)):
        if function == 0:
            out[at] = math.exp(x[at])
        elif function == 1:
            out[at] = math.expm1(x[at])
        elif function == 2:
            out[at] = math.log(x[at])
        elif function == 3:
            out[at] = math.log1p(x[at])
        elif function == 4:
            out[at] = math.log2(x[at])
        elif function == 5:
            out[at] = math.log10(x[at])
        elif function == 6:
            out[at] = math.acos(x[at])
        elif function == 7:
            out[at] = math.tanh(x[at])
        else:
            out[at] = power(x[at], y[at], True)
