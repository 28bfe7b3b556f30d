"""Run R code, through rpy2.

R lives in a child process. So it is out of reach of the caller's converters, R workspace and
loaded libraries; it leaves the caller's signals, locale and environment alone; and it can be
interrupted.
"""

import functools
import importlib.util
import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyhclust.validation._values import Node, from_node, to_node

_HOW_TO_INSTALL = (
    "Install R (https://www.r-project.org) and then run: pip install rpy2. Or get both at once: "
    "conda install -c conda-forge r-base rpy2"
)


class RError(RuntimeError):
    """R code stopped. The message is R's own."""


class RSession:
    """A fresh R. `r(code, **values)` evaluates the code with the values as its variables.

    Arrays become vectors and matrices, a data frame becomes a numeric matrix with its labels, a
    dict becomes a list, and `Dist` and `Hclust` become `dist` and `hclust`. From R, numbers come
    as an array (NA is NaN), text as a list (NA is None), and a list as a dict or list.

    `r.version` is R's version, and `r.warnings` has the warnings of the last call. Where R stops,
    the call raises `RError`. Without R or rpy2, `ImportError` says what to install.

    >>> r = RSession()
    >>> r("cutree(hclust(dist(x)), k)", x=[0, 2, 10, 15], k=3).tolist()
    [1, 1, 2, 3]
    """

    def __init__(self) -> None:
        if importlib.util.find_spec("rpy2") is None:
            raise ImportError(f"running R needs rpy2, which is not installed. {_HOW_TO_INSTALL}")
        self._lock = threading.Lock()
        self._worker: _Worker | None = None
        self.warnings: list[str] = []
        try:
            self.version: str = self("as.character(getRversion())")[0]
        except ChildProcessError as error:
            raise ImportError(
                f"rpy2 could not start R ({error}).\nNo R yet? {_HOW_TO_INSTALL}\n"
                "If R is installed, put it on PATH or set R_HOME. With R 4.2 or older, also run: "
                'pip install "rpy2==3.5.17"'
            ) from None

    def __call__(self, code: str, /, **values: Any) -> Any:
        outcome = from_node(self.outcome(code, values))
        self.warnings = outcome["warnings"]
        return value_of(outcome)

    def outcome(self, code: str, values: dict[str, Any]) -> Node:
        """An R list of `warnings` and either `value` or `error`."""
        with self._lock:
            if self._worker is None or not self._worker.is_usable():
                self._worker = _Worker()
            return self._worker.ask((str(Path.cwd()), to_node(code), to_node(values)))


@functools.cache
def shared_session() -> RSession:
    """One R for all the checks of this process, since each takes a second to start."""
    return RSession()


def value_of(outcome: dict[str, Any]) -> Any:
    if "error" in outcome:
        raise RError(outcome["error"][0])
    return outcome["value"]


class _Worker:
    def __init__(self) -> None:
        self._owner = os.getpid()
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("_worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        weakref.finalize(self, _close, self._process, self._owner)

    def is_usable(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def ask(self, request: tuple[str, Node, Node]) -> Node:
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            pickle.dump(request, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            answer: Node | str = pickle.load(process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            raise ChildProcessError(f"R ended with status {process.wait()}") from None
        except BaseException:  # Ctrl-C. The next call starts another R.
            process.kill()
            process.wait()
            raise
        if isinstance(answer, str):
            raise ChildProcessError(answer)
        return answer


def _close(process: "subprocess.Popen[bytes]", owner: int) -> None:
    """Closing its input lets R remove its temporary files. A fork may hold that pipe open."""
    if owner != os.getpid():
        return
    with suppress(OSError, ValueError, subprocess.TimeoutExpired):
        process.communicate(timeout=2)
    process.kill()
