"""Run R code, through rpy2.

R lives in a child process. So it is out of reach of the caller's converters, R workspace and
loaded libraries; it leaves the caller's signals, locale and environment alone; and it can be
interrupted. Values cross in an RDS file, so they are those of `write_rds` and `read_rds`.
"""

import functools
import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pyhclust._io.r_objects.from_r import Converter
from pyhclust._io.r_objects.nodes import Node
from pyhclust._io.r_objects.unparser import unparse
from pyhclust._io.rds import node_of, read_node
from pyhclust.validation import _worker
from pyhclust.validation._outcome import Code, Outcome
from pyhclust.validation._outcome import RError as RError
from pyhclust.validation._which_r import PROBE, arithmetic_of, following

_HOW_TO_INSTALL = (
    "Install R (https://www.r-project.org) and then run: pip install rpy2. Or get both at once: "
    "conda install -c conda-forge r-base rpy2"
)
_ABOUT = Code(f"list(c(format(getRversion()), R.version$platform), {{{PROBE}}})", None)


class RSession:
    """A fresh R. `r(code, **values)` runs the code as `Rscript` would, and gives its last value.

    The code is text, or the `Path` of a script. The values become its variables, as `write_rds`
    would save them, and the result is what `read_rds` would read. Variables, packages and the seed
    last until `reset`.

    `r.version` and `r.platform` are what R says of itself, and `r.arithmetic` is the `r_platform`
    that gives its bits, or `None`. `r.packages` has the version of each package that is loaded, and
    `r.warnings` the warnings of the last call. Where R stops, the call raises `RError`. Without R
    or rpy2, `ImportError` says what to install.

    >>> r = RSession()
    >>> r("cutree(hclust(dist(x)), k)", x=[0, 2, 10, 15], k=3).tolist()
    [1, 1, 2, 3]
    """

    _is_for_checks = False

    def __init__(self) -> None:
        if importlib.util.find_spec("rpy2") is None:
            raise ImportError(f"running R needs rpy2, which is not installed. {_HOW_TO_INSTALL}")
        self._lock = threading.Lock()
        self._process: _Process | None = None
        self.warnings: list[str] = []
        self.packages: dict[str, str] = {}
        try:
            (version, platform), probed = self._run(_ABOUT, {}, True).result(_ABOUT, Converter())
        except ChildProcessError as error:
            raise ImportError(
                f"rpy2 could not start R ({error}).\nNo R yet? {_HOW_TO_INSTALL}\n"
                "If R is installed, put it on PATH or set R_HOME. With R 4.2 or older, also run: "
                'pip install "rpy2==3.5.17"'
            ) from None
        self.version: str = version
        self.platform: str = platform
        self.arithmetic = arithmetic_of(probed)

    def __call__(self, code: str | os.PathLike[str], /, **values: Any) -> Any:
        __tracebackhide__ = True
        source = Code.of(code)
        with following(self):  # A Dist keeps the R that it was made for.
            return self.outcome(source, values).result(source, Converter())

    def answer(self, code: str, values: Mapping[str, Any], **_how_to_record: Any) -> Any:
        """As `RecordedR.answer`, so that our own code can take either."""
        source = Code.of(code)
        with following(self):
            return self.outcome(source, values).result(source, Converter(marks_left_out=True))

    def outcome(self, code: Code, values: Mapping[str, Any]) -> Outcome:
        """What a call gives, before it becomes a Python value or an exception."""
        return self._run(code, values, self._is_for_checks)

    def _run(self, code: Code, values: Mapping[str, Any], is_check: bool) -> Outcome:
        request = {
            "lines": code.lines(),
            "script": code.script,
            "values": {name: variable(name, value) for name, value in values.items()},
            "is_check": is_check,
        }
        with self._lock:
            if self._process is None or not self._process.is_usable():
                self._process = _Process()
            answer = self._process.ask(node_of(request))
            outcome = Outcome.of(answer)
            self.warnings, self.packages = outcome.warnings, outcome.packages
        return outcome

    def reset(self) -> None:
        """Go on in a fresh R, with none of the variables, packages, options or seed so far."""
        with self._lock:
            if self._process is not None and not self._process.renew():
                self._process = None
            self.warnings, self.packages = [], {}


class _CheckingSession(RSession):
    """An R in which each call has its own variables, and `stats` and `base` are never masked."""

    _is_for_checks = True


@functools.cache
def shared_session() -> RSession:
    """One R for our own checks, in which no profile can mask `dist`. Not for users' code."""
    return _CheckingSession()


def variable(name: str, value: Any) -> Node:
    try:
        return node_of(value)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name} cannot be given to R: {error}") from error


class _Process:
    """The process of `_worker.py`."""

    def __init__(self) -> None:
        self._owner, self._is_fresh = os.getpid(), True
        self._folder = Path(tempfile.mkdtemp(prefix="pyhclust-"))
        self._popen = subprocess.Popen(
            [sys.executable, "-P", _worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._close = weakref.finalize(self, _close, self._popen, self._folder, self._owner)
        self._exchange(b"")

    def is_usable(self) -> bool:
        return self._owner == os.getpid() and self._popen.poll() is None

    def ask(self, request: Node) -> Node:
        path = self._folder / "message.rds"
        try:
            with path.open("wb") as file:
                file.writelines(unparse(request))
            self._is_fresh = False
            self._exchange(pickle.dumps((str(Path.cwd()), str(path))))
            return read_node(path)
        finally:
            path.unlink(missing_ok=True)

    def renew(self) -> bool:
        """Make this process hold a fresh R, and say whether that worked. If not, it is ended."""
        if not self.is_usable() or not (self._is_fresh or _worker.FORKS):
            self._close()
            return False
        if not self._is_fresh:
            self._exchange(pickle.dumps(None))
            self._is_fresh = True
        return True

    def _exchange(self, request: bytes) -> None:
        popen = self._popen
        assert popen.stdin is not None
        assert popen.stdout is not None
        try:
            popen.stdin.write(request)
            popen.stdin.flush()
            problem: str | None = pickle.load(popen.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            raise ChildProcessError(f"R ended with status {popen.wait()}") from None
        except BaseException:  # Ctrl-C. The next call starts another R.
            _kill(popen)
            raise
        if problem is not None:
            raise ChildProcessError(problem)


def _close(popen: "subprocess.Popen[bytes]", folder: Path, owner: int) -> None:
    """End the process: first by closing its input, which lets R remove its temporary files.

    The wait is short, since a fork of the caller may hold that pipe open.
    """
    if owner != os.getpid():
        return
    with suppress(OSError, ValueError, subprocess.TimeoutExpired):
        popen.communicate(timeout=2)
    _kill(popen)
    shutil.rmtree(folder, ignore_errors=True)


def _kill(popen: "subprocess.Popen[bytes]") -> None:
    if popen.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for fork in psutil.Process(popen.pid).children():
                fork.kill()
        popen.kill()
        popen.wait()
