"""What counts as the same value, and where a difference is placed."""

import copy
import datetime as dt
import itertools
import tracemalloc
from collections import namedtuple
from dataclasses import asdict, replace
from decimal import Decimal

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

from pyhclust import as_dist, as_matrix, dist, hclust, heatmap, kmeans, options
from pyhclust.validation import assert_identical, compare
from pyhclust.validation._comparing.spelling import made_names, made_unique
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._report import Rules

RNG = np.random.default_rng(1)
X = RNG.normal(size=(6, 3))
FRAME = pd.DataFrame(X, list("uvwxyz"), list("abc"))
Pair = namedtuple("Pair", "p q")


class Model:
    def __init__(self, weight):
        self.weight = weight


# No two of these are the same value.
DISTINCT = [
    *(None, 0, -0.0, 1, True, "1", "", b"1", 1.5, np.nan, np.inf, 1j, Decimal("0.1"), len),
    *(2**53, 2**53 + 1, 10**400, [], [1, 2], [2, 1], [1, "2"], ["1", "2"], [1, None], [True, 2]),
    *([[1, 2], [3]], [[1, 2], [3, 4]], [[1, 3], [2, 4]], {7, 8}, {"p": 5}, {"q": 5}, {"p": 6}),
    *(Pair(8, 9), Model(1), Model(2), dt.date(2020, 1, 1), "2020-01-01", dt.timedelta(1)),
    *(np.array([2**62, 5]), np.array([2**62 + 1, 5]), np.zeros((0, 3)), np.zeros((3, 0))),
    *(np.arange(24).reshape(2, 3, 4), np.arange(24).reshape((2, 4, 3)), np.ones((2, 12))),
    *(FRAME, FRAME.T, FRAME[::-1], FRAME.iloc[:, ::-1], FRAME.iloc[1:], FRAME.astype("float32")),
    *(FRAME.set_axis(FRAME.index[::-1]), FRAME.set_axis(list("cba"), axis=1), FRAME["a"]),
    *(FRAME.reset_index(), FRAME.assign(c="text"), FRAME.assign(c=[[1, 2]] * 6)),
    *(FRAME.assign(c=[[1, 3]] * 6), FRAME["a"].set_axis(FRAME.index[::-1]), FRAME.stack()),
    *(pd.Series([4, 5, 6]), pd.Series([4, 5, 6], [2, 1, 0])),
    pd.Categorical(["p", "q"]),
    pd.Categorical(["p", "q"], ["q", "p"]),
    pd.Categorical(["p", "q"], ["p", "q", "r"]),
    pd.Categorical(["p", "q"], ordered=True),
    pd.Categorical(["q", "p"], ["q", "p"]),
    pd.to_datetime(["2020-01-01", None]),
    pd.to_datetime(["2020-01-01", None]).tz_localize("Asia/Tokyo"),
    *(dist(FRAME), dist(FRAME[::-1]), dist(FRAME.set_axis(FRAME.index[::-1])), dist(FRAME) ** 2),
    *(dist(X[:4]), hclust(dist(FRAME)), hclust(dist(FRAME.set_axis(FRAME.index[::-1])))),
    *(kmeans(X, X[:2]), kmeans(X, X[1::-1])),
]


def test_values_that_differ_never_agree():
    for a, b in itertools.permutations(DISTINCT, 2):
        report = compare(a, b)
        assert not report, (a, b)
        assert not report.identical
        assert "identical" not in str(report), (a, b)


