"""Ctrl-C for a kernel that cannot be cut into blocks."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from pyhclust._runtime.arrays import Bools

_TOO_SHORT_TO_INTERRUPT = 2e8
_SECONDS_BETWEEN_LOOKS = 0.1


def run_haltable(work: Callable[[Bools], object], longest: float) -> None:
    """Call `work(halt)`, which must return soon after `halt[0]` becomes true.

    `longest` is a rough bound on its nanoseconds. Long work runs in another thread, which leaves
    this one free to take the interrupt.
    """
    halt = np.zeros(1, np.bool_)
    if longest < _TOO_SHORT_TO_INTERRUPT:
        work(halt)
        return
    pool = ThreadPoolExecutor(1)
    try:
        running = pool.submit(work, halt)
        while not running.done():  # On Windows, a wait without a limit cannot be interrupted.
            wait([running], _SECONDS_BETWEEN_LOOKS)
        running.result()
    finally:
        halt[0] = True
        pool.shutdown(wait=False)
