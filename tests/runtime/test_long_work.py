import _thread
import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pyhclust import dist, hclust, options
from pyhclust._runtime import progress
from pyhclust._runtime.threads import STOP, in_blocks, thread_count, watched
from tests.cases import table
from tests.exact import assert_same_bits

X = table("one_decimal", 1500, 4)


def heights(method):
    return hclust(dist(X), method).height


def test_calls_from_several_threads(r):
    methods = ["average", "single", "centroid", "ward.D2"]
    with ThreadPoolExecutor(4) as pool:
        for method, ours in zip(methods, pool.map(heights, methods), strict=True):
            assert_same_bits(ours, r("hclust(dist(x), method)$height", x=X, method=method))


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_calls_from_forked_workers(r):
    expected = r("hclust(dist(x), 'average')$height", x=X)
    assert_same_bits(heights("average"), expected)
    reader, writer = multiprocessing.Pipe()
    fork = multiprocessing.get_context("fork")
    worker = fork.Process(target=lambda: writer.send(heights("average")))
    worker.start()
    writer.close()
    assert_same_bits(reader.recv(), expected)
    worker.join()


def test_ctrl_c_leaves_the_other_blocks_undone():
    started = []

    def work(start, stop):
        started.append(start)
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        threading.Event().wait(0.01)

    with options(threads=2), pytest.raises(KeyboardInterrupt):
        in_blocks(work, 10_000, 1e9, "")
    assert len(started) < 10_000


def test_ctrl_c_tells_a_long_kernel_to_stop():
    pulse, released = np.zeros(2, np.int64), threading.Event()

    def work():
        _thread.interrupt_main()
        released.wait()

    with pytest.raises(KeyboardInterrupt):
        watched(work, pulse, 1, 1e9, "")
    released.set()
    assert pulse[STOP]


@pytest.mark.parametrize(
    ("is_terminal", "wanted", "shown"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_the_progress_bar(is_terminal, wanted, shown, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with options(progress=wanted):
        heights("average")
    assert ("hclust" in capsys.readouterr().err) == shown


def test_the_number_of_threads(monkeypatch):
    monkeypatch.delenv("PYHCLUST_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 4, 5}, raising=False)
    assert thread_count() == 3
    monkeypatch.setenv("PYHCLUST_THREADS", "7")
    with options(threads=2):
        assert thread_count() == 2
    assert thread_count() == 7
    monkeypatch.setenv("PYHCLUST_THREADS", "many")
    with pytest.raises(ValueError, match="PYHCLUST_THREADS"):
        thread_count()


@pytest.mark.parametrize("bad", [{"threads": 0}, {"threads": 1.5}, {"memory": "4G"}])
def test_bad_options(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        options(**bad)