@pytest.mark.parametrize("value", DISTINCT, ids=lambda value: type(value).__name__)
def test_a_value_is_identical_to_its_copy(value):
    assert compare(value, copy.deepcopy(value)).identical
    assert compare({"in": [value]}, {"in": [copy.deepcopy(value)]}).identical


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (np.array([3], np.int32), 3.0),
        (np.array(["text"], object), "text"),
        (np.array([1, 2, 3]), range(1, 4)),
        (np.ma.masked_array([1, 2], [False, True]), [1.0, np.nan]),
        (np.ma.masked_array([True, False], [False, True]), pd.array([True, None])),
        (pd.array([1, None]), (1, pd.NA)),
        (np.array([np.nan]), -np.array([np.nan])),
        (np.array(["p", None], object), pd.Series(["p", np.nan])),
        (pd.Categorical(["p", None]), ["p", None]),
        (pd.Categorical(["1", "2"]), pd.Categorical([1, 2])),
        (pd.to_datetime(["2020-01-02"]), dt.date(2020, 1, 2)),
        (np.array(["2020-01-02"], "M8[D]"), pd.Timestamp("2020-01-02 09:00", tz="Asia/Tokyo")),
        (FRAME, X),
        (FRAME, np.asfortranarray(X)),
        (FRAME, X.tolist()),
        (FRAME, pl.DataFrame(FRAME.to_dict("list"))),
        (FRAME, FRAME.to_dict("list")),
        (FRAME, FRAME.astype("Float64")),
        (FRAME[["a"]], FRAME["a"]),
        (X, scipy.sparse.csr_array(X)),
        (pd.Series({"p": 1, "q": 2}), {"q": 2, "p": 1}),
        (np.array(["q", "p"], object), {"p", "q"}),
        ([np.array([1]), np.array([2])], [1, 2]),
        ({"tot.withinss": [1], "1": None}, {"tot_withinss": 1, 1: None}),
        (dist(FRAME), np.asarray(dist(X))),
        (dist(FRAME), as_matrix(dist(FRAME))),
        (dist(FRAME) ** 2, as_dist(np.asarray(dist(X)) ** 2)),
    ],
)
def test_the_same_value_in_another_form(a, b):
    assert compare(a, b).identical
    assert compare(b, a).identical


@pytest.mark.parametrize(
    ("in_r", "in_python", "note"),
    [
        (["1", "4", "2"], [0, 3, 1], "numbered from 1 in a, and from 0 in b"),
        ([1, 4, 2], [0, 3, 1], "numbered from 1 in a"),
        (["2", "2.1", "1"], [1, 1, 0], "numbered from 1 in a"),
        (["X1st", "p.q", "p.q.1"], ["1st", "p q", "p-q"], "make.names"),
        (["p", "q", "r"], range(3), "Only a has row labels"),
        (["4", "TRUE", "2020-01-02"], [4.0, True, pd.Timestamp("2020-01-02")], ""),
    ],
)
def test_labels_in_each_languages_way(in_r, in_python, note):
    a, b = (pd.DataFrame(X[:3], labels) for labels in (in_r, in_python))
    assert note in str(compare(a, b))
    for form in (lambda x: x, lambda x: x.T, lambda x: x[0], dist, lambda x: hclust(dist(x))):
        assert_identical(form(a), form(b))
        assert_identical(form(b), form(a))


def test_names_that_only_repeat_the_values_label_no_rows():
    ours, looked_up = pd.Series([2, 1, 2], [*"pqr"]), pd.Series([2, 1, 2], ["7", "3", "7"])
    assert "only repeat its values" in str(compare(looked_up, ours))
    assert compare(looked_up, ours).identical
    assert compare(ours, looked_up).identical
    assert compare(looked_up, ours + 1).kind == "values"
    assert compare(looked_up.set_axis(["7", "7", "3"]), ours).kind == "labels"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["1", "4", "2"], [0, 3, 2]),
        ([2, 5, 3], [0, 3, 1]),
        (["1", "4", "2"], ["0", "3", "1"]),
        (pd.Index([2001, 2002, 2003], name="year"), pd.Index([2000, 2001, 2002], name="year")),
        (["p q", "r", "s"], ["p-q", "r", "s"]),
        (["p.q", "p q", "s"], ["p q", "p.q", "s"]),
    ],
)
def test_labels_that_only_look_alike(first, second):
    assert compare(pd.Series(X[0], first), pd.Series(X[0], second)).kind == "labels"


