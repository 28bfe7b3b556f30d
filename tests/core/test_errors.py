"""Bad input is refused, by a message that names the cause."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import Hclust, as_dist, as_matrix, cutree, dist, hclust, scale
from pyhclust.validation._session import RError
from tests.cases import LINKAGES
from tests.core.against_r import check_dist
from tests.exact import assert_same_bits

NAMES = ["ant", "bee", "cod", "doe"]
FRAME = pd.DataFrame({"legs": [6, 6, 0, 4], "mass": [0.1, 0.2, 9, 50]}, NAMES)
PARTS = {"merge": [[-1, -2], [-3, 1], [-4, 2]], "height": [1, 2, 4], "order": [4, 3, 1, 2]}
TREE = Hclust(**PARTS)

# R's call, ours, and what our message must say.
BOTH_STOP = [
    ("scale(x, center = 1:3)", lambda: scale(FRAME, center=[1, 2, 3]), "center"),
    ("scale(x, scale = 2)", lambda: scale(FRAME, scale=[2]), "scale"),
    ("dist(x, 'minkowski', p = 0)", lambda: dist(FRAME, "minkowski", p=0), r"\bp\b"),
    ("dist(x, 'minkowski', p = -1)", lambda: dist(FRAME, "minkowski", p=-1), r"\bp\b"),
    ("dist(x, 'minkowski', p = Inf)", lambda: dist(FRAME, "minkowski", p=np.inf), r"\bp\b"),
    ("dist(x, 'minkowski', p = NA)", lambda: dist(FRAME, "minkowski", p=np.nan), r"\bp\b"),
    ("hclust(dist(1))", lambda: hclust(dist([1])), "two|2"),
    ("hclust(dist(x[0, ]))", lambda: hclust(dist(FRAME[:0])), "two|2|no rows"),
    ("hclust(dist(x[, 0]))", lambda: hclust(dist(FRAME[[]])), "column"),
    ("hclust(dist(x), members = 1:3)", lambda: hclust(dist(FRAME), members=[1, 2, 3]), "members"),
    ("cutree(tree)", lambda: cutree(TREE), r"\bk\b.*\bh\b"),
    ("cutree(tree, 5)", lambda: cutree(TREE, 5), "between 1 and 4"),
    ("cutree(tree, c(2, -1))", lambda: cutree(TREE, [2, -1]), "between 1 and 4"),
    ("cutree(tree, Inf)", lambda: cutree(TREE, np.inf), "between 1 and 4"),
    ("cutree(tree, NA)", lambda: cutree(TREE, np.nan), "missing"),
]


@pytest.mark.parametrize(("code", "call", "cause"), BOTH_STOP, ids=[row[0] for row in BOTH_STOP])
def test_where_r_stops_we_stop(r, code, call, cause):
    with pytest.raises(RError):
        r(code, x=FRAME, tree=TREE)
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("shape", [(0, 2), (1, 2)])
def test_too_few_rows_have_no_distances(r, shape):
    check_dist(r, np.ones(shape), "euclidean")


def test_only_minkowski_reads_p(r):
    check_dist(r, FRAME, "manhattan", p=-1.0)


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300])
def test_a_bad_distance_is_named_by_its_pair(bad, method):
    square = np.array(as_matrix(dist(FRAME)))
    square[3, 1] = square[1, 3] = bad
    with pytest.raises(ValueError, match=r"'bee'.*'doe'"):
        hclust(as_dist(pd.DataFrame(square, NAMES, NAMES)), method)
    with pytest.raises(ValueError, match=r"\b2\b.*\b4\b"):
        hclust(as_dist(square), method)


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e300])
def test_a_bad_row_is_named(bad, method):
    with pytest.raises(ValueError, match="'cod'"):
        hclust(dist(pd.Series([1, 2, bad, 4], NAMES)), method)


def test_ward_d2_has_its_limit_after_squaring():
    d = as_dist([1, 1e151, 2])
    assert_same_bits(hclust(d, "complete").height, [1, 1e151])
    with pytest.raises(ValueError, match=r"\b1\b.*\b3\b"):
        hclust(d, "ward.D2")


@pytest.mark.parametrize("bad", [0, -1, np.nan, np.inf])
def test_members_must_be_positive(bad):
    with pytest.raises(ValueError, match=r"members.*'cod'|'cod'.*members"):
        hclust(dist(FRAME), "average", [1, 1, bad, 1])


@pytest.mark.parametrize("function", [scale, dist])
@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (FRAME.assign(kind=list("iifm")), "column 'kind'.*row 'ant'.*NaN"),
        (FRAME.assign(mass=[1, 2, "4o", 3]), "column 'mass'.*row 'cod'.*'4o'"),
        (FRAME.assign(kind=pd.Categorical([1, 1, 2, 3])), "column 'kind'"),
        (FRAME.assign(born=pd.Timestamp("2020-01-01")), "column 'born'"),
        (FRAME.assign(wave=1j), "column 'wave'"),
        (pl.DataFrame({"legs": [6, 4], "kind": ["i", "m"]}), "column 'kind'"),
        ([[1, 2], [3, "4"]], "column 2.*row 2"),
        ([[1, 2], [3]], "same length"),
        (np.ones((2, 2, 2)), "dimensions"),
    ],
)
def test_a_table_that_is_not_numbers(function, x, cause):
    with pytest.raises(ValueError, match=cause):
        function(x)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: as_dist(np.ones((3, 2))), "square"),
        (lambda: as_dist([1, 2, 3, 4]), r"\b4\b"),
        (lambda: cutree(TREE, h=np.inf), "k=1"),
        (lambda: cutree(TREE, h=np.nan), "missing"),
        (lambda: cutree(TREE, k=[]), "one or more"),
        (lambda: dist(FRAME, r_version="four"), "r_version"),
    ],
)
def test_other_bad_values(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dist(None), "NoneType"),
        (lambda: dist("table.csv"), "str"),
        (lambda: dist(np.array([1j, 2])), "complex"),
        (lambda: dist(FRAME, len), "'euclidean'"),
        (lambda: dist(FRAME, "minkowski", p="3"), r"\bp\b"),
        (lambda: dist(FRAME, r_version=4.5), "r_version"),
        (lambda: as_matrix([1, 2, 3]), "Dist"),
        (lambda: hclust(FRAME), r"\bdist\b.*as_dist"),
        (lambda: hclust(np.asarray(dist(FRAME))), r"\bdist\b.*as_dist"),
        (lambda: hclust(dist(FRAME), None), "'complete'"),
        (lambda: cutree(dist(FRAME), 2), "hclust"),
        (lambda: cutree(TREE, "2"), r"\bk\b"),
        (lambda: Hclust(**PARTS, labels="abcd"), "labels"),
    ],
)
def test_wrong_kinds_of_argument(call, cause):
    with pytest.raises(TypeError, match=cause):
        call()


@pytest.mark.parametrize(
    ("part", "value", "cause"),
    [
        ("merge", np.empty((0, 2)), "shape"),
        ("merge", [[-1, -2, -3], [-4, 1, 2]], "shape"),
        ("merge", [[-1, -2], [-3, 0], [-4, 2]], "row 2"),
        ("merge", [[-1, -2], [-3, 2], [-4, 1]], "row 2"),
        ("merge", [[-1, 2], [-3, -2], [-4, 1]], "row 1"),
        ("merge", [[-1, -2], [-3, 1], [-5, 2]], "row 3"),
        ("merge", [[-1, -2], [-3, 1], [-4, 2**70]], "row 3"),
        ("merge", [[-1, -2.5], [-3, 1], [-4, 2]], "row 1"),
        ("merge", [[-1, None], [-3, 1], [-4, 2]], "row 1"),
        ("merge", [[-1, -1], [-3, 1], [-4, 2]], "-1 twice"),
        ("merge", [[-1, -2], [-3, 1], [-4, 1]], "1 twice, in rows 2 and 3"),
        ("height", [1, 2], "2 values for 3 merges"),
        ("height", [1, np.nan, 4], "step 2"),
        ("height", [1, 2, np.inf], "step 3"),
        ("order", [3, 2, 0, 1], "1 to 4"),
        ("order", [4, 3, 1, 1], "1 to 4"),
        ("order", [3, 1, 2], "1 to 4"),
        ("labels", NAMES[:3], "3 labels for 4"),
    ],
)
def test_a_malformed_tree(part, value, cause):
    with pytest.raises(ValueError, match=cause):
        Hclust(**{**PARTS, part: value})


def test_a_tree_keeps_its_own_copy_of_the_parts():
    parts = {
        name: np.array(part, float if name == "height" else int) for name, part in PARTS.items()
    }
    tree = Hclust(**parts)
    for name, part in parts.items():
        part[:] = 99
        assert_same_bits(getattr(tree, name), PARTS[name])
