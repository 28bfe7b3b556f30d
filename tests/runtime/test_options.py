"""Options, and the caller's other global state."""

import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import pyhclust as ph
from pyhclust import base, options
from pyhclust._runtime import settings
from pyhclust._runtime.settings import setting
from pyhclust._runtime.threads import in_blocks, watched
from tests.cases import table
from tests.exact import assert_same_bits


@pytest.fixture(autouse=True)
def _own_process_settings(monkeypatch):
    monkeypatch.setattr(settings, "_of_process", [])


def in_another_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_overlapping_blocks_end_with_their_threads():
    both_inside, first_left, seen = threading.Barrier(2, timeout=60), threading.Event(), []

    def block(limit, is_first):
        with options(memory=limit):
            both_inside.wait()
            if not is_first:
                first_left.wait(60)
            seen.append((limit, setting("memory")))
        first_left.set()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(block, [1e6, 2e6], [True, False]))
    assert seen == [(1e6, 1e6), (2e6, 2e6)]
    assert setting("memory") is None


def test_no_other_thread_ever_sees_a_block():
    def enter_often():
        for _ in range(3000):
            with options(threads=7):
                pass

    before, seen = sys.getswitchinterval(), set()
    sys.setswitchinterval(1e-6)
    try:
        with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
            patch.setattr(settings, "_SECONDS_TO_DECIDE", 60)
            entering = pool.submit(enter_often)
            while not entering.done():
                seen.add(setting("threads"))
    finally:
        sys.setswitchinterval(before)
    assert seen <= {None}


def test_a_plain_call_sets_the_process():
    for count in range(1, 100):
        in_another_thread(lambda count=count: options(threads=count) and None)
    assert setting("threads") == 99
    assert len(settings._of_process) == 1
    kept = options(threads=3)
    assert in_another_thread(lambda: setting("threads")) == 3
    with kept:
        assert (setting("threads"), in_another_thread(lambda: setting("threads"))) == (3, 99)
    assert setting("threads") == 99


def test_blocks_nest_and_a_plain_call_inside_one_counts():
    with options(threads=1, memory=1e9):
        with options(threads=2):
            assert (setting("threads"), setting("memory")) == (2, 1e9)
        assert setting("threads") == 1
        options(threads=5)
        assert setting("threads") == 5
    assert (setting("threads"), setting("memory")) == (5, None)


def test_our_own_threads_see_the_callers_block():
    seen, together = set(), threading.Barrier(2, timeout=60)

    def look(*_):
        together.wait()
        seen.add(setting("memory"))

    with options(threads=2, memory=1e9):
        watched(lambda: in_blocks(look, 2, 1e9, ""), np.zeros(2, np.int64), 1, 1e9, "")
    assert seen == {1e9}


BUDGET = 5e6
CALLS = {
    "arithmetic": lambda x, d: d * 2 + 1,
    "logarithm of distances": lambda x, d: np.log(d),
    "comparison": lambda x, d: d > 1,
    "dist": lambda x, d: ph.dist(x),
    "scale": lambda x, d: ph.scale(x),
    "scale of distances": lambda x, d: ph.scale(d),
    "cor": lambda x, d: ph.cor(x),
    "kmeans": lambda x, d: ph.kmeans(x, 2),
    "matrix": lambda x, d: ph.matrix(x, 10, 1),
    "table": lambda x, d: ph.table(x),
    "log": lambda x, d: base.log(x),
    "sum": lambda x, d: base.sum(x),
    "rowMeans": lambda x, d: base.rowMeans(x),
    "var": lambda x, d: base.var(x, margin=1),
    "as_dist": lambda x, d: ph.as_dist(d[:]),
    "as_matrix": lambda x, d: ph.as_matrix(d),
}


@pytest.mark.parametrize("form", [np.float32, np.float64, pd.DataFrame])
@pytest.mark.parametrize("name", CALLS)
def test_the_memory_budget_is_kept_or_the_call_refused(name, form):
    x, d = form(np.ones((100_000, 10), np.float32)), ph.as_dist(np.ones(1_999_000))
    with options(memory=1), suppress(MemoryError):
        CALLS[name](x, d)  # What a first call imports is not its own.
    tracemalloc.start()
    try:
        with options(memory=BUDGET), suppress(MemoryError):
            CALLS[name](x, d)
        assert tracemalloc.get_traced_memory()[1] < BUDGET
    finally:
        tracemalloc.stop()


def test_the_decimal_context_has_no_say(r, tmp_path):
    script = """if True:
        import decimal
        decimal.getcontext().prec = 6
        from pyhclust import dist
        print(*(v.hex() for v in dist([[0, 0], [3, 4], [1, 7]], "minkowski", p=1.5)))
    """
    empty_cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=empty_cache, text=True)
    expected = r("c(dist(rbind(c(0, 0), c(3, 4), c(1, 7)), 'minkowski', p = 1.5))")
    assert_same_bits(list(map(float.fromhex, printed.split())), expected)


def test_numpys_error_settings_have_no_say(r):
    x = table("gaussian", 30, 3) * 1e-170
    with np.errstate(all="raise"):
        assert_same_bits(ph.scale(x), r("scale(x)", x=x))
        d = ph.dist(x, "manhattan")
        assert_same_bits(d * d * d / 0, r("d <- dist(x, 'manhattan'); c(d * d * d / 0)", x=x))
        assert_same_bits([ph.kmeans(x, 1).totss], r("kmeans(x, 1)$totss", x=x))
