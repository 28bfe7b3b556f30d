"""NumPy's functions with R's bits.

R calls the C library. NumPy has vectorised versions of its own, whose last bit depends on the CPU.
"""

from typing import Any

import numpy as np

from pyhclust._arithmetic.instructions import c_function
from pyhclust._arithmetic.power import any_power
from pyhclust._arithmetic.target import Target
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import in_blocks

_FUNCTIONS = (np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10, np.arccos, np.tanh, np.power)


def as_r_computes(r: Target, ufunc: np.ufunc, *inputs: Any) -> Any:
    """`ufunc(*inputs)`, with the bits that R gives."""
    if ufunc not in _FUNCTIONS:
        # R divides by zero, and overflows, with no warning.
        with np.errstate(all="ignore", invalid="warn" if ufunc is np.sqrt else "ignore"):
            return ufunc(*inputs)
    arrays = np.broadcast_arrays(*(np.asarray(each, np.float64) for each in inputs))
    function, out = _FUNCTIONS.index(ufunc), np.array(arrays[0], order="C")
    cells = out.reshape(-1)
    exponents = arrays[1].reshape(-1) if ufunc is np.power else cells

    def apply(start: int, stop: int) -> None:
        _apply(r, function, cells[start:stop], np.array(exponents[start:stop]))

    in_blocks(apply, out.size, 20, ufunc.__name__)
    return out


@tight_kernel
def _apply(r: Target, function: int, x: Floats, exponents: Floats) -> None:
    """In place."""
    for at in range(len(x)):
        if function == 0:
            x[at] = c_function("exp", x[at])
        elif function == 1:
            x[at] = c_function("expm1", x[at])
        elif function == 2:
            x[at] = c_function("log", x[at])
        elif function == 3:
            x[at] = c_function("log1p", x[at])
        elif function == 4:
            x[at] = c_function("log2", x[at])
        elif function == 5:
            x[at] = c_function("log10", x[at])
        elif function == 6:
            x[at] = c_function("acos", x[at])
        elif function == 7:
            x[at] = c_function("tanh", x[at])
        else:
            x[at] = any_power(x[at], exponents[at], r)
