"""What all core functions promise of their inputs, labels and results."""

import copy
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import Dist, as_dist, as_matrix, cutree, dist, hclust, scale
from tests import cases
from tests.exact import assert_same_bits, assert_same_tree

X = np.array([[1, 0, 3], [4, 1, 1], [0, 0, 2], [9, 7, 0], [4, 2, 1], [8, 8, 8]], dtype=float)
GAP = X == 7
NAMES = pd.Index(["ant", "bee", "cod", "doe", "eel", "fox"])


def read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape)


def with_gap(missing):
    return np.where(GAP, missing, X.astype(object)).tolist()


DTYPES = ["int8", "uint8", "int64", "uint64", "float16", "float32", "longdouble", ">f8", "object"]
COMPLETE = {
    **{dtype: X.astype(dtype) for dtype in DTYPES},
    "by column": np.asfortranarray(X),
    "strided": X.repeat(2, axis=0).repeat(2, axis=1)[::2, ::2],
    "reversed": X[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only(X),
    "unaligned": unaligned(X),
    "np.matrix": X.view(np.matrix),
    "nothing masked": np.ma.array(X),
    "lists": X.tolist(),
    "tuples": tuple(map(tuple, X.astype(int).tolist())),
    "decimals": [[Decimal(value) for value in row] for row in X],
    "pandas": pd.DataFrame(X),
    "pandas, mixed": pd.DataFrame(X).astype({0: "int32", 1: "Int64", 2: "float32"}),
    "pandas, sparse": pd.DataFrame(X).astype(pd.SparseDtype(float, 0.0)),
    "pandas, one name thrice": pd.DataFrame(X, columns=["a", "a", "a"]),
    "polars": pl.DataFrame(X).cast({"column_0": pl.UInt8, "column_1": pl.Int64}),
}
WITH_A_GAP = {
    "NaN": np.where(GAP, np.nan, X),
    "None": with_gap(None),
    "pd.NA": with_gap(pd.NA),
    "masked": np.ma.array(X, mask=GAP),
    "masked integers": np.ma.array(X.astype(int), mask=GAP),
    "pandas, objects": pd.DataFrame(with_gap(None), dtype=object),
    "pandas, Int64": pd.DataFrame(with_gap(None)).astype("Int64"),
    "pandas, Float64": pd.DataFrame(with_gap(None)).astype("Float64"),
    "polars": pl.DataFrame(with_gap(None), orient="row").cast(pl.Int32),
}
VECTORS = {
    "array": X[:, 0],
    "list": X[:, 0].tolist(),
    "pandas": pd.Series(X[:, 0]),
    "pandas index": pd.Index(X[:, 0]),
    "pandas array": pd.array(X[:, 0], "Int64"),
    "polars": pl.Series(X[:, 0]),
}
BOOLEANS = {
    "array": X > 2,
    "lists": (X > 2).tolist(),
    "pandas": pd.DataFrame(X > 2),
    "pandas, nullable": pd.DataFrame(X > 2).astype("boolean"),
    "polars": pl.DataFrame(X > 2),
}
INDEXES = {
    "text": NAMES,
    "integers": pd.Index([50, 3, 0, 1, 2, 9]),
    "duplicates": pd.Index(list("aabbca")),
    "filtered": pd.RangeIndex(9)[[0, 2, 3, 5, 6, 8]],
    "sliced": pd.RangeIndex(9)[3:],
    "reversed": pd.RangeIndex(6)[::-1],
    "missing": pd.Index(["a", None, "c", "NA", "", "f"]),
    "dates": pd.date_range("2020-01-01", periods=6, name="day"),
    "categories": pd.CategoricalIndex(list("xyzzyx")),
    "two levels": pd.MultiIndex.from_product([["a", "b"], [1, 2, 3]], names=["site", "plot"]),
}


def each(name, values):
    return pytest.mark.parametrize(name, values.values(), ids=values.keys())


def assert_read_as(x, plain):
    assert_same_bits(scale(x), scale(plain))
    assert_same_bits(dist(x), dist(plain))
    assert_same_tree(hclust(dist(x)), vars(hclust(dist(plain))))


@each("x", COMPLETE)
def test_kinds_of_table(x):
    assert_read_as(x, X)


@each("x", WITH_A_GAP)
def test_kinds_of_missing_value(x):
    assert_read_as(x, np.where(GAP, np.nan, X))


@each("x", VECTORS)
def test_a_vector_is_one_column(x):
    assert_read_as(x, X[:, :1])


@each("x", BOOLEANS)
def test_booleans_are_zeros_and_ones(x):
    assert_read_as(x, np.where(X > 2, 1.0, 0.0))


def test_single_precision_is_widened_before_any_arithmetic():
    x = cases.table("gaussian", 20, 4).astype(np.float32)
    assert_read_as(x, x.astype(float))


@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("method", cases.LINKAGES)
def test_inputs_are_untouched(method, layout):
    inputs = [np.array(X, order=layout), np.array(dist(X)), cases.members(6), np.array([3.5, 2])]
    x, vector, members, k = given = copy.deepcopy(inputs)
    scale(x)
    for d in (dist(x), as_dist(vector)):
        cutree(hclust(d, method, members), k)
        assert_same_bits(d, inputs[1])
    for after, before in zip(given, inputs, strict=True):
        assert_same_bits(after, before)
        assert after.flags.writeable


@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("width", [1, 3])
def test_editing_an_array_later_changes_nothing(width, layout):
    expected = dist(X[:, :width])
    x, vector = np.array(X[:, :width], order=layout), np.array(expected)
    square = np.array(as_matrix(expected), order=layout)
    made = [dist(x), as_dist(vector), as_dist(square)]
    x[:], vector[:], square[:] = 0, 0, 0
    for d in made:
        assert_same_tree(hclust(d), vars(hclust(expected)))
        assert_same_bits(d, expected)


def test_editing_a_frame_later_changes_nothing():
    frame = pd.DataFrame(X.copy(), NAMES.copy())
    d = dist(frame)
    tree = hclust(d)
    frame.iloc[0] = 100
    frame.index.name = "animal"
    cutree(tree, 2).index.name = "beast"
    assert_same_bits(d, dist(X))
    pd.testing.assert_index_equal(d.labels, NAMES)
    pd.testing.assert_index_equal(tree.labels, NAMES)


@each("index", INDEXES)
def test_labels_line_up(index):
    frame = pd.DataFrame(X, index, ["u", "v", "w"])
    scaled = scale(frame)
    d = dist(scaled)
    tree, square = hclust(d), as_matrix(d)
    kept = [scaled.index, d.labels, tree.labels, square.index, square.columns]
    for labels in [*kept, as_dist(square).labels, cutree(tree, [2, 3]).index]:
        pd.testing.assert_index_equal(labels, index)
    assert scaled.columns.tolist() == ["u", "v", "w"]
    frame["cluster"] = cutree(tree, k=3)
    assert frame["cluster"].tolist() == cutree(hclust(dist(scale(X))), k=3).tolist()


@pytest.mark.parametrize("x", [X, pd.DataFrame(X), pl.DataFrame(X)], ids=type)
def test_no_labels_give_arrays(x):
    d = dist(x)
    tree = hclust(d)
    assert d.labels is None
    assert tree.labels is None
    for result in (as_matrix(d), cutree(tree, 2), cutree(tree, [2, 3])):
        assert type(result) is np.ndarray


def test_scale_gives_a_frame_for_a_frame():
    assert type(scale(X)) is np.ndarray
    assert type(scale(pd.DataFrame(X))) is pd.DataFrame


def test_several_cuts_are_columns_named_by_their_value():
    tree = hclust(dist(pd.Series(X[:, 0], NAMES)))
    assert cutree(tree, k=[3, 2]).columns.tolist() == [3, 2]
    assert cutree(tree, h=[0.5, 4]).columns.tolist() == [0.5, 4]
    assert type(cutree(tree, k=[3])) is pd.Series


def test_as_dist_takes_row_names_or_else_column_names():
    square = as_matrix(dist(X))
    assert as_dist(pd.DataFrame(square, NAMES, NAMES.str.upper())).labels.equals(NAMES)
    assert as_dist(pd.DataFrame(square, columns=NAMES)).labels.equals(NAMES)


@pytest.mark.parametrize("operation", [lambda d: d**2, lambda d: 1 - d, np.sqrt, lambda d: d + d])
def test_arithmetic_keeps_a_dist(operation):
    d = dist(pd.DataFrame(X, NAMES), "manhattan")
    result = operation(d)
    assert isinstance(result, Dist)
    assert (result.n, result.method, result.labels.tolist()) == (6, "manhattan", NAMES.tolist())
    assert_same_bits(result, operation(np.asarray(d)))


def test_augmented_assignment_leaves_the_old_dist_alone():
    d = old = dist(X)
    d **= 2
    assert_same_bits(d, np.asarray(dist(X)) ** 2)
    assert_same_bits(old, dist(X))


COPIES = {
    "itself": lambda value: value,
    "pickled": lambda value: pickle.loads(pickle.dumps(value)),
    "deep copy": copy.deepcopy,
}


@each("copied", COPIES)
@pytest.mark.parametrize("make", [dist, lambda frame: dist(frame) * 1], ids=["points", "vector"])
def test_a_dist_is_an_immutable_value(make, copied):
    d = copied(make(pd.DataFrame(X, NAMES)))
    assert (d.n, d.method, d.labels.tolist()) == (6, "euclidean", NAMES.tolist())
    assert_same_bits(d, dist(X))
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(d)[0] = 0
    for name in ("n", "labels", "method"):
        with pytest.raises(AttributeError):
            setattr(d, name, None)


@each("copied", COPIES)
def test_a_tree_is_an_immutable_value(copied):
    tree = copied(hclust(dist(pd.DataFrame(X, NAMES), "maximum"), "single"))
    assert (tree.method, tree.dist_method) == ("single", "maximum")
    assert tree.labels.equals(NAMES)
    assert_same_tree(tree, vars(hclust(dist(X, "maximum"), "single")))
    assert_same_bits(tree.leaves, tree.order - 1)
    for name in ("merge", "height", "order"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(tree, name)[0] = 0
        with pytest.raises(AttributeError):
            setattr(tree, name, None)


@pytest.mark.parametrize("x", [X, X / 7e5, pd.DataFrame(WITH_A_GAP["NaN"][:, 1], NAMES)], ids=type)
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("diag", [False, True])
def test_a_dist_prints_as_in_r(r, x, diag, upper):
    code = "capture.output(print(dist(x, diag = diag, upper = upper)))"
    expected = r(code, x=x, diag=diag, upper=upper)
    assert lines(str(dist(x, diag=diag, upper=upper))) == lines("\n".join(expected))


def test_a_tree_prints_as_in_r(r):
    code = "tree <- hclust(dist(x), 'average'); tree$call <- NULL; capture.output(print(tree))"
    assert lines(str(hclust(dist(X), "average"))) == lines("\n".join(r(code, x=X)))


def lines(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def abbreviations(names):
    return sorted({name[:length] for name in names for length in range(len(name) + 1)})


def r_spells_out(r, call, short):
    return r(f"tryCatch({call}, error = function(e) '')", x=X, short=short)[0]


def test_metrics_are_abbreviated_as_in_r(r):
    for short in [*abbreviations([*cases.METRICS, "euclidian"]), "Euclidean", "cosine"]:
        if expected := r_spells_out(r, "attr(dist(x, short), 'method')", short):
            assert dist(X, short).method == expected
        else:
            with pytest.raises(ValueError, match="manhattan"):
                dist(X, short)


@pytest.mark.filterwarnings("ignore:.*ward")
def test_linkages_are_abbreviated_as_in_r(r):
    for short in [*abbreviations(cases.LINKAGES), "Ward.D", "weighted"]:
        if expected := r_spells_out(r, "suppressMessages(hclust(dist(x), short))$method", short):
            assert hclust(dist(X), short).method == expected
        else:
            with pytest.raises(ValueError, match=r"ward\.D2|median|centroid"):
                hclust(dist(X), short)
