"""`cmdscale` against R. What passes through LAPACK is held to 1e-12 of its largest value."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from pyhclust import as_matrix, cmdscale, dist, options, vegdist
from pyhclust.validation import RError, compare
from tests.cases import table
from tests.communities import survey
from tests.exact import assert_same_bits
from tests.ordination.near import assert_near


@pytest.mark.parametrize("n", [7, 60, 260])
def test_distances(r, n):
    for d in vegdist(survey(n, 12)), dist(table("clustered", n, 5), "manhattan"):
        ours = cmdscale(d, 3, eig=True, x_ret=True)
        theirs = r("cmdscale(d, 3, eig = TRUE, x.ret = TRUE)", d=d)
        assert list(ours) == list(theirs)
        assert_same_bits(ours.x, theirs["x"])
        for name in "points", "eig", "GOF":
            assert_near(ours[name], theirs[name])
        assert_near(cmdscale(d, 3), theirs["points"])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, ""),
        ({"k": 4.5, "eig": True}, ", 4.5, TRUE"),
        ({"list_": True}, ", list. = TRUE"),
        ({"eig": True, "list_": False}, ", eig = TRUE, list. = FALSE"),
        ({"add": True, "eig": True}, ", add = TRUE, eig = TRUE"),
    ],
)
def test_arguments(r, arguments, code):
    d, theirs = r("eurodist"), r(f"cmdscale(eurodist{code})")
    for given in d, as_matrix(d):
        ours = cmdscale(given, **arguments)
        report = compare(ours, theirs, tolerance=1e-11)
        assert report, report
    assert compare(pickle.loads(pickle.dumps(ours)), ours).identical
    assert compare(r("x", x=ours), ours).identical


def test_only_the_lower_triangle_of_the_centred_matrix_counts(r):
    m = np.abs(table("gaussian", 6, 6))
    assert_near(cmdscale(m), r("cmdscale(m)", m=m))
    assert_same_bits(m, np.abs(table("gaussian", 6, 6)))


def test_axes_without_a_positive_eigenvalue_are_dropped(r):
    with pytest.warns(RuntimeWarning, match="2 axes were asked for, but only 0"):
        assert cmdscale(dist([1, 1, 1])).shape == (3, 0)
    with pytest.warns(RuntimeWarning, match="20 axes were asked for, but only 1[12] "):
        points = cmdscale(r("eurodist"), 20)
    assert_near(points.iloc[:, :5], r("cmdscale(eurodist, 5)"))


@pytest.mark.parametrize(
    ("d", "k", "message"),
    [
        (dist([1, 2, 4]), 3, "less than the 3 observations"),
        (dist([1, 2, 4]), 0, "at least 1"),
        (dist([1, np.nan, 4]), 1, "from row 2 is missing"),
        (dist([1, 2, np.inf]), 1, "rows 1 and 3 is inf"),
        (np.array([[0, 1], [np.nan, 0]]), 1, "row 2, column 1 of d is missing"),
        (np.ones((4, 2)), 1, r"its shape is \(4, 2\)"),
    ],
    ids=range(6),
)
def test_errors(r, d, k, message):
    with pytest.raises(RError):
        r("cmdscale(d, k)", d=d, k=k)
    with pytest.raises(ValueError, match=message):
        cmdscale(d, k)


def test_what_cannot_fit_is_refused():
    with options(memory=1e6), pytest.raises(MemoryError, match="cmdscale of 1,000 observations"):
        cmdscale(dist(np.arange(1000)))


def test_nothing_else_needs_scipy():
    code = (
        "import sys; sys.modules['scipy'] = None; import pyhclust as ph; ph.cmdscale; "
        "x = [[1, 2], [3, 1], [0, 5]]; ph.prcomp(x); ph.hclust(ph.vegdist(x))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
