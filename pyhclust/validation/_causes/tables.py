"""Why the cells of two tables with the same shape and labels differ."""

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust.validation._bits import differ
from pyhclust.validation._causes.arrangement import reordered
from pyhclust.validation._causes.clusters import renumbered
from pyhclust.validation._causes.evidence import Evidence
from pyhclust.validation._causes.numbers import cause_in_numbers
from pyhclust.validation._causes.scaling import are_linear, other_axis, other_scaling
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._comparing.pairing import could_be_reordered, pair_by_content
from pyhclust.validation._report import Cause, Names


def cause_in_cells(
    a: Grid, b: Grid, rows: Ints, columns: Ints, are_numbers: bool, names: Names
) -> Cause | None:
    """`rows` and `columns` are those that differ. `are_numbers` says what those columns hold."""
    if cause := renumbered(a, b, columns, names):
        return cause
    is_matrix = len(a.shape) == 2 and min(a.shape) > 1 and a.is_numeric and b.is_numeric
    if is_matrix and (cause := _filled_otherwise(a, b, names)):
        return cause
    for axis, (along, across) in enumerate([(rows, columns), (columns, rows)]):
        if len(along) > 1 and could_be_reordered(a, b, axis, across[0]):
            pairing = pair_by_content(a, b, axis)
            if pairing is not None and pairing.is_reordered:
                return reordered(a, b, axis, pairing, names)
    if not are_numbers:
        return None
    seen = Evidence.of_columns(a, b, rows, columns, names)
    with np.errstate(all="ignore"):
        cause = cause_in_numbers(seen) or other_scaling(seen)
        if cause or not is_matrix:
            return cause
        if are_linear(seen.x.T, seen.y.T):
            by_row = Evidence.of_columns(a.transposed(), b.transposed(), columns, rows, names)
            return other_scaling(by_row, "row")
        return other_axis(a, b, names)


def _filled_otherwise(a: Grid, b: Grid, names: Names) -> Cause | None:
    """The same run of numbers, by column in one matrix and by row in the other."""
    first, every, count = np.zeros(1, np.int64), np.arange(a.width), min(a.shape)
    for (x, y), (by_column, by_row) in (((a, b), names), ((b, a), names[::-1])):
        if differ(x.numbers(first)[:count, 0], y.numbers(every, first)[0, :count]).any():
            continue
        if differ(x.numbers(every).ravel("F"), y.numbers(every).ravel("C")).any():
            continue
        advice = "R's matrix fills by column, and NumPy's reshape by row: use pyhclust.matrix."
        if a.height == a.width:
            return Cause("transposed", f"One table is the other transposed. {advice}")
        text = f"The same numbers fill {by_column} by column, and {by_row} by row. {advice}"
        return Cause("filled by row", text)
    return None
