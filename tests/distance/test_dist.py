import pickle

import numpy as np
import pandas as pd
import pytest

from pyhclust import Dist, as_dist, as_matrix, dist, options
from tests.cases import METRICS, table
from tests.core.against_r import check_dist
from tests.exact import assert_same_bits

X = table("gaussian", 60, 3)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", ["one_decimal", "missing"])
def test_several_tiles_and_threads(r, metric, kind):
    with options(threads=3):
        check_dist(r, table(kind, 700, 3), metric, p=3.0)


@pytest.mark.parametrize("p", [0.07, 0.5, 1, 1.5, 2, 2.5, 4, 15.9, 40])
@pytest.mark.parametrize("spread", [0, 3, 60])
def test_minkowski_has_the_bits_of_pow(r, p, spread):
    """One `pow` in a thousand is not the nearest double, so this takes many of them."""
    rng = np.random.default_rng(spread)
    x = rng.normal(size=(500, 2)) * 10 ** rng.uniform(-spread, spread, (500, 1))
    check_dist(r, x, "minkowski", p=float(p))


@pytest.mark.parametrize(
    ("ours", "code"),
    [
        (lambda d: d**2, "d^2"),
        (lambda d: (d * d) ** 2, "(d^2)^2"),
        (lambda d: d**0.5, "d^0.5"),
        (lambda d: d**1.7, "d^1.7"),
        (lambda d: 2**d, "2^d"),
        (lambda d: 1 - d / np.max(d), "1 - d / max(d)"),
        (lambda d: (d + np.sqrt(d)) / 2, "(d + sqrt(d)) / 2"),
        (lambda d: np.exp(-d), "exp(-d)"),
        (np.log, "log(d)"),
        (np.log1p, "log1p(d)"),
        (np.log2, "log2(d)"),
        (np.log10, "log10(d)"),
        (np.expm1, "expm1(d)"),
        (np.tanh, "tanh(d)"),
        (lambda d: np.arccos(d / 10), "acos(d / 10)"),
    ],
)
def test_arithmetic(r, ours, code):
    result = ours(dist(X))
    assert isinstance(result, Dist)
    assert_same_bits(result, r(f"d <- dist(x); c({code})", x=X))


def test_in_place_arithmetic_leaves_the_original(r):
    d = original = dist(X)
    d *= 2
    assert_same_bits(d, r("c(2 * dist(x))", x=X))
    assert_same_bits(original, r("c(dist(x))", x=X))
    with pytest.raises(TypeError, match="immutable"):
        np.sqrt(d, out=d)
    with pytest.raises(ValueError, match="60 observations and the other 3"):
        d + dist([1, 2, 3])


@pytest.mark.parametrize("order", "CF")
def test_matrices_both_ways(r, order):
    m = np.asarray(table("gaussian", 90, 90), order=order)
    assert_same_bits(as_dist(m), r("c(as.dist(m))", m=m))
    assert_same_bits(as_matrix(as_dist(m)), r("as.matrix(as.dist(m))", m=m))


def test_pickling_keeps_the_points_and_not_all_pairs(r):
    x = table("gaussian", 500, 2)
    d = dist(x, "canberra", r_version=r.version) ** 2
    np.asarray(d)
    stored = pickle.dumps(d)
    assert len(stored) < 2 * x.nbytes
    assert_same_bits(pickle.loads(stored), r("c(dist(x, 'canberra')^2)", x=x))


@pytest.mark.parametrize("diag", [False, True])
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(
    "x",
    [
        pd.DataFrame(X[:14], index=[f"site {'x' * row}" for row in range(14)]),
        X[:12] * 100,
        np.array([1, 1e10, 1e-5]),
        np.array([1, 2, np.nan, 40, np.inf]),
    ],
)
def test_printing(r, x, diag, upper):
    code = "capture.output(dist(x, diag = diag, upper = upper))"
    expected = [line.rstrip() for line in r(code, x=x, diag=diag, upper=upper)]
    assert repr(dist(x, diag=diag, upper=upper)).split("\n") == expected


@pytest.mark.parametrize("n", [30, 61, 300, 5000])
def test_a_long_dist_prints_its_first_observations(r, n):
    x = pd.DataFrame(np.random.default_rng(n).normal(size=(n, 3))).add_prefix("site ", axis=0)
    expected = [line.rstrip() for line in r("capture.output(dist(x)^2)", x=x[:7])]
    for d in dist(x) ** 2, as_dist(as_matrix(dist(x[:300]) ** 2)):
        *corner, last = str(d).split("\n")
        assert corner == expected
        assert last.startswith(f"The first 7 of {d.n:,} observations")
