"""Whether this system's C library rounds as the one that made the recordings did."""

import math
from collections.abc import Callable, Mapping

from pyhclust.validation._conformance.checksum import checksum

# Microsoft's logarithm parts from the GNU one in only 15 of this many values.
_TRIES = 100_000

# Python's math module hands these straight to the C library. r_reference/conformance.R has the
# same functions and arguments.
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "log1p": math.log1p,
    "exp": math.exp,
    "expm1": math.expm1,
    "pow": lambda x: math.pow(x, 1.5),
    "tanh": math.tanh,
    "acos": lambda x: math.acos(x / 4),
}


def differing_functions(recorded: Mapping[str, str]) -> list[str]:
    """The functions whose results here do not have the recorded checksums."""
    arguments = [step / 25_013 for step in range(1, _TRIES + 1)]
    return [
        name
        for name, function in _FUNCTIONS.items()
        if checksum(list(map(function, arguments))) != recorded[name]
    ]
