"""Compare the values that one variable took in each script, and find where they parted."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from pyhclust.validation._comparing.forms import as_grid
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._report import Comparison, Rules
from pyhclust.validation._scripts.run import Assignment

History = list[Assignment]
Pair = tuple[Assignment, Assignment]

NAMES = ("R", "Python")


@dataclass(frozen=True, eq=False)
class Parting:
    """The two values that stand for a variable: the first that differ, or else the last.

    `note` helps to find the place, where the lines of these values are not enough.
    """

    r: Assignment
    python: Assignment
    report: Comparison
    note: str = ""


@dataclass(frozen=True, eq=False)
class Variable:
    r: History
    python: History
    tolerance: float

    def compare(self, r: Assignment, python: Assignment, explains: bool = False) -> Comparison:
        rules = Rules(NAMES, self.tolerance, is_port=True, explains=explains)
        report = compare_values(r.value, python.value, rules)
        if not report and r.is_positions and (moved := _from_one(python.value)) is not None:
            shifted = compare_values(r.value, moved, rules)
            if shifted or shifted.count < report.count:
                return shifted._noting("Positions count from 1 in R, so 1 is added to Python's.")
        return report

    def parting(self, is_cut_short: bool) -> Parting:
        """Compare the last value of each life, or only the very last if one script has more lives.

        Values on the way there may differ, since a port may take other steps to the same result.
        """
        r, python = _lives(self.r), _lives(self.python)
        if len(r) != len(python) and not is_cut_short:
            last = self._parting(r[-1], python[-1], is_cut_short)
            note = f"Only the last value of {self.r[0].name} is compared."
            return replace(last, report=last.report._noting(note))
        partings = [self._parting(*pair, is_cut_short) for pair in zip(r, python, strict=False)]
        parting = min(reversed(partings), key=_rank)
        if not parting.report and parting is not partings[-1]:
            number = partings.index(parting) + 1
            note = f"That is value {number} of the {len(partings)} that {parting.r.name} is given."
            return replace(parting, note=note)
        return parting

    def last_before(self, r: Assignment, python: Assignment) -> Pair | None:
        """The values that this variable had when these were assigned."""
        ours = [each for each in self.r if each.turn < r.turn]
        theirs = [each for each in self.python if each.turn < python.turn]
        return (ours[-1], theirs[-1]) if ours and theirs else None

    def parting_before(self, r: Assignment, python: Assignment) -> Parting | None:
        """Where this variable parted, if that was before `r` and `python` were assigned."""
        if (pair := self.last_before(r, python)) is None:
            return None
        ours, theirs = (
            _lives(history[: history.index(last) + 1])[-1]
            for history, last in zip((self.r, self.python), pair, strict=True)
        )
        parting = self._parting(ours, theirs, is_cut_short=False)
        return None if parting.report else parting

    def _parting(self, r: History, python: History, is_cut_short: bool) -> Parting:
        last = Parting(r[-1], python[-1], self.compare(r[-1], python[-1]))
        if last.report:
            return last
        latest_first = sorted(product(range(len(r)), range(len(python))), key=sum, reverse=True)
        same = (pair for pair in latest_first[1:] if self.compare(r[pair[0]], python[pair[1]]))
        i, j = next(same, (-1, -1))
        left = len(r) - 1 - i, len(python) - 1 - j
        if is_cut_short and 0 in left:
            return Parting(r[i], python[j], self.compare(r[i], python[j]))
        if left[0] == left[1] or is_cut_short:
            return Parting(r[i + 1], python[j + 1], self.compare(r[i + 1], python[j + 1]))
        if i < 0:
            return last
        lines = f"line {r[i].line} in R and line {python[j].line} in Python"
        return replace(last, note=f"It was still the same after {lines}.")


def _rank(parting: Parting) -> tuple[int, int]:
    """Sorts differences first, from the earliest; then what needed the tolerance; then the rest."""
    return (0, parting.r.turn) if not parting.report else (1 + parting.report.identical, 0)


def _lives(history: History) -> list[History]:
    """Split the values of a name into its lives: one starts with a value not made from the last.

    So `x <- na.omit(x)` goes on with a life, and `x <- read.csv(f)` starts one.
    """
    lives: list[History] = []
    for assignment in history:
        if assignment.is_fresh or not lives:
            lives.append([])
        lives[-1].append(assignment)
    real = [each for each in lives[:-1] if not (each[-1].is_counter or _is_empty(each[-1].value))]
    return [*real, lives[-1]]


def _is_empty(value: Any) -> bool:
    """Whether it is empty, as a variable is before a loop fills it."""
    return (
        value is None
        or (isinstance(value, list | dict) and not value)
        or (isinstance(value, np.ndarray) and not value.size)
    )


def _from_one(positions: Any) -> Any:
    grid = as_grid(positions)
    if grid is None or len(grid.shape) > 1 or (cells := grid.cells(0)).kind != "numbers":
        return None
    return cells.values[:, 0] + 1
