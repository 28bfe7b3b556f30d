"""Spread work over threads, in blocks short enough for Ctrl-C and a progress bar."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.progress import Progress
from pyhclust._runtime.settings import setting

_Result = TypeVar("_Result")

# In nanoseconds.
_WORTH_A_THREAD = 3e5
_LONGEST_BLOCK = 3e7
_WORTH_WATCHING = 5e7

_BLOCKS_PER_THREAD = 8
_SECONDS_BETWEEN_LOOKS = 0.1
DONE, STOP = range(2)


def thread_count() -> int:
    if (chosen := setting("threads")) is not None:
        return int(chosen)
    if requested := os.environ.get("PYHCLUST_THREADS"):
        if not (requested.isdecimal() and int(requested) >= 1):
            raise ValueError(f"PYHCLUST_THREADS must be 1 or more, not {requested!r}")
        return int(requested)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_blocks(work: Callable[[int, int], object], count: int, cost: float, title: str) -> None:
    """Call `work(start, stop)` on blocks that cover `range(count)`, in any order and at once.

    `cost` is a rough guess at the nanoseconds that one item takes. The threads last only as long
    as the call, so there is no pool to share between callers or to lose in a fork. They see the
    caller's options.
    """
    if count * cost < _WORTH_A_THREAD:
        work(0, count)
        return
    threads = thread_count()
    size = max(1, int(min(_LONGEST_BLOCK / cost, count / (threads * _BLOCKS_PER_THREAD))))
    starts = deque(range(0, count, size))

    def take_blocks(progress: Progress | None = None) -> None:
        try:
            while (start := _take(starts)) is not None:
                work(start, min(start + size, count))
                if progress is not None:
                    progress.report(start)
        finally:
            starts.clear()  # After an error or Ctrl-C, the others stop too.

    with Progress(title, count) as progress, ThreadPoolExecutor(threads) as pool:
        helpers = range(min(threads, len(starts)) - 1)
        others = [pool.submit(copy_context().run, take_blocks) for _ in helpers]
        take_blocks(progress)
    for other in others:
        other.result()


def _take(starts: deque[int]) -> int | None:
    try:
        return starts.popleft()
    except IndexError:
        return None


def watched(
    work: Callable[[], _Result], pulse: Ints, total: int, cost: float, title: str
) -> _Result:
    """Run one long kernel, which writes `pulse[DONE]` and returns soon after `pulse[STOP]` is set.

    It runs on a thread of its own, so that this one is free for Ctrl-C and the progress bar.
    """
    if cost < _WORTH_WATCHING:
        return work()
    pool = ThreadPoolExecutor(1)
    try:
        running = pool.submit(copy_context().run, work)
        with Progress(title, total) as progress:
            while not wait([running], _SECONDS_BETWEEN_LOOKS).done:
                progress.report(int(pulse[DONE]))
        return running.result()
    except BaseException:
        pulse[STOP] = 1
        raise
    finally:
        pool.shutdown(wait=False)
