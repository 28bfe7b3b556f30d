"""Settings that change how long work takes, and never its result."""

import os
from dataclasses import dataclass
from numbers import Integral, Real


@dataclass
class _Settings:
    threads: int | None = None
    memory: float | None = None
    progress: bool = True


settings = _Settings()


class options:
    """Change the settings of this process: for good, or for the length of a `with` block.

    `threads` is the most threads that one call uses. The default is the environment variable
    `PYHCLUST_THREADS`, or else the number of CPUs that the process may run on. `memory` is the
    most bytes that one call may allocate; the default is what the system has available.
    `progress=False` hides the bar that long work shows on a terminal or in a notebook.

    >>> from pyhclust import dist, hclust, options
    >>> with options(threads=1, memory=2**30):
    ...     hclust(dist([0, 1, 5])).height
    array([1., 5.])
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        memory: float | None = None,
        progress: bool | None = None,
    ) -> None:
        if threads is not None and not (isinstance(threads, Integral) and threads >= 1):
            raise ValueError(f"threads must be a whole number of 1 or more, not {threads!r}")
        if memory is not None and not (isinstance(memory, Real) and memory > 0):
            raise ValueError(f"memory must be a positive number of bytes, not {memory!r}")
        given = {"threads": threads, "memory": memory, "progress": progress}
        changes = {name: value for name, value in given.items() if value is not None}
        self._previous = {name: getattr(settings, name) for name in changes}
        vars(settings).update(changes)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        vars(settings).update(self._previous)


def thread_count() -> int:
    if settings.threads is not None:
        return int(settings.threads)
    if requested := os.environ.get("PYHCLUST_THREADS"):
        if not (requested.isdecimal() and int(requested) >= 1):
            raise ValueError(f"PYHCLUST_THREADS must be 1 or more, not {requested!r}")
        return int(requested)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
