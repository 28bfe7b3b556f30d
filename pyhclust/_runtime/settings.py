"""Where `options` keeps its values: for the process, or for one thread's `with` block.

`options(...)` cannot know whether a `with` will follow. So every change starts as one to the
process, and moves to its thread when it is entered. Until that is clear, other threads wait.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

# A change that its caller keeps in a variable, and has not entered after this long, stays.
_SECONDS_TO_DECIDE = 0.5

_of_process: list["Change"] = []
_of_blocks: ContextVar[tuple["Change", ...]] = ContextVar("pyhclust options", default=())
_of_employer: ContextVar[dict[str, Any] | None] = ContextVar("pyhclust employer", default=None)


def setting(name: str, default: Any = None) -> Any:
    """The newest value that this thread's blocks give, or else the newest of the process."""
    for change in reversed(_of_blocks.get()):
        if name in change.values:
            return change.values[name]
    if (values := _of_employer.get()) is not None:
        return values.get(name, default)
    for change in _of_process[::-1]:
        if name in change.values and change.is_for_process():
            return change.values[name]
    return default


def all_settings() -> dict[str, Any]:
    """The value of every setting that has been chosen, as this thread sees it."""
    names = {name for change in (*_of_process, *_of_blocks.get()) for name in change.values}
    return {name: value for name in names if (value := setting(name)) is not None}


@contextmanager
def only(values: dict[str, Any]) -> Iterator[None]:
    """For working on another's behalf: this thread has these settings, and none of its own."""
    blocks, employer = _of_blocks.set(()), _of_employer.set(values)
    try:
        yield
    finally:
        _of_blocks.reset(blocks)
        _of_employer.reset(employer)


@contextmanager
def contained() -> Iterator[None]:
    """For running a whole program: its threads get this one's values, and its changes end here."""
    of_process, blocks = _of_process[:], _of_blocks.get()
    _of_process.extend(blocks)
    try:
        yield
    finally:
        _of_process[:] = of_process
        _of_blocks.set(blocks)


class Change:
    """The values of one call of `options`."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self._thread, self._is_decided = threading.get_ident(), threading.Event()
        _of_process.append(self)
        if blocks := _of_blocks.get():
            _of_blocks.set((*blocks, self))

    def is_for_process(self) -> bool:
        if not self._is_decided.is_set() and self._thread != threading.get_ident():
            self._is_decided.wait(_SECONDS_TO_DECIDE)
            self._is_decided.set()
        return self in _of_process

    def keep(self) -> None:
        """No block can start any more, so the older changes that this one hides are dropped."""
        with suppress(ValueError):  # A block has taken it, or a newer change has dropped it.
            for older in _of_process[: _of_process.index(self)]:
                if older.values.keys() <= self.values.keys():
                    _of_process.remove(older)
        self._is_decided.set()

    def start_block(self) -> None:
        with suppress(ValueError):
            _of_process.remove(self)
        self._is_decided.set()
        _of_blocks.set((*(change for change in _of_blocks.get() if change is not self), self))

    def end_block(self) -> None:
        blocks = _of_blocks.get()
        if self in blocks:
            _of_blocks.set(blocks[: blocks.index(self)])
