"""Note each value that the variables of a running Python script take."""

import sys
from contextlib import suppress
from dataclasses import replace
from io import IOBase
from types import FrameType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from pyhclust.validation._comparing.records import is_picture
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._report import Rules
from pyhclust.validation._scripts.run import ROUNDS, Assignment
from pyhclust.validation._scripts.statements import Statement

_MUTABLE = (np.ndarray, pd.Series, pd.DataFrame, pd.Categorical, set)


class Watcher:
    """Collects the assignments of a running script, which calls `reach` before each statement."""

    def __init__(self, statements: list[Statement], namespace: dict[str, Any]) -> None:
        self.assignments: list[Assignment] = []
        self._statements, self._namespace = statements, namespace
        self._rounds = [0] * len(statements)
        self._main_frame: FrameType | None = None
        self._run: dict[int, None] = {}  # Since changes were last noted, with the latest last.
        self._latest: dict[str, tuple[Any, int]] = {}  # Each variable's object, and its turn.

    def reach(self, number: int) -> None:
        statement = self._statements[number]
        if not statement.in_loop:
            self._note_changes()
        elif statement.fresh and not statement.is_loop and self._rounds[number] <= ROUNDS:
            if self._rounds[number]:  # What the last round left is about to be replaced.
                self._note_changes(only=statement.fresh)
            self._rounds[number] += 1
        if (frame := sys._getframe(1)).f_code.co_name != "<module>":
            self._main_frame = frame
        self._run.pop(number, None)
        self._run[number] = None

    def finish(self) -> None:
        """Note the last values, even if they were changed in a way that no statement shows."""
        self._note_changes()
        for name, value in self._variables().items():
            if name in self._latest:
                turn = self._latest[name][1]
                self.assignments[turn] = replace(self.assignments[turn], value=value)

    def _variables(self) -> dict[str, Any]:
        frame = self._main_frame
        variables = self._namespace | ({} if frame is None else dict(frame.f_locals))
        return {name: x for name, x in variables.items() if name[0] != "_" and _is_data(x)}

    def _note_changes(self, only: frozenset[str] | None = None) -> None:
        run = [self._statements[number] for number in self._run]
        variables = self._variables() if run else {}
        if only is None:
            self._run.clear()
        else:
            variables = {name: value for name, value in variables.items() if name in only}
        touched = {id(variables[name]) for each in run for name in each.names & variables.keys()}
        changed = [
            (_makers(name, run), name)
            for name, value in variables.items()
            if self._has_changed(name, value, id(value) in touched)
        ]
        for makers, name in sorted(changed, key=lambda each: each[0][-1]):
            last, turn = run[makers[-1]], len(self.assignments)
            self._latest[name] = variables[name], turn
            self.assignments.append(
                Assignment(
                    name,
                    _snapshot(variables[name]),
                    last.line,
                    turn,
                    is_fresh=any(name in run[at].fresh for at in makers),
                    is_counter=last.is_loop and name in last.targets,
                    uses=last.names,
                )
            )

    def _has_changed(self, name: str, value: Any, is_touched: bool) -> bool:
        if name not in self._latest:
            return True
        before, turn = self._latest[name]
        kept = self.assignments[turn].value
        if value is kept or (value is before and not is_touched):
            return False
        with suppress(Exception):  # The script's own classes may raise anything.
            report = compare_values(kept, value, Rules(explains=False))
            if type(value) is type(before) and report.identical and not report.notes:
                self._latest[name] = value, turn
                return False
        return True


def _is_data(value: Any) -> bool:
    is_axes = isinstance(value, np.ndarray) and value.size and is_picture(value.flat[0])
    is_tool = callable(value) or isinstance(value, ModuleType | IOBase)
    return not (is_tool or is_picture(value) or is_axes or type(value).__module__ == "__future__")


def _makers(name: str, run: list[Statement]) -> list[int]:
    """Which of the statements may have changed a variable."""
    assign = [at for at, statement in enumerate(run) if name in statement.targets]
    mention = [at for at, statement in enumerate(run) if name in statement.names]
    return assign or mention or [len(run) - 1]


def _snapshot(value: Any) -> Any:
    try:
        return _copied(value)
    except RecursionError:
        return value


def _copied(value: Any) -> Any:
    """A copy of what can change. `deepcopy` would copy distances too, and may fail."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_copied(each) for each in value]
    return value.copy() if isinstance(value, _MUTABLE) else value
