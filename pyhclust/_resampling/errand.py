"""A batch of replicates as a worker runs it, wherever that is."""

import os
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple

from pyhclust._resampling.job import Job
from pyhclust._runtime import settings
from pyhclust._tables.random.generator import OutOfTurn, lent
from pyhclust._tables.random.stream import Stream

_THIS_IMPORT = uuid.uuid4()


class Receipt(NamedTuple):
    """What a worker sends back. `end` is where it left the stream, or None if it gave up."""

    batch: range
    start: Stream
    end: Stream | None = None
    result: Any = None
    seconds: float = 0.0
    warned: tuple[Warning, ...] = ()
    error: str | None = None


class Errand(NamedTuple):
    """A batch with all that it needs.

    `run` takes no argument, since Dask would move one to a single worker, and lose it with that
    worker.
    """

    job: Job[Any]
    batch: range
    start: Stream
    options: dict[str, Any]
    caller: object

    def run(self) -> Receipt:
        stream, began = self.start.copy(), time.perf_counter()
        # In the caller's own process, warnings meet its filters unaided.
        catching: Any = nullcontext([]) if self.caller == this_process() else _catcher.catching()
        try:
            with settings.only(self.options), lent(stream), catching as warned:
                result = self.job.run(self.batch)
        except (OutOfTurn, MemoryError):  # The caller has all streams, and the whole budget.
            return Receipt(self.batch, self.start)
        except Exception as error:
            return Receipt(self.batch, self.start, error=repr(error))
        seconds = time.perf_counter() - began
        return Receipt(self.batch, self.start, stream, result, seconds, tuple(warned))


def this_process() -> object:
    """A mark of this process. Its number alone could be that of one on another machine."""
    return _THIS_IMPORT, os.getpid()


class _Catcher:
    """`warnings.catch_warnings` is not safe for threads, so those of a worker share one."""

    def __init__(self) -> None:
        self._lock, self._users, self._stack = threading.Lock(), 0, ExitStack()
        self._caught: ContextVar[list[Warning]] = ContextVar("pyhclust warnings")

    @contextmanager
    def catching(self) -> Iterator[list[Warning]]:
        caught: list[Warning] = []
        token = self._caught.set(caught)
        with self._lock:
            if not self._users:
                self._stack.enter_context(warnings.catch_warnings(action="always"))
                self._show, warnings.showwarning = warnings.showwarning, self._keep
            self._users += 1
        try:
            yield caught
        finally:
            self._caught.reset(token)
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stack.close()

    def _keep(self, message: Any, *details: Any, **more: Any) -> None:
        if (caught := self._caught.get(None)) is None:
            self._show(message, *details, **more)
        else:
            caught.append(message)


_catcher = _Catcher()
