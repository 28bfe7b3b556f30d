"""R's answers to one test, kept in a file and replayed with no R."""

import functools
import hashlib
import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from pyhclust._io.atomic import atomic_write
from pyhclust._io.r_objects.from_r import Converter
from pyhclust.validation import _format_1, _format_2
from pyhclust.validation._abridge import abridged
from pyhclust.validation._outcome import Code, Outcome, RError
from pyhclust.validation._session import RSession, variable
from pyhclust.validation._which_r import doubt_about, following

FORMAT = 2

# Starting R takes a second, and resetting it milliseconds.
_idle_sessions: list[RSession] = []


class RecordingError(AssertionError):
    """A recording cannot answer a call."""


class RecordedR:
    """Called like an `RSession`. It asks a fresh R and saves the answer, or replays the saved one.

    A `Path` among the values reaches R as text, and stands for the content of its file. `version`,
    `platform`, `arithmetic` and `packages` are those of the R which answered the last call.

    A large value comes as a `Digest`, unless `keep_whole` was set when it was recorded.
    """

    def __init__(self, path: Path, record: bool, how_to_renew: str) -> None:
        self._path, self.is_recording, self._how_to_renew = path, record, how_to_renew
        self._session: RSession | None = None
        self.keep_whole = False
        self._count = 0
        self._texts: list[str] = []
        self.version: str | None = None
        self.platform: str | None = None
        self.arithmetic: str | None = None
        self.packages: dict[str, str] = {}
        self.warnings: list[str] = []

    def __call__(self, code: str | os.PathLike[str], /, **values: Any) -> Any:
        __tracebackhide__ = True
        source = Code.of(code)
        call = self._call(source, values, (source.text, values), lambda _: self.keep_whole)
        if "answer" in call:
            return self._value_in_format_1(call)
        return self._outcome(call).result(source, Converter())

    def answer(
        self,
        code: str,
        values: Mapping[str, Any],
        *,
        asked_as: tuple[str, Mapping[str, Any]] | None = None,
        whole: bool | Callable[[str], bool] = False,
    ) -> Any:
        """A call that pyhclust itself makes. What has no form in Python is a `LeftOut`.

        `asked_as` is hashed in place of the code and values, so that a release can change those and
        leave recordings valid. `whole` is given a place, such as "$a$b", and says whether to keep
        the value there and not a `Digest`.
        """
        __tracebackhide__ = True
        source, is_whole = Code.of(code), whole if callable(whole) else lambda _: whole
        call = self._call(source, values, asked_as or (code, values), is_whole)
        return self._outcome(call).result(source, Converter(marks_left_out=True))

    @contextmanager
    def following_its_r(self) -> Iterator[None]:
        """For a `with` block: match the R that records, or that made the recording.

        It spans the whole test, since a port may compute before it asks R. Format 1 names no R.
        """
        is_known = self.is_recording
        if self.is_recording:
            r = self._live_r()
            self.version, self.platform, self.arithmetic = r.version, r.platform, r.arithmetic
        else:
            with (
                suppress(RecordingError),
                self._reading(),
            ):  # The first call will raise it.
                if self._stored["format"] == FORMAT:
                    self._describe(self._stored["calls"][0])
                    is_known = True
        if is_known and (doubt := doubt_about(self)):
            warnings.warn(doubt, stacklevel=3)
        with following(self) if is_known else nullcontext():
            yield

    def stale(self, why: str) -> RecordingError:
        return self._refusal(f"is stale: {why}")

    def close(self) -> None:
        """End this test's R, and so close the files that it left open."""
        session, self._session = self._session, None
        if session is not None:
            session.reset()
            _idle_sessions.append(session)

    def _call(
        self,
        code: Code,
        values: Mapping[str, Any],
        asked_as: tuple[str, Mapping[str, Any]],
        is_whole: Callable[[str], bool],
    ) -> dict[str, Any]:
        """Record or replay the next call, and give it in its stored form.

        So a test gets the same value while recording as it will later.
        """
        __tracebackhide__ = True
        if self.is_recording:
            call = self._record(code, values, _question(*asked_as), is_whole)
        else:
            call = self._replay(*asked_as)
        self._count += 1
        with self._reading():
            self._describe(call)
        return call

    def _describe(self, call: dict[str, Any]) -> None:
        self.version, self.platform = call["r_version"], call.get("r_platform")
        self.arithmetic, self.packages = call.get("r_arithmetic"), call.get("packages", {})

    def _live_r(self) -> RSession:
        if self._session is None:
            self._session = _idle_sessions.pop() if _idle_sessions else RSession()
        return self._session

    def _record(
        self,
        code: Code,
        values: Mapping[str, Any],
        question: dict[str, Any],
        is_whole: Callable[[str], bool],
    ) -> dict[str, Any]:
        r = self._live_r()
        outcome = r.outcome(code, values)
        call: dict[str, Any] = {"r_version": r.version, "r_platform": r.platform}
        call |= {"r_arithmetic": r.arithmetic, "packages": r.packages, **question}
        call["warnings"] = outcome.warnings
        if outcome.error is None:
            value = _format_2.stored(abridged(outcome.value, is_whole))
            call |= {"visible": outcome.visible, "value": value}
        else:
            call |= {"error": outcome.error, "line": outcome.line}
        self._texts.append(_format_2.laid_out(call))
        calls = ",\n".join(self._texts)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(self._path) as file:
            file.write(f'{{"format": {FORMAT}, "calls": [\n{calls}\n]}}\n'.encode())
        return call

    @functools.cached_property
    def _stored(self) -> Any:
        return json.loads(self._path.read_bytes())

    def _replay(self, code: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """The next stored call. Order counts, since one may depend on the last, as on a seed."""
        __tracebackhide__ = True
        number = self._count + 1
        with self._reading():
            found = self._stored["format"]
            if found not in (1, FORMAT):
                raise self._refusal(f"has format {found}, which needs a newer pyhclust")
            if number > len(self._stored["calls"]):
                raise self.stale(f"it has no answer to call {number}")
            call: dict[str, Any] = self._stored["calls"][number - 1]
            hashes = dict(call["input_sha256"])
        if found == 1:
            question = _format_1.question(code, _with_contents(values), hashes)
        else:
            question = _question(code, values)
        with self._reading():
            if changes := _changes(call, question):
                raise self.stale(f"in call {number}, {' and '.join(changes)} changed")
        return call

    def _outcome(self, call: dict[str, Any]) -> Outcome:
        __tracebackhide__ = True
        with self._reading():
            self.warnings = list(call["warnings"])
            if "error" in call:
                return Outcome(error=call["error"], line=call["line"])
            return Outcome(_format_2.restored(call["value"]), call["visible"])

    def _value_in_format_1(self, call: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        with self._reading():
            answer = _format_1.restored(call["answer"])
            self.warnings = answer["warnings"]
            if "error" in answer:
                raise RError(answer["error"][0])
            return answer["value"]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        __tracebackhide__ = True
        try:
            yield
        except FileNotFoundError:
            raise self._refusal("is missing") from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            raise self._refusal(f"is damaged ({type(error).__name__}: {error})") from None

    def _refusal(self, problem: str) -> RecordingError:
        return RecordingError(f"The recording {self._path} {problem}. {self._how_to_renew}")


def _question(code: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Hashes of the code and of each value as R receives it, the same on every platform."""
    inputs = {name: variable(name, _with_contents(value)) for name, value in values.items()}
    return {
        "code_sha256": hashlib.sha256(code.encode(errors="surrogateescape")).hexdigest(),
        "input_sha256": {name: _format_2.fingerprint(node) for name, node in inputs.items()},
    }


def _changes(call: dict[str, Any], question: dict[str, Any]) -> list[str]:
    before, now = call["input_sha256"], question["input_sha256"]
    inputs = [f"the input {name}" for name in before | now if before.get(name) != now.get(name)]
    return ["the R code"] * (call["code_sha256"] != question["code_sha256"]) + inputs


def _with_contents(value: Any) -> Any:
    """Each path replaced by the hash of its file. What holds none stays the same object."""
    if isinstance(value, os.PathLike):
        with Path(value).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if isinstance(value, Mapping):
        changed = {name: _with_contents(each) for name, each in value.items()}
        return value if all(changed[name] is value[name] for name in value) else changed
    if isinstance(value, list | tuple):
        return [_with_contents(each) for each in value]
    return value
