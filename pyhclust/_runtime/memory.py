"""Refuse work that cannot fit, before it starts."""

import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from pyhclust._runtime.settings import setting

# Asking the system costs more than a job of this size does.
_ALWAYS_FITS = 2**26
_CGROUP = Path("/sys/fs/cgroup")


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