def test_names_are_made_as_r_makes_them(r):
    names = ["a b", "a.b", "", "_x", "1a", ".1", ".a", "if", "NA", "é-x", "a", "a", "a.1", "-a"]
    assert made_names(names) == list(r("make.names(x, unique = TRUE)", x=names))
    assert made_unique(names * 2) == list(r("make.unique(x)", x=names * 2))


@pytest.mark.parametrize("order", ["C", "F"])
def test_says_where_by_how_much_and_how_often(order):
    values = X.copy(order)
    values[[4, 1, 1], [0, 2, 1]] += [0.5, 2, 1]
    report = compare(pd.DataFrame(values, FRAME.index, FRAME.columns, copy=False), FRAME)
    assert (report.kind, report.count, report.where) == ("values", 3, "row 'v', column 'b'")
    assert report.largest == pytest.approx(2)
    assert f"{values[1, 1]} in a, and {X[1, 1]} in b" in str(report)
    assert report.cause is None


def test_a_nested_difference_has_its_path():
    a = {"k": 2, "fits": [{"x": FRAME}, {"x": FRAME["a"]}], "name": "p"}
    b = {"k": 2, "fits": [{"x": FRAME}, {"x": FRAME["b"]}], "name": "q"}
    report = compare(a, b)
    assert (report.path, report.where, report.count) == (("fits", 1, "x"), "label 'u'", 6)
    assert str(report).startswith("At ['fits'][1]['x']: 6 of 6 values differ")
    assert "Other parts that differ: ['name']" in str(report)
    with pytest.raises(AssertionError, match="Only b has 'more'"):
        assert_identical(a, a | {"more": 1})


def test_results_against_rs_lists():
    fit = kmeans(FRAME, X[:2])
    as_list = {name.replace("_", "."): value for name, value in asdict(fit).items()}
    assert_identical(fit, as_list)
    assert compare(replace(fit, totss=1.0), as_list).path == ("totss",)
    assert not compare(fit, {"cluster": fit.cluster})
    assert not compare(fit, {})

    shown = heatmap(FRAME)
    plt.close(shown.figure)
    as_list = {"rowInd": shown.row_ind, "colInd": shown.col_ind, "Rowv": None, "Colv": None}
    assert_identical(as_list, shown)
    assert compare(as_list | {"Rowv": shown.Colv}, shown).path == ("Rowv",)
    assert compare(as_list | {"colInd": shown.col_ind[::-1]}, shown).path == ("colInd",)


def test_a_tolerance_is_stated_and_is_not_identity():
    report = compare({"x": FRAME}, {"x": FRAME * (1 + 1e-12)}, tolerance=1e-9)
    assert (bool(report), report.identical, report.kind) == (True, False, "close")
    assert "tolerance of 1e-09" in str(report)
    assert "beyond the tolerance of 1e-13" in str(compare(X, X + 1e-12, tolerance=1e-13))
    assert compare(X, X, tolerance=1e-9).identical
    assert_identical(dist(X), dist(X * 3) / 3, tolerance=1e-12)
    assert_identical([1, 1e-17], [1, -3e-17], tolerance=1e-9)


@pytest.mark.parametrize(
    ("a", "b"),
    [([1e12, 0.1], [1e12, 0.2]), (1e-20, 2e-20), (np.inf, 1e308), (np.nan, 0), ("p", "q")],
)
def test_what_a_tolerance_does_not_hide(a, b):
    assert not compare(a, b, tolerance=1e-6)


@pytest.mark.parametrize("tolerance", [-1e-9, 1, np.nan, "1e-9", True])
def test_bad_tolerances(tolerance):
    with pytest.raises((TypeError, ValueError), match="tolerance"):
        compare(1, 1, tolerance=tolerance)


