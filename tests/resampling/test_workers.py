"""Any backend, with any number of workers, gives R's sequential run."""

import _thread
import os
import random
import sys
import threading
import time
import tracemalloc
import warnings
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import pyhclust as ph
from pyhclust._resampling import driver
from pyhclust._runtime import progress
from pyhclust._runtime.settings import setting
from tests.cases import table
from tests.exact import assert_same_bits
from tests.resampling.against_r import gap_in_r

# Workers cannot import this module, so the functions that go to them are local ones.
LUNG = ph.read_rds(Path(__file__).parents[2] / "fixtures/data/lung.rds")
X = table("clustered", 40, 3)
KMEANS_IN_R = "function(x, k) {{ {}; kmeans(x, k, iter.max = 50) }}"


def local_cluster():
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=50, **on_loopback)


@pytest.fixture(scope="module")
def dask():
    with local_cluster() as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(params=["threading", "loky", "dask"])
def backend(request):
    more = {"client": request.getfixturevalue("dask")} if request.param == "dask" else {}
    with joblib.parallel_config(request.param, n_jobs=2, **more):
        yield request.param


@pytest.fixture
def done(monkeypatch):
    """How many replicates count, and how many of them the calling thread ran."""
    counts, run_here = Counter(), driver._Driver._run_here

    def counted(self):
        before = self._done
        run_here(self)
        counts["here"] += self._done - before

    monkeypatch.setattr(driver._Driver, "_run_here", counted)
    return counts


def assert_lung_is_as_recorded():
    ours = ph.pvclust(LUNG["lung"], nboot=1000, iseed=1)
    assert_same_bits(ph.runif(1), LUNG["next_draw"])
    assert_same_bits(ours.count, LUNG["count"])
    np.testing.assert_allclose(ours.edges, LUNG["edges"], rtol=0, atol=1e-12)


def gap(function, **more):
    """`Tab` and the next draw."""
    ph.set_seed(1)
    return ph.clusGap(X, function, 3, B=30, spaceH0="original", **more).Tab, ph.runif(1)


def assert_gap_is_as_in_r(r, function, in_r, **more):
    expected = gap_in_r(r, X, in_r, "3, B = 30, spaceH0 = 'original'")
    for ours, theirs in zip(gap(function, **more), expected, strict=True):
        assert_same_bits(ours, theirs)


def test_lung_on_threads_by_default(done):
    with ph.options(threads=2):
        assert_lung_is_as_recorded()
    assert done["here"] < 1000


def test_lung_on_each_backend(backend, done):
    assert_lung_is_as_recorded()
    assert done["here"] == 1


def test_lung_on_dask_with_a_worker_killed_midway(done, monkeypatch):
    with local_cluster() as cluster, Client(cluster) as client:
        victim, report = [*client.run(os.getpid).values()][:1], progress.Progress.report

        def kill_one(self, count):
            if count > 3000 and victim:
                os.kill(victim.pop(), 9)
            report(self, count)

        monkeypatch.setattr(progress.Progress, "report", kill_one)
        with joblib.parallel_config("dask"):
            assert_lung_is_as_recorded()
    assert not victim
    assert done["here"] == 1


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize(
    ("configuration", "n_jobs", "here"),
    [
        ({}, 1, 30),
        ({}, 5, 1),
        ({"n_jobs": 3}, None, 1),
        ({"n_jobs": 3}, 1, 30),
        ({"n_jobs": 1}, None, 30),
        ({"backend": "sequential"}, 2, 30),
        ({"backend": "multiprocessing"}, 2, 1),
    ],
    ids=str,
)
def test_the_choice_of_workers(r, configuration, n_jobs, here, done):
    with joblib.parallel_config(**configuration, prefer="threads"):
        assert_gap_is_as_in_r(r, ph.pam, "cluster::pam", n_jobs=n_jobs)
    assert done["here"] == here


def test_a_function_of_the_user_stays_in_the_calling_thread_by_default():
    threads = set()

    def slow(x, k):
        threads.add(threading.current_thread())
        time.sleep(0.003)
        return ph.pam(x, k)

    gap(slow)
    assert threads == {threading.current_thread()}
    joblib.Parallel(2, "threading")([joblib.delayed(gap)(slow)])  # Nor is that a request.
    assert len(threads) == 2


def test_kmeans_draws_on_the_workers(r, backend, done):
    in_r = "function(x, k) kmeans(x, k, 50, nstart = 3)"
    assert_gap_is_as_in_r(r, lambda x, k: ph.kmeans(x, k, 50, nstart=3), in_r)
    assert done["here"] == 1


def test_draws_that_depend_on_the_table(r, backend, done):
    def uneven(x, k):
        ph.runif(int(x[0, 0] > np.sort(x[:, 0])[-5]))
        return ph.kmeans(x, k, 50)

    assert_gap_is_as_in_r(r, uneven, KMEANS_IN_R.format("runif(+(x[1] > sort(x[, 1])[36]))"))
    assert 1 < done["here"] < 30


def test_a_function_that_sets_the_seed(r, backend):
    def seeded(x, k):
        if x[0, 0] > np.sort(x[:, 0])[-5]:
            ph.set_seed(k)
        return ph.kmeans(x, k, 50)

    assert_gap_is_as_in_r(r, seeded, KMEANS_IN_R.format("if (x[1] > sort(x[, 1])[36]) set.seed(k)"))


