"""The result of comparing two scripts."""

from dataclasses import dataclass
from typing import NamedTuple

from pyhclust.validation._report import Comparison
from pyhclust.validation._scripts.run import ScriptRun
from pyhclust.validation._scripts.steps import Parting


class Step(NamedTuple):
    """One variable, by its name in R, with the line of each script that gave it this value."""

    name: str
    r_line: int
    python_line: int
    report: Comparison


@dataclass(frozen=True, eq=False, repr=False)
class ScriptComparison:
    """The result of `compare_scripts`. It prints its explanation, and is true if all steps agree.

    | Attribute | Meaning |
    | --- | --- |
    | `steps` | For each variable, in R's order: `name`, `r_line`, `python_line` and `report` |
    | `first` | The first step that differs, or `None` |
    | `identical` | No step differs, even within a tolerance. |
    | `only_in_r`, `only_in_python` | The variables that one script lacks |
    | `not_compared` | The reason for each pair that was left out |
    | `explanation` | The text that it prints |
    """

    steps: tuple[Step, ...]
    only_in_r: tuple[str, ...]
    only_in_python: tuple[str, ...]
    not_compared: dict[str, str]
    explanation: str = ""

    @property
    def first(self) -> Step | None:
        return next((step for step in self.steps if not step.report), None)

    @property
    def identical(self) -> bool:
        return all(step.report.identical for step in self.steps)

    def __bool__(self) -> bool:
        return self.first is None

    def __repr__(self) -> str:
        return self.explanation


class ScriptError(RuntimeError):
    """The error for a script that stopped, or for two with no variable in common.

    `problem` says which, and `so_far` is the report on the variables that there were.
    """

    def __init__(self, problem: str, so_far: str = "") -> None:
        super().__init__(f"{problem}\n\n{so_far}".strip())
        self.problem, self.so_far = problem, so_far


def explained(
    result: ScriptComparison, first: Parting | None, r: ScriptRun, python: ScriptRun
) -> str:
    paragraphs = [_table(result.steps)]
    if first is not None:
        paragraphs.append(_first_difference(first, r, python))
    reasons = [f"{name} ({reason})" for name, reason in result.not_compared.items()]
    lists = {
        f"Only in {r.path}": result.only_in_r,
        f"Only in {python.path}": result.only_in_python,
        "Not compared": reasons,
    }
    paragraphs.append([f"{title}: {', '.join(names)}" for title, names in lists.items() if names])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _table(steps: tuple[Step, ...]) -> list[str]:
    """A line for each step. A note is shown once, since most hold for every later step too."""
    width = max((len(step.name) for step in steps), default=0)
    lines, shown = [], set[str]()
    for name, _, _, report in steps:
        verdict = "identical" if report.identical else "close" if report else "differs"
        details = [] if report.identical else [report.lines[0]]
        if report:
            details += [note for note in report.notes if note not in shown]
            shown.update(report.notes)
        lines.append(f"{name:{width}}  {verdict:9}  {' '.join(details)}".rstrip())
    return lines


def _first_difference(first: Parting, r: ScriptRun, python: ScriptRun) -> list[str]:
    sides = (r, first.r.line), (python, first.python.line)
    places = {f"{run.path}, line {line}:": run.code_at(line) for run, line in sides}
    width = max(map(len, places))
    lines = [
        f"The first difference is in {first.r.name}:",
        *(f"  {place:{width}} {code}" for place, code in places.items()),
        first.report.explanation,
    ]
    if first.report.kind == "type":
        lines.append("If the two are not meant to be the same, rename one, or ignore the name.")
    return [*lines, first.note] if first.note else lines
