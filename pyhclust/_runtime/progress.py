"""A progress bar that short work never pays for."""

import sys
import time
from typing import Any, Self

from pyhclust._runtime.settings import setting

_QUIET_SECONDS = 1.0


class Progress:
    """Shows a bar on a terminal or in a notebook, once work with a title has taken a second."""

    def __init__(self, title: str, total: int) -> None:
        self._title = title
        self._total = total
        self._shows_at = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def report(self, done: int) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._title and time.monotonic() >= self._shows_at and _is_wanted():
            from tqdm.auto import tqdm

            self._bar = tqdm(desc=self._title, total=self._total, initial=done, leave=False)


def _is_wanted() -> bool:
    if not setting("progress", True):
        return False
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