@pytest.mark.parametrize("source", ["own", "numpy", "python"])
def test_other_generators_keep_their_order(backend, source):
    def run(n_jobs):
        own = ph.Generator(2)
        np.random.seed(2)  # noqa: NPY002
        random.seed(2)
        draw = {
            "own": lambda: own.runif(1)[0],
            "numpy": lambda: np.random.random(),  # noqa: NPY002
            "python": lambda: random.random(),
        }[source]
        return gap(lambda x, k: x[:, 0] > np.quantile(x[:, 0], draw()), n_jobs=n_jobs)[0]

    assert_same_bits(run(None), run(1))


@pytest.mark.parametrize("chosen", [{"r_version": "3.5"}, {"r_platform": "macos-arm64"}], ids=str)
def test_workers_use_the_options_of_the_caller(backend, chosen, done):
    with ph.options(**chosen):
        ours = gap(ph.kmeans, iter_max=50)[0]
        assert done["here"] == 1
        assert_same_bits(ours, gap(ph.kmeans, iter_max=50, n_jobs=1)[0])
    assert not ours.equals(gap(ph.kmeans, iter_max=50, n_jobs=1)[0])


def test_workers_drop_options_of_their_own(dask):
    dask.run(lambda: ph.options(r_version="3.5") and None)
    try:
        with joblib.parallel_config("dask", client=dask):
            assert_same_bits(gap(ph.kmeans)[0], gap(ph.kmeans, n_jobs=1)[0])
    finally:
        dask.run(lambda: ph.options(r_version="4.6") and None)


def test_warnings_and_the_first_error_reach_the_caller(backend):
    def fussy(x, k, complain):
        if x[0, 0] > np.sort(x[:, 0])[-5]:
            complain(f"{x[0, 0]} at {k}")
        return ph.pam(x, k)

    def refuse(message):
        raise LookupError(message)

    def complaints(n_jobs):
        with pytest.warns(UserWarning, match=" at ") as caught:
            gap(fussy, complain=lambda message: warnings.warn(message, stacklevel=1), n_jobs=n_jobs)
        with pytest.raises(LookupError) as error:
            gap(fussy, complain=refuse, n_jobs=n_jobs)
        return sorted(str(each.message) for each in caught), str(error.value), ph.runif(1)[0]

    assert complaints(None) == complaints(1)


def test_a_function_that_fails_only_on_workers(r):
    home = os.getpid()
    with pytest.warns(UserWarning, match="a worker failed with KeyError"):
        assert_gap_is_as_in_r(
            r, lambda x, k: {home: ph.pam}[os.getpid()](x, k), "cluster::pam", n_jobs=2
        )


@pytest.mark.parametrize("quiet", [False, True])
def test_the_progress_bar(quiet, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ph.pvclust(X, nboot=10, n_jobs=2, quiet=quiet)
    gap(ph.pam, verbose=not quiet)
    shown = capsys.readouterr().err
    assert ("pvclust" in shown, "/100" in shown, "clusGap" in shown) == (not quiet,) * 3


@pytest.mark.parametrize("name", [None, "threading", "dask"])
def test_ctrl_c_stops_it(name, dask):
    more = {"client": dask} if name == "dask" else {}
    with joblib.parallel_config(name, **more) if name else nullcontext():
        expected = ph.pvclust(X, nboot=10, iseed=1).count
        threading.Timer(0.3, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            ph.pvclust(X, nboot=10**10)
        assert ph.pvclust(X, nboot=10, iseed=1).count.equals(expected)


def test_ctrl_c_between_two_results_stops_it_too(monkeypatch):
    calls = []

    def interrupt(self, count):
        if count > 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(progress.Progress, "report", interrupt)
    with joblib.parallel_config("threading", n_jobs=2), pytest.raises(KeyboardInterrupt) as kept:
        ph.clusGap(X, lambda x, k: calls.append(k) or ph.pam(x, k), 2, B=10**6)
    time.sleep(1)  # The batches under way end.
    before = len(calls)
    time.sleep(0.3)
    assert kept.traceback
    assert len(calls) == before


def test_calls_with_their_own_seeds_may_overlap():
    def counts(seed):
        return ph.pvclust(LUNG["lung"].iloc[:200, :20], nboot=50, iseed=seed).count

    together = joblib.Parallel(4, "threading")(joblib.delayed(counts)(seed) for seed in range(4))
    assert all(counts(seed).equals(each) for seed, each in enumerate(together))


def test_threads_share_the_memory_budget():
    budgets = set()
    with ph.options(memory=2**24), joblib.parallel_config("threading", n_jobs=4):
        gap(lambda x, k: budgets.add(setting("memory")) or ph.pam(x, k))
    assert budgets == {2**24, 2**22}


def test_memory_does_not_grow_with_nboot():
    x = table("gaussian", 1000, 4)
    ph.pvclust(x, nboot=1, n_jobs=2)
    tracemalloc.start()
    ph.pvclust(x, nboot=600, n_jobs=2)  # Its samples alone would take 45 MB.
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24
