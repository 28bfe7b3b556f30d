"""Compare the cells of two grids of one shape, by position."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pandas.api.types import is_scalar

from pyhclust._runtime.arrays import Bools, Ints
from pyhclust.validation._causes.tables import cause_in_cells
from pyhclust.validation._comparing.cells import PlainCells, cells_of
from pyhclust.validation._comparing.grid import Grid, columns_at_once, runs
from pyhclust.validation._comparing.scan import Allowance, Tally, scan_columns, scan_matrices
from pyhclust.validation._comparing.spelling import as_texts
from pyhclust.validation._comparing.verdicts import agreement, differing_values
from pyhclust.validation._report import IDENTICAL, Comparison, Rules
from pyhclust.validation._wording import some

# Compares cells that hold any objects, such as lists.
Nested = Callable[[Any, Any], Comparison]

_TEXTS = {"text", "a factor"}


def compare_contents(a: Grid, b: Grid, rules: Rules, nested: Nested) -> Comparison:
    scanner = _Scanner(a, b, rules, nested)
    for start, stop in runs(a, b):
        if (kinds := scanner.take(start, stop)) is not None:
            holds = f"{kinds[0]} in {rules.names[0]}, and {kinds[1]} in {rules.names[1]}"
            what = "The values are" if len(a.shape) != 2 else f"Column {a.name(1, start)} is"
            return Comparison("type", (f"{what} {holds}.",))
    return scanner.result()


class _Scanner:
    def __init__(self, a: Grid, b: Grid, rules: Rules, nested: Nested) -> None:
        self._a, self._b, self._rules, self._nested = a, b, rules, nested
        self._tally = Tally()
        self._rows, self._columns = np.zeros(a.height, bool), np.zeros(a.width, bool)
        self._first: tuple[int, Ints] | None = None  # A row, and columns that differ.
        self._are_numbers = True
        self._about_levels = ""
        self._notes: list[str] = []
        self._allowance = max(self._allowances(), default=Allowance())

    def take(self, start: int, stop: int) -> tuple[str, str] | None:
        """Compare a run of columns. If their kinds are such that they cannot be, return those."""
        a, b = self._a, self._b
        if all(isinstance(grid.data, list) and grid.holds_doubles(start) for grid in (a, b)):
            columns = a.data[start:stop], b.data[start:stop]
            self._keep(scan_columns(*columns, self._allowance), start)
            return None
        is_ready = all(isinstance(g.data, np.ndarray) and g.holds_doubles(start) for g in (a, b))
        for left in range(start, stop, step := stop - start if is_ready else columns_at_once(a)):
            x, y = (grid.cells(left, min(left + step, stop)) for grid in (a, b))
            if (found := self._scan(x, y)) is None:
                return x.kind, y.kind
            self._keep(found, left)
            self._are_numbers &= x.kind == y.kind == "numbers" or not found[0].count
            if x.kind == y.kind == "a factor":
                self._about_levels = self._about_levels or self._levels(x, y, left)
        return None

    def _keep(self, found: tuple[Tally, Bools, Bools], start: int) -> None:
        tally, rows, columns = found
        self._tally.add(tally)
        if tally.count:
            self._columns[start : start + len(columns)] = columns
            self._rows |= rows
            first = int(np.argmax(rows)), start + np.flatnonzero(columns)
            if self._first is None or first[0] < self._first[0]:
                self._first = first

    def _first_cell(self, row: int, columns: Ints) -> tuple[int, list[str]]:
        """Which of the columns is the first to differ in this row, and both its values."""
        a, b = (grid.part(np.array([row]), columns) for grid in (self._a, self._b))
        found = self._scan(a.cells(0, a.width), b.cells(0, b.width)) if a.width > 1 else None
        at = 0 if found is None else int(np.argmax(found[2]))
        return int(columns[at]), [a.cells(at).shown(0), b.cells(at).shown(0)]

    def result(self) -> Comparison:
        a, b, rules = self._a, self._b, self._rules
        if self._first is None:
            if self._about_levels:
                return Comparison("labels", (self._about_levels,), cause="levels")
            return agreement(self._tally, a.height * a.width, "value", rules)._noting(*self._notes)
        row = self._first[0]
        column, shown = self._first_cell(*self._first)
        rows, columns = np.flatnonzero(self._rows), np.flatnonzero(self._columns)
        report = differing_values(
            self._tally,
            a.height * a.width,
            "value",
            self._place(row, column),
            shown,
            rules,
            self._confinement(rows, columns),
        )
        if not rules.explains:
            return report
        return report._because(cause_in_cells(a, b, rows, columns, self._are_numbers, rules.names))

    def _allowances(self) -> list[Allowance]:
        if not (tolerance := self._rules.tolerance):
            return []
        cells = (self._a.cells(*run) for run in runs(self._a, widest=columns_at_once(self._a)))
        return [Allowance.among(run.values, tolerance) for run in cells if run.kind == "numbers"]

    def _scan(self, x: PlainCells, y: PlainCells) -> tuple[Tally, Bools, Bools] | None:
        kinds = {x.kind, y.kind}
        if kinds == {"numbers"}:
            return scan_matrices(x.values, y.values, self._allowance)
        if kinds == {"a factor", "numbers"} and self._rules.is_port:
            x, y = (_as_text(each) if each.kind == "numbers" else each for each in (x, y))
        if "objects" in kinds:
            return self._scan_objects(x, y)
        if x.kind == y.kind or {x.kind, y.kind} == _TEXTS:
            differs = (x.values != y.values) & ~(x.missing & y.missing)
            if x.kind != y.kind:
                name = self._rules.names[y.kind == "a factor"]
                self._notes.append(f"A factor that only {name} has is compared by its labels.")
        elif x.missing.all() or y.missing.all():  # R's NA alone is a logical.
            differs = x.missing != y.missing
        else:
            return None
        count = int(differs.sum())
        return Tally(count, count), differs.any(axis=1), differs.any(axis=0)

    def _scan_objects(self, x: PlainCells, y: PlainCells) -> tuple[Tally, Bools, Bools]:
        reports = list(map(self._compare_objects, _objects(x).flat, _objects(y).flat))
        differs = np.array([not report for report in reports], bool).reshape(x.values.shape)
        tally = Tally(int(differs.sum()), sum(not report.identical for report in reports))
        return tally, differs.any(axis=1), differs.any(axis=0)

    def _compare_objects(self, x: Any, y: Any) -> Comparison:
        pair = np.fromiter((x, y), object, 2)
        if all(map(is_scalar, pair)) and "objects" in (cells_of(pair[[at]]).kind for at in (0, 1)):
            x, y = (
                each.item() if isinstance(each, np.number | np.bool_) else each for each in pair
            )
            return IDENTICAL if x == y else Comparison("values", ())  # Such as bytes or a Decimal.
        return self._nested(x, y)

    def _levels(self, x: PlainCells, y: PlainCells, column: int) -> str:
        first, second = self._rules.names
        of = "" if len(self._a.shape) != 2 else f" of column {self._a.name(1, column)}"
        if x.levels != y.levels:
            at = sum(1 for _ in takewhile(bool, map(eq, x.levels, y.levels)))
            p, q = (some(each.levels[at:], repr) or "no more" for each in (x, y))
            return (
                f"The values are the same, but the levels{of} differ from level {at + 1} on: "
                f"{p} in {first}, and {q} in {second}."
            )
        # pandas' cut orders its intervals, and R's does not.
        is_cut = self._rules.is_port and all(str(level)[:1] in ("(", "[") for level in x.levels)
        if x.is_ordered != y.is_ordered and not is_cut:
            return f"The levels{of} are ordered only in {self._rules.names[y.is_ordered]}."
        return ""

    def _place(self, row: int, column: int) -> str | None:
        a = self._a
        if a.height * a.width == 1:
            return None
        if len(a.shape) > 2:
            later = np.unravel_index(column, a.shape[1:], order="F")
            return f"[{', '.join(str(at + 1) for at in (row, *map(int, later)))}], counting from 1"
        if len(a.shape) == 1 and len(self._b.shape) == 1:
            name = self._name(0, row)
            return f"position {name}" if name == str(row + 1) else f"label {name}"
        return f"row {self._name(0, row)}, column {self._name(1, column)}"

    def _name(self, axis: int, position: int) -> str:
        """By the first side's label, or else by the second's."""
        return (self._a if self._a.has_labels(axis) else self._b).name(axis, position)

    def _confinement(self, rows: Ints, columns: Ints) -> str:
        if self._tally.count == 1 or len(self._a.shape) != 2:
            return ""
        if len(rows) == 1 < self._a.height:
            return f"They are all in row {self._name(0, rows[0])}."
        if len(columns) < self._a.width:
            named = some(columns, partial(self._name, 1))
            return f"They are all in column{'s' * (len(columns) > 1)} {named}."
        return ""


def _as_text(cells: PlainCells) -> PlainCells:
    return PlainCells("text", np.array(as_texts(cells.values[:, 0]), object)[:, np.newaxis])


def _objects(cells: PlainCells) -> NDArray[Any]:
    """With NaN for whatever is missing, which equals a missing value of any type."""
    values = cells.values.astype(bool) if cells.kind == "logicals" else cells.values
    objects = np.fromiter(values.flat, object, values.size).reshape(values.shape)
    objects[cells.missing] = np.nan
    return objects
