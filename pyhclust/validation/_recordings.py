"""R's answers to one test, kept in a file and replayed with no R."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pyhclust._io.atomic import atomic_write
from pyhclust.validation._session import shared_session, value_of
from pyhclust.validation._values import DTYPES, Node, from_node, to_node

FORMAT = 1


class RecordingError(AssertionError):
    """A recording cannot answer a call."""


class RecordedR:
    """Called like an `RSession`. It asks R and saves the answer, or else replays the saved one.

    The code is text, or the `Path` of a script. A `Path` among the values reaches R as text, and
    stands for the content of its file. `version` is that of the R which answered the last call.
    """

    def __init__(self, path: Path, record: bool, how_to_renew: str) -> None:
        self._path, self._record, self._how_to_renew = path, record, how_to_renew
        self._calls: list[dict[str, Any]] = []
        self.version: str | None = None
        self.warnings: list[str] = []

    def __call__(self, code: str | os.PathLike[str], /, **values: Any) -> Any:
        __tracebackhide__ = True
        text = code if isinstance(code, str) else Path(code).read_text("utf-8-sig")
        question = {
            "code_sha256": _fingerprint(text),
            "input_sha256": {name: _fingerprint(value) for name, value in values.items()},
        }
        answer = self._ask(text, values, question) if self._record else self._replay(question)
        outcome = from_node(answer)
        self.warnings = outcome["warnings"]
        return value_of(outcome)

    def _ask(self, code: str, values: dict[str, Any], question: dict[str, Any]) -> Node:
        r = shared_session()
        self.version, answer = r.version, r.outcome(code, values)
        self._calls.append({"r_version": r.version, **question, "answer": _stored(answer)})
        self._path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, "calls": self._calls}, indent=1, allow_nan=False)
        with atomic_write(self._path) as file:
            file.write(f"{text}\n".encode())
        return answer

    def _replay(self, question: dict[str, Any]) -> Node:
        """Calls are matched in order, since one may depend on the last, as after `set.seed`."""
        __tracebackhide__ = True
        number = len(self._calls) + 1
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] != FORMAT:
                problem = f"has format {stored['format']}, which needs a newer pyhclust"
            elif number > len(stored["calls"]):
                problem = f"is stale: it has no answer to call {number}"
            elif changes := _changes(call := stored["calls"][number - 1], question):
                problem = f"is stale: in call {number}, {' and '.join(changes)} changed"
            else:
                self._calls.append(call)
                self.version = call["r_version"]
                return _restored(call["answer"])
        except FileNotFoundError:
            problem = "is missing"
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            problem = f"is damaged ({type(error).__name__}: {error})"
        raise RecordingError(f"The recording {self._path} {problem}. {self._how_to_renew}")


def _changes(call: dict[str, Any], question: dict[str, Any]) -> list[str]:
    before, now = call["input_sha256"], question["input_sha256"]
    inputs = [f"the input {name}" for name in before | now if before.get(name) != now.get(name)]
    return ["the R code"] * (call["code_sha256"] != question["code_sha256"]) + inputs


def _fingerprint(value: Any) -> str:
    """A hash of the value as R receives it, the same on every platform."""
    digest = hashlib.sha256()
    waiting = [to_node(_with_contents(value))]
    while waiting:
        kind, data, attributes = waiting.pop()
        if kind in DTYPES:
            numbers = np.frombuffer(data, DTYPES[kind]).astype("<f8")
            numbers[np.isnan(numbers)] = np.nan  # NaN's own bits depend on how it arose.
            data = hashlib.sha256(numbers.data).hexdigest()
        elif kind == "list":
            waiting += data
            data = len(data)
        digest.update(json.dumps([kind, data, list(attributes)]).encode())
        waiting += attributes.values()
    return digest.hexdigest()


def _with_contents(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        with Path(value).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if isinstance(value, Mapping):
        return {name: _with_contents(each) for name, each in value.items()}
    return value


def _stored(node: Node) -> dict[str, Any]:
    """Numbers are joined into one line of text, each with the fewest digits that give its bits."""
    kind, data, attributes = node
    if kind in DTYPES:
        data = " ".join(map(repr, np.frombuffer(data, DTYPES[kind]).tolist()))
    elif kind == "list":
        data = [_stored(item) for item in data]
    return {"type": kind, "data": data} | {name: _stored(each) for name, each in attributes.items()}


def _restored(stored: dict[str, Any]) -> Node:
    kind, data = stored["type"], stored["data"]
    if kind in DTYPES:
        data = np.array([float(number) for number in data.split()]).astype(DTYPES[kind]).data
    elif kind == "list":
        data = [_restored(item) for item in data]
    return kind, data, {name: _restored(stored[name]) for name in stored.keys() & {"dim", "names"}}
