import numpy as np
import pandas as pd
import pytest

from pyhclust import base, dist, options
from tests.exact import assert_same_bits

X = np.random.default_rng(0).lognormal(size=(70, 40))
X[3, 5] = X[8] = np.nan
X[9, :2] = 0, np.inf


@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize("name", ["rowSums", "colSums", "rowMeans", "colMeans", "sum", "mean"])
def test_sums_and_means(r, name, na_rm):
    for x in X, X[10:], X[:0]:
        expected = r(f"{name}(x, na.rm = skip)", x=x, skip=na_rm)
        assert_same_bits(np.ravel(getattr(base, name)(x, na_rm=na_rm)), expected)


def test_integers_have_a_mean_of_their_own(r):
    for v in np.random.default_rng(0).integers(-1000, 1000, (10, 5001)):
        ours = [base.mean(v), base.mean(pd.Series(v, dtype="Int64")), base.mean(v * 1.0)]
        assert_same_bits(ours, r("c(mean(v), mean(v), mean(v * 1))", v=v))


@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize("name", ["var", "sd"])
def test_variances(r, name, na_rm):
    function = getattr(base, name)
    for margin, lines in (1, X), (2, X.T):
        expected = r(f"apply(x, margin, {name}, na.rm = skip)", x=X, margin=margin, skip=na_rm)
        assert_same_bits(function(X, na_rm=na_rm, margin=margin), expected)
        assert_same_bits([function(line, na_rm=na_rm) for line in lines], expected)


@pytest.mark.parametrize("name", ["log", "log2", "log10", "log1p", "exp"])
def test_functions_of_each_value(r, name):
    assert_same_bits(getattr(base, name)(X), r(f"{name}(x)", x=X))


@pytest.mark.parametrize("p", [0.25, 0.5, 2, -1, 0, 6])
def test_powers(r, p):
    assert_same_bits(base.power(X - 1, p), r("(x - 1)^p", x=X, p=float(p)))


def test_labels_and_forms_are_kept():
    frame = pd.DataFrame(X[:3, :2], ["a", "b", "a"], ["u", "v"])
    assert base.rowSums(frame).index.equals(frame.index)
    assert base.sd(frame, margin=2).index.equals(frame.columns)
    pd.testing.assert_series_equal(base.log(frame["u"]), base.log(frame)["u"])
    assert base.log(dist(frame)).labels.equals(frame.index)
    assert isinstance(base.log(2), float)


def test_bad_input():
    with pytest.raises(ValueError, match="give margin"):
        base.var(X)
    with pytest.raises(ValueError, match="margin must be 1 for rows"):
        base.sd(X, margin=0)
    with pytest.warns(UserWarning, match="give NaN"):
        base.log([-1])


@pytest.mark.parametrize("p", [-np.inf, -3, -2, -0.5, 0, 0.5, 1, 2, 3, np.inf, np.nan])
def test_powers_of_zeros_and_infinities(r, p):
    x = np.array([-np.inf, -2, -1, -0.5, -1e-200, -0.0, 0, 0.5, 1, 2, np.inf, np.nan])
    with options(r_version=r.version):
        assert_same_bits(base.power(x, p), r("x^p", x=x, p=float(p)))
