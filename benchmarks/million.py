"""Time and memory at the limit of a million rows."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Row, resident_peak, seconds
from benchmarks.trees import named, tree_of
from tests.cases import table

_ROWS, _MOST_MEMORY = 1_000_000, 4 * 2**30
_SCRIPT = """
from pyhclust import dist, hclust
from tests.cases import table

hclust(dist(table("gaussian", {rows}, {width})), {method!r})
"""


def rows() -> Iterator[Row]:
    """The peer is 100 times our own time on a tenth of the rows."""
    for width in (3, 10):
        for method in ("average", "ward.D2"):
            of_a_tenth = partial(tree_of, table("gaussian", _ROWS // 10, width), method)
            tenth = min(seconds(of_a_tenth) for _ in range(2))
            start = time.perf_counter()
            peak = resident_peak(_SCRIPT.format(rows=_ROWS, width=width, method=method))
            ours = time.perf_counter() - start
            case = f"{named('gaussian', _ROWS, width)}, {method}"
            yield Row("A million rows", case, ours, peak, {"100 x a tenth": 100 * tenth})
            assert peak < _MOST_MEMORY
