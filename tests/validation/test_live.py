import numpy as np
import pandas as pd
import pytest

import pyhclust
from pyhclust._distance.named import metric_named
from pyhclust.validation import _live, assert_matches_r
from tests.cases import LINKAGES, METRICS, table

pytestmark = pytest.mark.live_r

X = pd.DataFrame({"u": [0, 1, 5, 9.0], "v": [2, 2, 4, 1.0]}, ["p", "q", "r", "s"])


@pytest.mark.parametrize(("method", "metric"), list(zip(LINKAGES, METRICS * 2, strict=False)))
def test_agreement(method, metric):
    assert_matches_r(table("missing", 30, 4), method, metric, scale=True, k=[2, 5], p=3)


@pytest.mark.parametrize(
    "index",
    [
        ["Zoë", "東京", "'); stop() #", "NA"],
        ["a", "a", None, ""],
        [10, 20, 20, 5],
        pd.date_range("2020-01-01", periods=4),
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
    ],
)
def test_labels_of_any_kind(index):
    assert_matches_r(X.set_axis(index), scale=True, h=1)


def test_vectors_distances_and_members():
    assert_matches_r(X["u"], "ave", scale=True, k=2)
    assert_matches_r([0, 1, 5], h=[1, 2])
    assert_matches_r(pyhclust.dist(X) ** 2, "centroid", members=[1, 2, 3, 1])


def test_follows_the_running_r_unless_told_otherwise(r):
    x = table("one_decimal", 30, 4)
    assert_matches_r(x, metric="minkowski", p=3)
    other = "4.6" if r("getRversion() < '4.6'") else "4.5"
    with pytest.raises(AssertionError, match=r"first differ at dist\.\n.* in the last place"):
        assert_matches_r(x, metric="minkowski", p=3, r_version=other)


def test_follows_rs_arithmetic_and_says_if_it_is_unknown(monkeypatch):
    x = table("one_decimal", 30, 4)
    with pytest.raises(AssertionError, match="first differ at dist"):
        assert_matches_r(x, r_platform="macos-arm64")
    monkeypatch.setattr(_live.shared_session(), "arithmetic", "macos-arm64")
    with pytest.raises(AssertionError, match="first differ at dist"):
        assert_matches_r(x)
    monkeypatch.setattr(_live.shared_session(), "arithmetic", None)
    with pytest.raises(AssertionError, match="is none that pyhclust knows"):
        assert_matches_r(X, h=np.inf)


def nudged_dist(*arguments, **options):
    square = pyhclust.as_matrix(pyhclust.dist(*arguments, **options)).copy()
    square.loc["s", "q"] = square.loc["q", "s"] = np.nextafter(square.loc["s", "q"], 99)
    return pyhclust.as_dist(square)


def measuring_by(measure):
    return lambda name: metric_named(name)._replace(measure=measure)


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("standardise", lambda x: (x - x.mean()) / x.std(ddof=0), r"scale\.\n.*'p', column 'u'"),
        (
            "metric_named",
            measuring_by(nudged_dist),
            r"dist\.\n1 of 6 .* 1 unit in the last place.* rows 'q' and 's'",
        ),
        (
            "metric_named",
            measuring_by(lambda x: pyhclust.dist(x.to_numpy())),
            r"dist\.\nThe labels differ",
        ),
        ("hclust", lambda d, *_: pyhclust.hclust(d, "single"), r'(?s)hclust\.\n.*"single"'),
        ("cutree", lambda *given: 3 - pyhclust.cutree(*given), r"cutree\.\n.*'p', column 'k = 2'"),
    ],
)
def test_reports_the_first_stage_that_differs(monkeypatch, name, fault, message):
    monkeypatch.setattr(_live, name, fault)
    with pytest.raises(AssertionError, match=message):
        assert_matches_r(X, scale=True, k=2)


def test_bad_input_is_no_agreement():
    with pytest.raises(ValueError, match="between rows 1 and 2 is missing"):
        assert_matches_r([[1, None], [None, 2], [3, 4]])
    with pytest.raises(ValueError, match="R stops at cutree too"):
        assert_matches_r(X, k=0)
    with pytest.raises(ValueError, match="r_version must be"):
        assert_matches_r(X, r_version="4")


@pytest.mark.parametrize(
    ("method", "far"), [("single", 1e300), ("ward.D2", 1e151), ("ward.D", 9e299)]
)
def test_distances_that_can_crash_r_never_reach_it(method, far):
    d = pyhclust.as_dist([1, far, far, far, far, 1])
    with pytest.raises(ValueError, match=r"1e\+300"):
        _live.StageCheck(r=None).analysis(d, method, "euclidean", False, None, None, given={})


def test_stopping_alone_is_a_difference(monkeypatch):
    with pytest.raises(AssertionError, match="R goes on, but pyhclust stops"):
        assert_matches_r(X, h=np.inf)
    monkeypatch.setattr(_live, "cutree", lambda *_: np.ones(4))
    with pytest.raises(AssertionError, match="pyhclust goes on, but R stops"):
        assert_matches_r(X, k=0)
