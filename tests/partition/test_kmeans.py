import _thread
import threading
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import Generator, kmeans, options, set_seed
from pyhclust.validation._session import RError
from tests.cases import KINDS, table
from tests.exact import assert_same_bits

ALGORITHMS = ("Hartigan-Wong", "Lloyd", "MacQueen")
WARNINGS = {"iter_max": "converge", "lost all": "empty", "quick transfers": "Quick"}
FIELDS = ("cluster", "centers", "totss", "withinss", "tot_withinss", "betweenss", "size", "iter")


def assert_matches_r(r, x, centers, iter_max=10, nstart=1, algorithm="Hartigan-Wong", seed=1):
    """Fields, warnings, errors, and the random number that comes next."""
    code = """set.seed(seed)
    c(kmeans(x, centers, iter_max, nstart, algorithm), following = runif(1))"""
    arguments = {"iter_max": iter_max, "nstart": nstart, "algorithm": algorithm}
    generator = Generator(seed)
    try:
        expected = r(code, x=x, centers=centers, seed=seed, **arguments)
    except RError:
        with pytest.raises(ValueError, match=r"cluster|centers|missing"):
            kmeans(x, centers, generator=generator, **arguments)
        return None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ours = kmeans(x, centers, generator=generator, **arguments)
    for field in FIELDS:
        assert_same_bits(np.atleast_1d(getattr(ours, field)), expected[field.replace("_", ".")])
    assert ours.ifault == (None if expected["ifault"] is None else expected["ifault"][0])
    for ours_says, r_says in WARNINGS.items():
        is_given = any(ours_says in str(warning.message) for warning in caught)
        assert is_given == any(r_says in warning for warning in r.warnings)
    assert len(caught) == len(set(r.warnings))
    assert_same_bits(generator.runif(1), expected["following"])
    return ours


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table(r, algorithm, kind):
    for seed, (n, width, k, nstart) in enumerate(
        [(30, 1, 3, 1), (201, 2, 9, 3), (150, 11, 2, 1), (303, 17, 20, 2), (40, 70, 5, 4)]
    ):
        assert_matches_r(r, table(kind, n, width, seed), k, 10, nstart, algorithm, seed)


@settings(max_examples=400)
@given(st.data())
def test_small_tables_full_of_ties(r, data):
    kind = data.draw(st.sampled_from(["binary", "small_integers", "grid_of_tenths", "near_ties"]))
    n, width, seed = (data.draw(st.integers(1, most)) for most in (40, 10, 1000))
    k, iter_max, nstart = (data.draw(st.integers(1, most)) for most in (12, 6, 3))
    algorithm = data.draw(st.sampled_from(ALGORITHMS))
    assert_matches_r(r, table(kind, n, width, seed), k, iter_max, nstart, algorithm, seed)


@pytest.mark.parametrize("algorithm", ["Hart", "Lloyd", "Forgy", "Mac"])
def test_given_centres(r, algorithm):
    x = table("one_decimal", 90, 2)
    for centers in (x[:4] + 0.05, x[:1], [[0, 0], [1, 1], [99, 99]], [[0, 0], [-0.0, 0]], [1, 2]):
        assert_matches_r(r, x, np.array(centers, float), 10, 5, algorithm)
    assert_matches_r(r, x[:, 0], np.array([-1.0, 0, 1]), algorithm=algorithm)
    assert_matches_r(r, x[:2], x[:3], algorithm=algorithm)


def test_running_out_of_quick_transfers(r):
    assert assert_matches_r(r, table("gaussian", 20000, 12), 5).ifault == 4


@pytest.mark.parametrize("threads", [1, 3])
def test_nci60(r, threads):
    scaled = r("load('fixtures/data/nci60.rda'); unname(scale(expression))")
    with options(threads=threads):
        assert assert_matches_r(r, scaled, 4, nstart=50).size.tolist() == [9, 27, 8, 20]


def test_labels_and_the_shared_seed(r):
    x = pd.read_csv("fixtures/data/usarrests.csv", index_col=0)
    set_seed(7)
    ours = kmeans(x, 3, nstart=5)
    expected = r("set.seed(7); fitted(kmeans(x, 3, nstart = 5))", x=x)
    assert_same_bits(ours.fitted(), expected)
    assert ours.cluster.index.equals(x.index)
    assert ours.centers.columns.equals(x.columns)
    assert ours.centers.index.tolist() == [1, 2, 3]
    assert repr(ours).startswith("K-means clustering with 3 clusters of sizes")


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (pd.DataFrame({"a": [1, None, 3]}, list("xyz")), {}, "row 'y', column 'a'"),
        ([1, 2, 1e200], {}, "row 3"),
        ([], {}, "empty"),
        ([1, 1, 1], {}, "different rows, but x has only 1"),
        ([1, 2], {}, "fewer clusters than rows"),
        ([1, 2, 3], {"iter_max": 0}, "iter_max"),
        ([1, 2, 3], {"nstart": 0}, "nstart"),
        ([1, 2, 3], {"algorithm": "Elkan"}, "algorithm"),
    ],
)
def test_bad_input_is_named(x, arguments, message):
    with pytest.raises(ValueError, match=message):
        kmeans(x, 2, **arguments)


def test_an_interrupt_ends_the_work():
    x, before = table("gaussian", 20000, 20), set(threading.enumerate())
    kmeans(x[:9], 2)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        kmeans(x, 100, iter_max=1000, nstart=3000)
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()
