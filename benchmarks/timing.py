"""Time contenders side by side."""

import re
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pyhclust.validation._session import shared_session
from tests.exact import assert_same_bits

Work = Callable[[], Any]

_ROUNDS, _MOST_ROUNDS, _ENOUGH_SECONDS = 3, 200, 1.5
_HOPELESS = 3.0, 1.5  # A peer so much slower than the best, once or twice, is not timed again.
_LONG_SECONDS = 3
_TIMED_IN_R = """
    {setup}
    seconds <- c()
    while (sum(seconds) < 0.3 && length(seconds) < 200) {{
        start <- as.numeric(Sys.time())
        value <- {{ {code} }}
        seconds <- c(seconds, as.numeric(Sys.time()) - start)
    }}
    list(seconds = min(seconds), value = {result})
"""


@dataclass
class Row:
    """`peers` compete for the ratio, and `others` are only shown. Times are in seconds."""

    group: str
    case: str
    ours: float
    peak_bytes: int | None
    peers: dict[str, float]
    others: dict[str, float] = field(default_factory=dict)

    @property
    def ratio(self) -> float:
        return min(self.peers.values()) / self.ours


def race(
    group: str, case: str, ours: Work, peers: Mapping[str, Work], check: Callable[[Any], object]
) -> Row:
    """The best of alternating runs. `check` gets our first result, and raises if it is wrong."""
    check(ours())
    _, peak = traced(ours)

    running = {"": ours, **peers}
    best: dict[str, float] = {}
    start, rounds = time.perf_counter(), 0
    while rounds < _ROUNDS or (
        rounds < _MOST_ROUNDS and time.perf_counter() - start < _ENOUGH_SECONDS
    ):
        rounds += 1
        for name, work in list(running.items()):
            best[name] = min(seconds(work), best.get(name, float("inf")))
        fastest = min((best[name] for name in peers), default=0)
        for name in list(running):
            is_hopeless = name and best[name] > _HOPELESS[rounds > 1] * fastest
            # A first run can be slow just because its memory is fresh.
            if is_hopeless or (rounds > 1 and best[name] > _LONG_SECONDS):
                del running[name]
    return Row(group, case, best.pop(""), peak, best)


def race_r(
    group: str,
    case: str,
    ours: Work,
    code: str,
    setup: str = "",
    result: str = "value",
    *,
    check: Callable[[Any, Any], object] = assert_same_bits,
    **values: Any,
) -> Row:
    """R is the only peer. `check` gets our result, and R's `result` as `in_r` gives it."""
    r_seconds, expected = in_r(code, setup, result, **values)
    row = race(group, case, ours, {}, lambda found: check(found, expected))
    row.peers["R"] = r_seconds
    return row


def traced(work: Work) -> tuple[Any, int]:
    """The result, and the most bytes that were allocated at once."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def resident_peak(script: str, *arguments: Any) -> int:
    """Run Python code in a new process, and return its peak resident size in bytes."""
    # Not `ru_maxrss`, which on Linux starts from the peak of the parent.
    with_status = f"{script}\nprint(open('/proc/self/status').read())"
    status = subprocess.check_output([sys.executable, "-c", with_status, *arguments], text=True)
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_r(code: str, setup: str = "", result: str = "value", **values: Any) -> tuple[float, Any]:
    """The seconds that `code` takes in R, and `result`, an expression in its `value`."""
    timed = shared_session()(_TIMED_IN_R.format(setup=setup, code=code, result=result), **values)
    return float(timed["seconds"][0]), timed["value"]
