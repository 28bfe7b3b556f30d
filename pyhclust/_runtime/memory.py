"""Refuse work that cannot fit, before it starts."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NoReturn

from pyhclust._runtime.settings import setting

# Asking the system costs more than a job of this size does.
_ALWAYS_FITS = 2**26
_CGROUP = Path("/sys/fs/cgroup")
_THRIFTY_BYTES, _THRIFTY_SHARE = 448 * 2**20, 1 / 4
_is_thrifty = ContextVar("is_thrifty", default=False)


def fits(size: float) -> bool:
    """Whether `size` more bytes can be allocated."""
    return size <= (setting("memory", math.inf) if size <= _ALWAYS_FITS else available())


def require(size: float, job: str) -> None:
    """Raise `MemoryError` unless `size` more bytes can be allocated."""
    if not fits(size):
        refuse(size, job)


def refuse(size: float, job: str) -> NoReturn:
    raise MemoryError(
        f"{job} needs {_readable(size)} of memory, but only {_readable(available())} is available"
    )


@contextmanager
def thrifty() -> Iterator[None]:
    """In this block, most of a large set of distances is measured again rather than kept."""
    token = _is_thrifty.set(True)
    try:
        yield
    finally:
        _is_thrifty.reset(token)


def allowance(size: float) -> float:
    """The most bytes to spend on saving time, where all the distances would take `size`."""
    return max(_THRIFTY_BYTES, _THRIFTY_SHARE * size) if _is_thrifty.get() else math.inf


def available() -> float:
    """The bytes that the system, a container, `ulimit -v` and the user's budget all allow."""
    import psutil

    limits: list[float] = [psutil.virtual_memory().available, setting("memory", math.inf)]
    if sys.platform == "linux":
        process = psutil.Process()
        usage = process.memory_info()
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            limits.append(address_space - usage.vms)
        with suppress(OSError, ValueError):  # Not in a container, or its limit is "max".
            limits.append(int((_CGROUP / "memory.max").read_text()) - usage.rss)
    return max(0, min(limits))


def _readable(size: float) -> str:
    return f"{size / 2**30:,.1f} GiB" if size >= 2**30 else f"{size / 2**20:,.1f} MiB"
