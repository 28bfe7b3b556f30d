"""Compare the shapes and labels of two grids, and then what they hold."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pyhclust.validation._causes.arrangement import holds_labels, rearrangements
from pyhclust.validation._comparing.contents import Nested, compare_contents
from pyhclust.validation._comparing.grid import NOUNS, Grid
from pyhclust.validation._comparing.labels import same_labels
from pyhclust.validation._comparing.pairing import (
    Pairing,
    pair_by_content,
    pair_by_label,
    pair_by_position,
)
from pyhclust.validation._comparing.verdicts import differing_labels
from pyhclust.validation._report import Cause, Comparison, Rules

_NAMED_BY_VALUE = "One side's labels only repeat its values, so rows are matched by position."


def compare_grids(a: Grid, b: Grid, rules: Rules, nested: Nested) -> Comparison:
    note = ""
    if rules.is_port:
        a, b, note = _as_ported(a, b)
    if (
        len(a.shape) == 1
        and a.shape == b.shape
        and (_is_named_by_value(a, b) or _is_named_by_value(b, a))
    ):
        a, b, note = replace(a, rows=None), replace(b, rows=None), _NAMED_BY_VALUE
    if a.extents == b.extents and a.shape[2:] == b.shape[2:]:
        notes = [_same_axis(a, b, axis, rules) for axis in (0, 1)]
        if None not in notes:
            return compare_contents(a, b, rules, nested)._noting(note, *map(str, notes))
        axis = notes.index(None)
        report = differing_labels(a.labels(axis), b.labels(axis), NOUNS[axis], rules)
    else:
        sizes = f"{a.size} in {rules.names[0]}, and {b.size} in {rules.names[1]}"
        report = Comparison("shape", (f"The sizes differ: {sizes}.",))
    if not rules.explains or max(len(a.shape), len(b.shape)) > 2:
        return report
    return _explained(report, a, b, rules, nested)


def _as_ported(a: Grid, b: Grid) -> tuple[Grid, Grid, str]:
    """Undo what a faithful port changes, because pandas and NumPy differ from R in their habits."""
    if len(a.shape) == 2 and a.height == 1 and len(b.shape) == 1:
        return a.transposed(), b, ""
    if b.rows is not None and a.height == b.height and a.width == b.width + b.rows.nlevels:
        levels = range(b.rows.nlevels)
        if all(holds_labels(a, level, b.rows.get_level_values(level)) for level in levels):
            rest = replace(a.part(None, np.arange(len(levels), a.width)), rows=None)
            note = f"The row labels in Python are R's column {a.name(1, 0)}."
            return rest, replace(b, rows=None), note
    return a, b, ""


def _is_named_by_value(vector: Grid, other: Grid) -> bool:
    """Whether its labels name its values, where the other's name rows.

    R leaves such names on what is looked up in a named vector, and on `cutreeDynamic`'s result.
    """
    if vector.rows is None or other.rows is None or vector.rows.is_unique:
        return False
    if not (other.rows.is_unique and other.has_labels(0)):
        return False
    try:
        return np.array_equal(pd.factorize(vector.rows)[0], pd.factorize(vector.column(0))[0])
    except TypeError:  # The values are lists.
        return False


def _same_axis(a: Grid, b: Grid, axis: int, rules: Rules) -> str | None:
    if a.extents[axis] != b.extents[axis]:
        return None
    if axis == 1 and 1 in (len(a.shape), len(b.shape)):  # A vector is one column, of any name.
        return ""
    return same_labels(a.labels(axis), b.labels(axis), NOUNS[axis], rules)


def _explained(report: Comparison, a: Grid, b: Grid, rules: Rules, nested: Nested) -> Comparison:
    quickly = rules._replace(explains=False)
    if a.extents == b.extents[::-1]:
        turned = b.transposed()
        is_labelled = any(a.has_labels(axis) and turned.has_labels(axis) for axis in (0, 1))
        if all(_same_axis(a, turned, axis, rules) is not None for axis in (0, 1)):
            rest = compare_contents(a, turned, rules, nested)
            if rest or is_labelled or rest.cause in ("parser", "last bits"):
                cause = Cause("transposed", "One table is the other transposed.")
                return _with_rest(report._because(cause), rest, "Turned back")
            return report._adding("Each has as many rows as the other has columns.")
    if a.extents == b.extents and compare_contents(a, b, quickly, nested):
        return report._adding("By position, the values are the same.")

    rows, columns = _pairings(a, b, rules)
    for axis, pairing in ((1, columns), (0, rows)):
        for cause in rearrangements(a, b, axis, pairing, rules.names) if pairing else ():
            report = report._because(cause)
    if report.cause is None or rows is None or columns is None:
        return report
    shared = a.part(rows.in_a, columns.in_a), b.part(rows.in_b, columns.in_b)
    return _with_rest(report, compare_contents(*shared, rules, nested), "In what both have")


def _pairings(a: Grid, b: Grid, rules: Rules) -> tuple[Pairing | None, Pairing | None]:
    """Of the rows and of the columns: by label, or else by what they hold."""
    rows, columns = (
        pair_by_label(a.labels(axis), b.labels(axis), rules)
        if _same_axis(a, b, axis, rules) is None
        else pair_by_position(a.extents[axis])
        for axis in (0, 1)
    )
    if rows is None and columns is not None:
        rows = pair_by_content(a.part(None, columns.in_a), b.part(None, columns.in_b), 0)
    elif columns is None and rows is not None:
        columns = pair_by_content(a.part(rows.in_a, None), b.part(rows.in_b, None), 1)
    return rows, columns


def _with_rest(report: Comparison, rest: Comparison, opening: str) -> Comparison:
    first, *others = rest.lines
    if rest.identical:
        first = "No value differs."
    return report._adding(f"{opening}, {first[0].lower()}{first[1:]}", *others)
