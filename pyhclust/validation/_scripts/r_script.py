"""Run an R script, or replay its run, and collect the values of its variables."""

import functools
import hashlib
import sys
from collections.abc import Callable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from pyhclust.validation._outcome import Code
from pyhclust.validation._recordings import RecordedR
from pyhclust.validation._scripts.run import ROUNDS, Assignment, ScriptRun, Stop
from pyhclust.validation._session import RSession

# Of the answer of trace.R, which recordings hold. A later one must go on reading this.
_LAYOUT = 1


@functools.cache
def live_r() -> RSession:
    """One R for all scripts, since starting it takes a second and resetting it does not."""
    return RSession()


def run_r(
    path: Path, arguments: Sequence[str], r: RSession | RecordedR, is_whole: Callable[[str], bool]
) -> ScriptRun:
    """Run or replay the script. `is_whole` tells the variables that must get no digest."""
    __tracebackhide__ = True
    script = Code.of(path)
    request = {"path": str(path), "lines": script.lines(), "arguments": [*arguments] or None}
    tracer = resources.files(__package__).joinpath("trace.R").read_text("utf-8")
    start_afresh = r.reset if isinstance(r, RSession) else r.close
    start_afresh()
    try:
        answer = r.answer(
            tracer,
            {".request": request | {"rounds": ROUNDS}},
            asked_as=(script.text, {"arguments": request["arguments"]}),
            whole=lambda place: is_whole(place.removeprefix("$values$").partition("[[")[0]),
        )
        sys.stderr.writelines(f"Warning in {path}: {warning}\n" for warning in r.warnings)
    finally:
        start_afresh()
    if isinstance(r, RecordedR):
        _check_recording(answer, r)
    return ScriptRun(path, "\n".join(script.lines()), _assignments(answer), _stop(answer["error"]))


def _check_recording(answer: dict[str, Any], r: RecordedR) -> None:
    __tracebackhide__ = True
    if answer["layout"][0] != _LAYOUT:
        raise r.stale("a newer pyhclust made it")
    for name, expected in zip(answer["files"]["path"], answer["files"]["md5"], strict=True):
        try:
            with Path(name).open("rb") as file:
                digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        except FileNotFoundError:
            raise r.stale(f"{name}, which the R script read, is missing") from None
        if digest.hexdigest() != expected:
            raise r.stale(f"{name}, which the R script read, changed")


def _assignments(answer: dict[str, Any]) -> list[Assignment]:
    notes = answer["assignments"]
    if notes["name"] is None:
        return []
    values = {name: iter(taken) for name, taken in answer["values"].items()}
    columns = (notes[field].tolist() for field in ("name", "line", "fresh", "counter", "positions"))
    return [
        Assignment(name, next(values[name]), line, turn, *flags)
        for turn, (name, line, *flags) in enumerate(zip(*columns, strict=True))
    ]


def _stop(error: dict[str, Any] | None) -> Stop | None:
    if error is None:
        return None
    return Stop(error["message"][0], None if error["line"] is None else int(error["line"][0]))