def test_a_value_that_contains_itself_is_refused():
    loop = [1]
    loop.append(loop)
    with pytest.raises(ValueError, match="contain themselves"):
        compare(loop, loop)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("shape", [(200_000, 1), (2, 150_000), (1_500, 800)])
def test_large_tables_are_counted_in_full(shape, threads):
    a = RNG.normal(size=shape)
    b, changed = a.copy(), RNG.random(shape) < 1e-4
    b[changed] += 1
    row, column = np.argwhere(changed)[0] + 1
    in_pieces = pd.concat([pd.DataFrame(a[:, :1]), pd.DataFrame(a[:, 1:])], axis=1)
    with options(threads=threads):
        for first in (a, np.asfortranarray(a), in_pieces.set_axis(range(shape[1]), axis=1)):
            report = compare(first, b)
            assert (report.count, report.where) == (changed.sum(), f"row {row}, column {column}")
    assert a.flags.writeable


@pytest.mark.parametrize("n", [2, 3, 17, 700])
def test_lazy_distances_are_counted_as_their_vectors_are(n):
    a = RNG.normal(size=(n, 2))
    b = a.copy()
    b[n // 2] += 1
    stored = as_dist(np.asarray(dist(a)))
    assert_identical(dist(a), stored)
    for first in (dist(a), stored):
        report = compare(first, dist(b))
        assert (report.count, report.where) == (n - 1, f"rows 1 and {n // 2 + 1}")
        assert report.largest == np.abs(np.asarray(stored) - np.asarray(dist(b))).max()
        assert n == 2 or f"all involve row {n // 2 + 1}" in str(report)
        assert report.cause is None


def test_lazy_distances_are_not_written_out():
    x = RNG.normal(size=(4_000, 2))
    compare(dist(x[:9]), dist(2 * x[:9]))
    tracemalloc.start()
    with options(threads=2):
        report = compare(dist(x), dist(2 * x))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (report.cause, report.count) == ("factor", len(dist(x)))
    assert peak < 8 * len(dist(x)) / 4


def test_the_short_cut_for_scalars_agrees_with_vectors():
    scalars = [0, 0.0, -0.0, 1, True, "1", np.nan, np.inf, 0.1, np.float32(0.1), 2**53 + 1, 2.0**53]
    scalars += [np.datetime64(1, "ns"), np.True_, np.str_("1")]
    for x, y in itertools.product(scalars, repeat=2):
        are_same = bool(compare([x, x], [y, y]))
        for form in (x, np.array([x])):
            report = compare({"first": 1, "x": form}, {"first": 2, "x": y})
            assert ("Other parts that differ: ['x']" not in str(report)) == are_same, (x, y)


def test_reversed_labels_on_a_tree_are_no_tie():
    x = pd.Series([1.0, 2, 4], ["a", "b", "c"])
    report = compare(hclust(dist(x)), hclust(dist(x.set_axis(x.index[::-1]))))
    assert (report.kind, report.cause) == ("observations", None)
    assert compare(hclust(dist(x)), hclust(dist(x.iloc[[1, 0, 2]]))).cause == "row order"


@pytest.mark.parametrize("dtype", [object, "string"])
def test_text_labels_of_two_types(dtype):
    x = pd.Series([1.0, 2, 4], ["a", "b", "c"])
    y = x.set_axis(x.index.astype(dtype))
    assert compare(x, y).identical
    assert (compare(x, y[::-1]).cause, compare(x, y[::-1]).count) == ("row order", 2)
    assert compare(x[1:], y).cause == "rows dropped"


def test_a_port_may_name_the_columns_that_r_only_numbers():
    theirs, as_port = pd.DataFrame([[1, 2]], columns=["v.1", "v.2"]), Rules(is_port=True)
    named, swapped = (theirs.set_axis(each, axis=1) for each in (["min", "max"], ["v_2", "v_1"]))
    assert compare_values(theirs, named, as_port).identical
    assert not compare_values(theirs, swapped, as_port)
    assert not compare(theirs, named)
