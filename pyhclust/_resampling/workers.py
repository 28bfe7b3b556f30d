"""Which of joblib's workers a job gets."""

import sys
from numbers import Integral
from typing import Any, NamedTuple

from pyhclust._runtime.threads import thread_count


class Workers(NamedTuple):
    """`parallel` is joblib's. If it `streams`, it gives results while others are under way."""

    parallel: Any
    size: int
    streams: bool
    are_threads: bool


def check_n_jobs(n_jobs: object) -> None:
    if n_jobs is not None and not isinstance(n_jobs, Integral):
        raise TypeError(f"n_jobs must be a whole number or None, not {n_jobs!r}")
    if n_jobs == 0:
        raise ValueError("n_jobs must not be 0. Pass 1 for no workers, or -1 for one on each CPU")


def are_requested(n_jobs: int | None) -> bool:
    """Whether the user has said anything about workers."""
    return n_jobs is not None or bool(_configuration())


def hire(n_jobs: int | None, suits_threads: bool) -> Workers | None:
    """The workers for a job, or None if the calling thread is to do the work."""
    import joblib

    configured = _configuration()
    n_jobs = configured.get("n_jobs") if n_jobs is None else int(n_jobs)
    prefer = configured.get("prefer", "threads" if suits_threads else None)
    backend, _ = joblib.parallel.get_active_backend(prefer=prefer)
    size = 1 if n_jobs == 1 else backend.effective_n_jobs(n_jobs or thread_count())
    if size == 1:
        return None
    streams = backend.supports_return_generator
    parallel = joblib.Parallel(
        size,
        prefer=prefer,
        return_as="generator" if streams else "list",
        batch_size=1,
        mmap_mode="c",  # Kernels would be compiled again for arrays that are read-only.
    )
    return Workers(parallel, size, streams, getattr(backend, "uses_threads", False))


def _configuration() -> dict[str, Any]:
    """What `joblib.parallel_config` has set. Short jobs are spared the import."""
    if (joblib := sys.modules.get("joblib")) is None:
        return {}
    kinds = {"n_jobs": Integral, "prefer": str, "backend": joblib.parallel.ParallelBackendBase}
    with joblib.parallel_config() as given:
        chosen = {
            name: given[name] for name, kind in kinds.items() if isinstance(given[name], kind)
        }
    if getattr(chosen.get("backend"), "nesting_level", 0):  # joblib sets one inside its workers.
        del chosen["backend"]
    return chosen
