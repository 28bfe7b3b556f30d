"""What was done to a table whose rows or columns are not those of the other."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Ints
from pyhclust.validation._comparing.grid import NOUNS, Grid, runs
from pyhclust.validation._comparing.labels import is_labelled
from pyhclust.validation._comparing.pairing import Pairing
from pyhclust.validation._comparing.spelling import as_texts
from pyhclust.validation._report import Cause, Names
from pyhclust.validation._wording import counted, some

_MOST_KEYS_TRIED = 50


def rearrangements(a: Grid, b: Grid, axis: int, pairing: Pairing, names: Names) -> list[Cause]:
    found = [_left_out] * pairing.is_partial + [reordered] * pairing.is_reordered
    return [explain(a, b, axis, pairing, names) for explain in found]


def reordered(a: Grid, b: Grid, axis: int, pairing: Pairing, names: Names) -> Cause:
    noun = NOUNS[axis]
    at = int(np.argmax(pairing.in_b != np.sort(pairing.in_b)))
    here, there = pairing.in_a[at] + 1, pairing.in_b[at] + 1
    text = f"The {noun}s are in another order: {noun} {here} of {names[0]} is {noun} {there} of "
    text += f"{names[1]}."
    if (np.diff(pairing.in_b) < 0).all() and len(pairing.in_b) > 2:
        return Cause(f"{noun} order", f"{text} The order is reversed.")
    keys = _sorted_by(a, axis), _sorted_by(b, axis)
    if keys[0] is not None and keys[0] == keys[1]:
        text += (
            f" Both are sorted by {keys[0]}, so check the direction, the ties and the letter case. "
            "R keeps ties in their order, as pandas does only with kind='stable'."
        )
    else:
        sides = zip(names, keys, strict=True)
        text += "".join(f" {name} is sorted by {key}." for name, key in sides if key)
    return Cause(f"{noun} order", text)


def _left_out(a: Grid, b: Grid, axis: int, pairing: Pairing, names: Names) -> Cause:
    """Some rows or columns are on one side only."""
    noun = NOUNS[axis]
    sides = (a, b, pairing.only_a, names), (b, a, pairing.only_b, names[::-1])
    sentences = [
        f"Only {name} has {noun}{'s' * (len(alone) > 1)} {some(alone, partial(has.name, axis))}."
        for has, _, alone, (name, _) in sides
        if len(alone)
    ]
    if len(sentences) == 2:
        return Cause(f"other {noun}s", " ".join(sentences))
    has, lacks, alone, ordered = next(side for side in sides if len(side[2]))
    if axis == 0:
        return Cause("rows dropped", f"{sentences[0]} {_why_dropped(has, alone, ordered)}")
    why = f"{counted(len(alone), 'column')} lost in {ordered[1]}, or left in {ordered[0]}"
    if holds_labels(has, int(alone[0]), lacks.rows):
        why += f": {ordered[1]} has {has.name(1, alone[0])} as its row labels"
    return Cause("column lost or left in", f"{sentences[0]} That is {why}.")


def holds_labels(grid: Grid, column: int, labels: "pd.Index[Any] | None") -> bool:
    if labels is None or not is_labelled(labels):
        return False
    return as_texts(grid.cells(column).values[:, 0]) == as_texts(labels)


def _why_dropped(grid: Grid, rows: Ints, names: Names) -> str:
    dropped = f"{names[1]} has dropped {counted(len(rows), 'row')}"
    lost = grid.part(rows, None)
    gaps = [lost.cells(*run).missing.any(axis=1) for run in runs(lost)]
    if gaps and np.any(gaps, axis=0).all():
        return f"{dropped} with missing values, as na.omit and dropna do."
    if rows.tolist() == [0]:
        return f"{dropped}, the first: check whether the file has a header."
    return f"{dropped}: check the filters."


def _sorted_by(grid: Grid, axis: int) -> str | None:
    labels = grid.labels(axis)
    if labels is not None and is_labelled(labels) and _is_sorted(labels):
        return "label"
    for column in range(min(grid.width, _MOST_KEYS_TRIED) if axis == 0 else 0):
        cells = grid.cells(column)
        if cells.kind != "objects" and _is_sorted(pd.Index(cells.values[:, 0]).dropna()):
            return "value" if len(grid.shape) == 1 else f"column {grid.name(1, column)}"
    return None


def _is_sorted(values: "pd.Index[Any]") -> bool:
    if pd.api.types.is_string_dtype(values) and not values.is_monotonic_increasing:
        values = values.str.casefold()  # As R sorts in most locales.
    is_monotonic = values.is_monotonic_increasing != values.is_monotonic_decreasing
    return len(values) > 2 and is_monotonic
