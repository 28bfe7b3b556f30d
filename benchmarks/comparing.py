"""`compare` beside `pandas.testing`, on large frames and distances, equal and unequal.

pandas stops at the first column that differs. `compare` counts every cell, and looks for a cause.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal, assert_series_equal

from benchmarks.timing import Row, race
from pyhclust import as_dist, dist
from pyhclust.validation import Comparison, compare

_ROWS, _COLUMNS = 10_000, 1_000
_PARTS = 500  # pandas goes through unequal Series in Python, for minutes, so it gets one part.


def beside_pandas() -> Iterator[Row]:
    yield from _frames()
    yield from _distances()


def _frames() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(_ROWS, _COLUMNS))
    one_cell = values.copy()
    one_cell[_ROWS // 2, _COLUMNS // 2] += 1
    others = {
        "equal": (values, 0),
        "one cell differs": (one_cell, 1),
        "all cells differ": (values + rng.normal(size=values.shape), values.size),
    }
    for layout, build in (("one array", _frame), ("separate columns", _frame_of_columns)):
        a = build(values)
        for case, (other, count) in others.items():
            b = build(other)
            peer = partial(_in_pandas, assert_frame_equal, a, b)
            yield _race(f"Frames, {layout}, {case}", partial(compare, a, b), peer, count)


def _distances() -> Iterator[Row]:
    """R's side is always a vector. pandas needs the other written out too, and that is timed."""
    points = np.random.default_rng(0).normal(size=(_ROWS, 10))
    stored = as_dist(np.asarray(dist(points)))

    def in_pandas(make: Callable[[], Any]) -> None:
        _in_pandas(assert_series_equal, _series(stored), _series(make()))

    for form, make in _forms(points).items():
        ours, peer = partial(_against, stored, make), partial(in_pandas, make)
        yield _race(f"Distances, {form}, equal", ours, peer, 0)

    points[_ROWS // 2] += 1
    forms = _forms(points)
    parts = (_series(d)[: len(d) // _PARTS] for d in (stored, forms["stored"]()))
    peer = partial(_in_pandas, assert_series_equal, *parts)
    for form, make in forms.items():
        ours = partial(_against, stored, make)
        row = _race(f"Distances, {form}, one row differs", ours, peer, _ROWS - 1)
        row.peers = {"pandas.testing, scaled up from a part": _PARTS * min(row.peers.values())}
        yield row


def _forms(points: Any) -> dict[str, Callable[[], Any]]:
    written = as_dist(np.asarray(dist(points)))
    return {"stored": lambda: written, "lazy": partial(dist, points)}


def _against(d: Any, make: Callable[[], Any]) -> Comparison:
    return compare(d, make())


def _race(case: str, ours: Callable[[], Comparison], peer: Callable[[], None], count: int) -> Row:
    def check(report: Comparison) -> None:
        assert (report.identical, report.count) == (count == 0, count), report

    return race("Comparing", case, ours, {"pandas.testing": peer}, check)


def _in_pandas(check: Callable[..., None], a: Any, b: Any) -> None:
    with suppress(AssertionError):
        check(a, b, check_exact=True)


def _frame(values: Any) -> pd.DataFrame:
    rows, columns = [f"gene{i}" for i in range(_ROWS)], [f"sample{i}" for i in range(_COLUMNS)]
    return pd.DataFrame(values, rows, columns, copy=True)


def _frame_of_columns(values: Any) -> pd.DataFrame:
    """As a file's reader leaves it."""
    return pd.DataFrame(
        {name: column.copy() for name, column in _frame(values).items()}, copy=False
    )


def _series(d: Any) -> pd.Series:
    return pd.Series(np.asarray(d), copy=False)
