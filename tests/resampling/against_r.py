"""`pvclust` and `clusGap` in live R, and what must agree with them."""

import warnings

import numpy as np

from pyhclust import pvclust, runif
from tests.exact import assert_same_bits, assert_same_tree
from tests.outcomes import outcome, outcome_in_r


def pvclust_in_r(r, x, /, **arguments):
    """The result and the next draw, or None; and whether it warned."""
    names = {name: name.replace("_", ".") for name in arguments}
    listed = "".join(f", {in_r} = given${name}" for name, in_r in names.items())
    code = f"list(pvclust::pvclust(x, iseed = 1, quiet = TRUE{listed}), runif(1))"
    return outcome_in_r(r, code, x=x, given=arguments)


def assert_same_pvclust(ours, expected):
    assert_same_tree(ours.hclust, expected.hclust)
    assert ours.count.equals(expected.count)
    assert_same_bits(ours.r, expected.r)
    assert_same_bits(ours.nboot, expected.nboot)
    assert ours.edges.columns.equals(expected.edges.columns)
    # R's fit passes through its BLAS.
    np.testing.assert_allclose(ours.edges, expected.edges, rtol=0, atol=1e-12)


def assert_pvclust_as_in_r(r, x, /, **arguments):
    expected, r_warned = pvclust_in_r(r, x, **arguments)
    ours, warned = outcome(pvclust, data=x, iseed=1, **arguments)
    assert (ours is None) == (expected is None)
    if ours is not None:
        assert_same_bits(runif(1), expected[1])
        assert_same_pvclust(ours, expected[0])
        assert warned == r_warned
    return ours


def gap_in_r(r, x, function, arguments):
    """`Tab` and the next draw."""
    code = f"list(cluster::clusGap(x, {function}, {arguments})$Tab, runif(1))"
    with warnings.catch_warnings(action="ignore"):
        return r(f"set.seed(1); suppressWarnings({code})", x=x)
