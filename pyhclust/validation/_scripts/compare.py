"""Compare a whole R script with its Python port."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from pyhclust._arithmetic.target import parse_r_version
from pyhclust._runtime.settings import setting
from pyhclust.validation._compare import checked_tolerance
from pyhclust.validation._comparing.spelling import in_python
from pyhclust.validation._recordings import RecordedR
from pyhclust.validation._scripts.pairs import EVERY_VARIABLE, compare_runs, tolerance_of
from pyhclust.validation._scripts.python_script import run_python
from pyhclust.validation._scripts.r_script import live_r, run_r
from pyhclust.validation._scripts.report import ScriptComparison, ScriptError
from pyhclust.validation._scripts.run import ScriptRun
from pyhclust.validation._which_r import KnownR, doubt_about, following

File: TypeAlias = str | os.PathLike[str]

_NO_FILE = re.compile("cannot open|does not exist|FileNotFoundError")


def compare_scripts(
    a: File,
    b: File,
    recorded_r: RecordedR | None = None,
    *,
    folder: File = ".",
    args: Sequence[File] = (),
    tolerance: float | Mapping[str, float] = 0,
    ignore: Collection[str] = (),
) -> ScriptComparison:
    """Run an R script and its Python port, and compare their variables by name.

    The result is a `ScriptComparison`. `ScriptError` says that a script stopped, or that no
    variable could be compared. pyhclust follows the R that answered, unless `options` has chosen
    another.

    | Argument | Meaning |
    | --- | --- |
    | `a`, `b` | The `.R` and the `.py` file, in either order |
    | `recorded_r` | pytest's fixture, to replay R's side. Without it, R runs. |
    | `folder` | Where both scripts run, and where `a` and `b` start from |
    | `args` | The scripts' command-line arguments |
    | `tolerance` | A relative one for all variables, or a dict of those that need one |
    | `ignore` | Variables that are not compared |

    >>> report = compare_scripts("analysis.R", "first_attempt.py", folder="examples/regression")
    >>> report.first.name, report.first.report.cause
    ('scaled', 'n for n - 1')
    """
    __tracebackhide__ = True
    r_path, python_path = _r_and_python(Path(a), Path(b))
    given = tolerance if isinstance(tolerance, Mapping) else {EVERY_VARIABLE: tolerance}
    tolerances = {in_python(name): checked_tolerance(each) for name, each in given.items()}
    ignored = {in_python(name) for name in ([ignore] if isinstance(ignore, str) else ignore)}
    arguments = [args] if isinstance(args, str) else [str(each) for each in args]

    with chdir(folder):
        for path in (r_path, python_path):
            path.open("rb").close()  # Before the other script has run, which may take long.
        r = live_r() if recorded_r is None else recorded_r
        r_run = run_r(r_path, arguments, r, lambda name: tolerance_of(name, tolerances) > 0)
        with following(r):
            followed = doubt_about(r) or _followed(r)
            python_run = run_python(python_path, arguments)
            result = compare_runs(r_run, python_run, tolerances, ignored)

    result = replace(result, explanation=f"{result.explanation}\n\n{followed}".lstrip())
    if problem := _problem(result, r_run, python_run, {*tolerances, *ignored} - {EVERY_VARIABLE}):
        raise ScriptError(problem, result.explanation)
    return result


def assert_scripts_identical(
    a: File,
    b: File,
    recorded_r: RecordedR | None = None,
    *,
    folder: File = ".",
    args: Sequence[File] = (),
    tolerance: float | Mapping[str, float] = 0,
    ignore: Collection[str] = (),
) -> None:
    """Raise `AssertionError`, with the report of `compare_scripts`, unless all variables agree.

    The arguments are those of `compare_scripts`.

    >>> assert_scripts_identical("analysis.R", "analysis.py", folder="examples/regression")
    """
    __tracebackhide__ = True
    report = compare_scripts(
        a, b, recorded_r, folder=folder, args=args, tolerance=tolerance, ignore=ignore
    )
    if not report:
        raise AssertionError(f"The scripts differ.\n{report}")


def _r_and_python(a: Path, b: Path) -> tuple[Path, Path]:
    by_suffix = {path.suffix.lower(): path for path in (a, b)}
    if by_suffix.keys() != {".r", ".py"}:
        raise ValueError(f"one script must end in .R and the other in .py, but got {a} and {b}")
    return by_suffix[".r"], by_suffix[".py"]


def _followed(r: KnownR) -> str:
    version, platform = setting("r_version"), setting("r_platform")
    answered = f"R {r.version} on {r.arithmetic or r.platform}"
    if (version, platform) == (parse_r_version(r.version), r.arithmetic):
        return f"pyhclust followed the R that answered: {answered}."
    return f"pyhclust followed R {version[0]}.{version[1]} on {platform}, but {answered} answered."


def _problem(result: ScriptComparison, r: ScriptRun, python: ScriptRun, named: set[str]) -> str:
    if stops := [_stopped(run) for run in (r, python) if run.stop is not None]:
        return "\n".join(stops)
    if not result.steps:
        return (
            "no variable could be compared. Give the same names to values at the top level of both "
            "scripts, or in a function called main"
        )
    known = {in_python(each.name) for run in (r, python) for each in run.assignments}
    if unknown := sorted(named - known):
        return f"neither script has a variable called {' or '.join(unknown)}"
    return ""


def _stopped(run: ScriptRun) -> str:
    assert run.stop is not None
    message, line = run.stop
    text = f"{run.path} stopped{'' if line is None else f' at line {line}'}: {message}"
    if run.path.parent != Path() and _NO_FILE.search(message):
        text += (
            f"\nRelative paths start from the folder that the scripts run in. To run them in their "
            f"own, give it as the folder (-C {run.path.parent}), and then their names alone."
        )
    return text
