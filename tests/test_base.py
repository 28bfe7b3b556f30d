from itertools import product

import numpy as np
import pandas as pd
import pytest

from pyhclust import as_dist, as_matrix, base, dist, options
from pyhclust.validation import assert_identical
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


@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize("name", ["median", "mad"])
def test_medians(r, name, na_rm):
    function = getattr(base, name)
    rng = np.random.default_rng(1)
    pairs = rng.normal(size=(3000, 2)) * 10.0 ** rng.integers(-5, 5, (3000, 2))
    edges = np.array([*product([-np.inf, -1.7e308, 1, 1.7e308, 1.1e308, np.inf, np.nan], repeat=3)])
    for x, margin in (X, 1), (X, 2), (pairs, 1), (edges, 1), (edges[:, :2], 1):
        expected = r(f"apply(x, margin, {name}, na.rm = skip)", x=x, margin=margin, skip=na_rm)
        assert_same_bits(function(x, na_rm=na_rm, margin=margin), expected)
    for x in X, X[10:], X[:0], dist(X[10:]):
        assert_same_bits([function(x, na_rm=na_rm)], r(f"{name}(x, na.rm = skip)", x=x, skip=na_rm))


def test_median_of_values_that_were_rounded_to_zero(r):
    for x in np.full(2, -0.01), np.full(3, -0.01):
        assert_same_bits([base.median(base.round(x, 1))], r("median(round(x, 1))", x=x))


def test_mad_around_a_given_centre(r):
    assert_same_bits([base.mad(X[0], 0.3, 2)], r("mad(x, 0.3, 2)", x=X[0]))


def test_quantiles(r):
    probs = np.r_[np.random.default_rng(2).random(500), np.arange(11) / 10, 1 + 1e-15]
    for x in X, X[0], X[0, :1], X[:0], X[10:].round(), dist(X[10:]):
        expected = r("quantile(x, p, na.rm = TRUE, names = FALSE)", x=x, p=probs)
        assert_same_bits(base.quantile(x, probs, na_rm=True), expected)
    assert_same_bits(base.quantile(X[0]), r("quantile(x)", x=X[0]))


def test_running_sums(r):
    for x in X[10:] - 1, X, X[9], X[:0], np.array([1.7e308, 1.7e308, -1.7e308, 5e-324]):
        assert_same_bits(base.cumsum(x), r("cumsum(x)", x=x))


def test_running_sums_that_tie_in_the_64th_bit(r):
    steps = np.random.default_rng(4).integers(-8, 8, 3000) * 2.0**-65
    x = np.r_[1.5, steps, -1.5, steps]  # Taking 1.5 away lays each earlier rounding bare.
    assert_same_bits(base.cumsum(x), r("cumsum(x)", x=x))


def to_round(least, most):
    rng = np.random.default_rng(3)
    halves = (10 * rng.integers(-9999, 9999, 3000) + 5) / 10.0 ** rng.integers(0, 7, 3000)
    spread = rng.normal(size=9000) * 10.0 ** rng.integers(least, most, 9000)
    return np.r_[halves, spread, 10.0 ** np.arange(-30, 30), 0.15, 0.45, -0.0, -np.inf, np.nan]


@pytest.mark.parametrize("digits", [-400, -308, -33, -2, 0, 1, 1.5, 2, 3, 15, 23, 310, 323, np.inf])
def test_round(r, digits):
    x = to_round(-322, 307)
    assert_same_bits(base.round(x, digits), r("round(x, digits)", x=x, digits=digits))


@pytest.mark.parametrize("digits", [0, 1, 2, 2.5, 6, 15, 17, 22, 23])
def test_signif(r, digits):
    x = to_round(-276, 299)
    assert_same_bits(base.signif(x, digits), r("signif(x, digits)", x=x, digits=digits))


def test_signif_stays_finite():
    np.testing.assert_allclose(base.signif([1.7e308, 1.26e-310], 1), [1e308, 1e-310])


def test_sequences(r):
    for a, b, by in product([-1, 0.1, 0.5], [0.5, 0.7, 1.4, -3.3], [0.1, 0.2, 1 / 3, 7]):
        by = np.copysign(by, b - a)
        ours = (
            base.seq(a, b, by),
            base.seq(a, b),
            *(base.seq(a, b, length_out=n) for n in (0, 1, 8)),
        )
        code = "c(seq(a, b, by), seq(a, b), seq(a, b, length.out = 1), seq(a, b, length.out = 8))"
        assert_same_bits(np.concatenate(ours), r(code, a=a, b=b, by=by))


def test_sequences_whose_end_is_nearly_reached(r):
    for a, b in (1, 3 - 1.1e-7), (1, 3 - 1.2e-7), (3, 1 + 1e-9), (1e15, 1e15 + 3):
        assert_same_bits(base.seq(a, b), r("seq(a, b) + 0", a=a, b=b))
    for a, b, by in (1, 3 - 1e-9, 1), (1, 1 + 2.2e-14, 1e-14), (1, 1 + 2.3e-14, 1e-14):
        assert_same_bits(base.seq(a, b, by), r("seq(a, b, by) + 0", a=a, b=b, by=by))


@pytest.mark.parametrize("margin", [1, 2])
@pytest.mark.parametrize("operator", [*"-+*/^"])
def test_sweep(r, margin, operator):
    x = pd.DataFrame(X[:5, :5], [*"abcde"], [*"vwxyz"])
    expected = r("sweep(as.matrix(x), m, s, f)", x=x, m=margin, s=X[20, :5], f=operator)
    assert_identical(base.sweep(x, margin, X[20, :5], operator), expected)


def test_sweep_with_a_function(r):
    expected = r("sweep(x, 2, s, pmin)", x=X, s=X[20])
    assert_same_bits(base.sweep(X, 2, X[20], np.minimum), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.sweep(X, 1, X[0]), "40 values, but x has 70 rows"),
        (lambda: base.sweep(X, 0, X[0]), "MARGIN must be 1"),
        (lambda: base.sweep(X, 2, X[0], "%%"), "FUN must be"),
        (
            lambda: base.sweep(pd.DataFrame({"a": [1], "b": 2}), 2, pd.Series({"b": 1, "a": 2})),
            "another order",
        ),
        (lambda: base.quantile(X), "na_rm=True"),
        (lambda: base.quantile(X[0], 95), "from 0 to 1"),
        (lambda: base.round(X, np.nan), "digits"),
        (lambda: base.seq(0, 1, -0.1), "do not lead"),
        (lambda: base.seq(0, 1, 0), "do not lead"),
        (lambda: base.seq(0, np.inf), "finite"),
        (lambda: base.seq(0, 1, 0.5, 3), "not both"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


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
    assert_identical(base.round(dist(frame), 1), as_dist(base.round(as_matrix(dist(frame)), 1)))
    assert base.cumsum(frame["u"]).index.equals(frame.index)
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
