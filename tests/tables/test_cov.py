"""`cov` and `cov2cor` against R."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import cov, cov2cor
from pyhclust.validation import compare
from tests.cases import table, tables
from tests.exact import assert_same_bits
from tests.outcomes import outcome, outcome_in_r

USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
METHODS = ("pearson", "spearman", "kendall")


def assert_as_in_r(r, **arguments):
    ours, warned = outcome(cov, **arguments)
    theirs, r_warned = outcome_in_r(r, "cov(x, y, use, method)", **arguments)
    assert (ours is None, warned) == (theirs is None, r_warned)
    if ours is not None:
        assert_same_bits(ours, theirs)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("use", USES)
@settings(max_examples=15)
@given(x=tables(), split=st.integers(0, 2))
def test_any_table(r, use, method, x, split):
    has_y = 0 < split < x.shape[1]
    x, y = (x[:, :split], x[:, split:]) if has_y else (x, None)
    assert_as_in_r(r, x=x, y=y, use=use, method=method)


@pytest.mark.parametrize("kind", ["gaussian", "small_integers", "identical", "tiny", "missing"])
@pytest.mark.parametrize("shape", [(1, 3), (20, 150), (600, 70), (1500, 3)], ids=str)
def test_short_tall_and_narrow_tables(r, kind, shape):
    """Each shape has a route of its own."""
    x = table(kind, *shape)
    for use in "everything", "pairwise.complete.obs":
        assert_as_in_r(r, x=x, y=None, use=use, method="pearson")
        assert_as_in_r(r, x=x[:, :2], y=x[:, 2:], use=use, method="pearson")


def test_the_form_of_the_result(r):
    x = r("airquality")
    assert compare(cov(x, use="pair"), r("cov(airquality, use = 'pair')")).identical
    assert compare(cov2cor(cov(x.dropna())), r("cov2cor(cov(na.omit(airquality)))")).identical
    assert cov(x["Wind"], x["Temp"]) == r("cov(airquality$Wind, airquality$Temp)")


@settings(max_examples=60)
@given(x=tables(max_rows=5))
def test_cov2cor_of_any_square(r, x):
    x = x[: min(x.shape), : min(x.shape)]
    for square in x, np.abs(x):
        ours, warned = outcome(cov2cor, V=square)
        theirs, r_warned = outcome_in_r(r, "cov2cor(x)", x=square)
        assert_same_bits(ours, theirs)
        assert warned == r_warned


def test_errors_and_warnings_name_the_cause(r):
    x = r("USArrests")
    with pytest.raises(ValueError, match="no kendall covariance"):
        cov(x, use="pairwise", method="kendall")
    with pytest.raises(ValueError, match=r"square matrix, but its shape is \(50, 4\)"):
        cov2cor(x)
    with pytest.raises(ValueError, match=r"pass V\[V.index\]"):
        cov2cor(cov(x).iloc[:, ::-1])
    with pytest.warns(RuntimeWarning, match="variance of column 'Rape' is 0"):
        cov2cor(cov(x.assign(Rape=1)))
