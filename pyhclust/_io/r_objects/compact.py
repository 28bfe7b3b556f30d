"""R's compact vectors (ALTREP), such as `1:n`, written out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyhclust._io.r_objects.missing import is_na
from pyhclust._io.r_objects.nodes import NA_INTEGER, Node
from pyhclust._runtime import memory


def expanded(kind: str, state: Node) -> tuple[str, Any]:
    """The type and the values of the vector that this kind and state stand for."""
    if kind in ("compact_intseq", "compact_realseq"):
        length, start, step = map(int, state.values)
        memory.require(8 * length, f"a sequence of {length:,} numbers")
        if kind == "compact_intseq":
            return "integer", np.arange(start, start + length * step, step, dtype=np.int32)
        return "double", np.arange(start, start + length * step, step, dtype=np.float64)
    if kind.startswith("wrap_") or kind == "deferred_string":
        (_, inner), (_, scipen) = state.values
        if kind != "deferred_string" or inner.type == "unreadable":
            return inner.type, inner.values
        return "character", _as_character(inner.values, int(scipen.values[0]))
    return "unreadable", f"vectors of the kind {kind!r} can be read only by their own R package"


def _as_character(numbers: NDArray[Any], scipen: int) -> NDArray[np.object_]:
    memory.require(100 * len(numbers), f"a vector of {len(numbers):,} strings")
    if numbers.dtype.kind == "i":
        texts, missing = list(map(str, numbers.tolist())), numbers == NA_INTEGER
    else:
        texts = [_double_as_character(each, scipen) for each in numbers.tolist()]
        missing = is_na(numbers)
    cells = np.array(texts, object)
    cells[missing] = None
    return cells


def _double_as_character(number: float, scipen: int) -> str:
    """Up to 15 significant digits, in the shorter of the two notations."""
    if not np.isfinite(number):
        return str(number).replace("inf", "Inf").replace("nan", "NaN")
    rounded = float(f"{number:.15g}") + 0.0
    scientific = np.format_float_scientific(rounded, trim="-")
    fixed = (
        f"{number:.0f}" if abs(number) >= 1e15 else np.format_float_positional(rounded, trim="-")
    )
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
