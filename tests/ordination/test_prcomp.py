"""`prcomp` against R. What passes through LAPACK is held to 1e-12 of its largest value."""

import pickle

import numpy as np
import pytest

from pyhclust import Prcomp, prcomp, read_rds, write_rds
from pyhclust.validation import RError, compare
from tests.cases import table
from tests.exact import assert_same_bits
from tests.ordination.near import assert_near


@pytest.mark.parametrize("kind", ["gaussian", "clustered", "one_decimal", "binary"])
@pytest.mark.parametrize("shape", [(200, 6), (12, 9), (8, 40)], ids=str)
@pytest.mark.parametrize(("center", "scale"), [(True, False), (True, True), (False, True)])
def test_tables(r, kind, shape, center, scale):
    x = table(kind, *shape)
    x[0] += 0.5  # No column is constant.
    ours = prcomp(x, center, scale, rank=5)
    theirs = r("prcomp(x, center = a, scale. = b, rank. = 5)", x=x, a=center, b=scale)
    assert_same_bits(ours.center, theirs.center)
    assert_same_bits(ours.scale, theirs.scale)
    assert_near(ours.sdev, theirs.sdev)
    assert_near(ours.rotation, theirs.rotation)
    assert_near(ours.x, theirs.x)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"scale": True}, "scale. = TRUE"),
        ({"tol": 0.1}, "tol = 0.1"),
        ({"rank": 1.5, "retx": False}, "rank. = 1.5, retx = FALSE"),
        ({"rank": 9, "center": False}, "rank. = 9, center = FALSE"),
        ({"center": [1, 2, 3, 4], "scale": [4, 3, 2, 1]}, "center = 1:4 + 0, scale. = 4:1 + 0"),
    ],
)
def test_arguments(r, arguments, code):
    ours, theirs = prcomp(r("USArrests"), **arguments), r(f"prcomp(USArrests, {code})")
    assert compare(ours, theirs, tolerance=1e-11)


def test_predict_and_summary(r):
    x = r("USArrests")
    ours, new = prcomp(x, scale=True), x.iloc[:5, ::-1].assign(other="text")
    r("theirs <- prcomp(USArrests, scale. = TRUE)")
    assert compare(ours.predict(new), r("predict(theirs, new)", new=new), tolerance=1e-11)
    assert compare(ours.summary(), r("summary(theirs)$importance"), tolerance=1e-11)
    assert_near(ours.predict(x.to_numpy()), ours.x)
    with pytest.raises(ValueError, match="no column 'Rape'"):
        ours.predict(x.iloc[:, :3])
    with pytest.raises(ValueError, match="must have 4 columns, not 2"):
        ours.predict([[1, 2]])


@pytest.mark.parametrize("x", ["USArrests", "mtcars", "unname(as.matrix(mtcars))"])
def test_printing(r, x):
    lines = r(f"capture.output(p <- prcomp({x}), p)")
    assert repr(r(f"prcomp({x})")).split("\n") == [line.rstrip() for line in lines]


@pytest.mark.parametrize("is_labelled", [False, True])
def test_pickling_and_crossing_to_r(r, is_labelled, tmp_path):
    x = r("USArrests") if is_labelled else table("gaussian", 20, 4)
    ours = prcomp(x, rank=3)
    write_rds(ours, tmp_path / "p.rds")
    for copy in pickle.loads(pickle.dumps(ours)), read_rds(tmp_path / "p.rds"):
        assert isinstance(copy, Prcomp)
        assert compare(copy, ours).identical
        assert repr(copy) == repr(ours)
    assert_near(r("predict(p, x)", p=ours, x=x), ours.x)
    form = "lapply(unclass({}), attributes)"
    assert r(f"identical({form.format('p')}, {form.format('prcomp(x, rank. = 3)')})", p=ours, x=x)


@pytest.mark.parametrize(
    ("x", "arguments", "code", "message"),
    [
        ([[1, 2], [3, np.nan]], {}, "", "missing or infinite value in row 2, column 2"),
        ([[1, 2], [np.inf, 4]], {}, "", "missing or infinite value in row 2, column 1"),
        ([[1, 2], [3, 2]], {"scale": True}, "scale. = TRUE", "column 2 of x is constant"),
        ([[1, 2], [3, 5]], {"rank": 0}, "rank. = 0", "rank must be 1 or more"),
        ([[1, 2], [3, 5]], {"tol": 1}, "tol = 1", "leaves no component"),
        (np.empty((0, 2)), {}, "", "x is empty"),
    ],
)
def test_errors(r, x, arguments, code, message):
    with pytest.raises(RError):
        r(f"prcomp(x{', ' * bool(code)}{code})", x=np.array(x, float))
    with pytest.raises(ValueError, match=message):
        prcomp(x, **arguments)
