import warnings
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyhclust import cor, options
from pyhclust._tables.cor import in_turn
from pyhclust._tables.cor.short import MOST_ROWS
from pyhclust.validation._session import RError
from tests import cases
from tests.exact import assert_same_bits

USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
METHODS = ("pearson", "spearman", "kendall")


def assert_matches_r(r, x, y, use, method):
    """The same bits, the same warning or none, and an error where R stops."""
    if y is None and x.shape[1] == 1 and use == "pairwise.complete.obs" and method != "pearson":
        y = x  # R's cor(x) trips over its own bookkeeping here.
    try:
        expected = r("cor(x, y, use, method)", x=x, y=y, use=use, method=method)
    except RError:
        with pytest.raises(ValueError, match=r"missing value|no row is complete|empty"):
            cor(x, y, use, method)
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_same_bits(cor(x, y, use, method), expected)
    # Whether R warns beside a column with gaps depends on the order of the columns.
    if use != "everything" or not any(np.isnan(each).any() for each in (x, y) if each is not None):
        assert ["constant" in str(each.message) for each in caught] == [True] * bool(r.warnings)


def assert_all_forms_match_r(r, x, method, uses=USES):
    for use in uses:
        assert_matches_r(r, x, None, use, method)
        assert_matches_r(r, x[:, :3], x[:, ::-1], use, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["USArrests", "airquality", "mtcars", "state.x77", "longley"])
def test_real_tables_match_r(r, name, method):
    assert_all_forms_match_r(r, r(f"unname(as.matrix({name})) + 0"), method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", cases.KINDS)
def test_seeded_tables_match_r(r, kind, method):
    assert_all_forms_match_r(r, cases.table(kind, 30, 19), method, ["everything", "pairwise"])


@pytest.mark.parametrize("rows", [2, 7, 64, 101, MOST_ROWS, MOST_ROWS + 1])
def test_wide_tables_match_r_with_and_without_the_shortcut(r, rows):
    x = np.hstack(
        [cases.table(kind, rows, 12) for kind in cases.KINDS if kind not in ("huge", "tiny")]
    )
    x = np.hstack([x, x[:, :24].astype(np.float32), np.sort(x[:, :24], axis=0)])
    assert_matches_r(r, x[:, :70], x[:, ::-1], "everything", "pearson")
    assert_all_forms_match_r(r, x, "pearson", ["everything"])


@pytest.mark.parametrize("method", METHODS)
@given(x=cases.tables(), data=st.data())
def test_awkward_values_match_r(r, method, x, data):
    split = data.draw(st.integers(1, x.shape[1]))
    for use in USES:
        assert_matches_r(r, x, None, use, method)
        assert_matches_r(r, x[:, :split], x[:, split - 1 :], use, method)
        assert_matches_r(r, x[:, :1], x[:, -1:], use, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("use", USES)
def test_constant_missing_and_infinite_columns_match_r(r, use, method):
    columns = [[1, 2, 4], [7, 7, 7], [1, np.nan, 2], [7, np.nan, 7], [1, np.inf, 2], [np.nan] * 3]
    for a in np.array(columns)[:, :, np.newaxis]:
        assert_matches_r(r, a, None, use, method)
        assert_matches_r(r, np.nan_to_num(a[:1]), None, use, method)
        for b in np.array(columns)[:, :, np.newaxis]:
            assert_matches_r(r, a, b, use, method)
            assert_matches_r(r, np.hstack([a, b]), None, use, method)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("use", ["everything", "pairwise"])
def test_many_tiles_with_a_few_extreme_columns_match_r(r, use, threads):
    x = cases.table("one_decimal", 25, 403)
    x[:, 7] *= 1e-30
    x[:, 70] *= 1e200
    x[:, 300] *= 1e-200
    x[3, 5], x[4, 390] = np.nan, np.inf
    with options(threads=threads):
        assert_matches_r(r, x, None, use, "pearson")
        assert_matches_r(r, x, x[:, 100:233], use, "pearson")


@pytest.mark.parametrize("method", METHODS)
def test_tall_tables_match_r(r, method):
    rows = 700 if method == "kendall" else 40_000
    assert_all_forms_match_r(r, cases.table("missing", rows, 11), method, ["complete", "pairwise"])


@pytest.mark.parametrize("kind", cases.KINDS)
def test_narrow_tables_match_r(r, kind):
    x = cases.table(kind, 20_001, 3)
    x = np.column_stack([x, np.sort(x[:, 0]), x[:, 1].clip(-9, 9).astype(np.float32)])
    assert_all_forms_match_r(r, x, "pearson", ["everything", "pairwise"])


@given(x=cases.tables())
def test_awkward_values_match_r_one_pair_at_a_time(r, x):
    with mock.patch.object(in_turn, "_FEWEST_ROWS_A_PAIR", 0):
        assert_all_forms_match_r(r, x, "pearson", ["everything", "pairwise"])


@pytest.mark.parametrize("kind", cases.KINDS)
@pytest.mark.parametrize("has_x87", [False, True])
def test_pairs_side_by_side_and_in_turn_match_r(r, kind, has_x87):
    with mock.patch.object(in_turn, "HAS_X87", has_x87):
        for shape in (30, 19), (MOST_ROWS + 1, 70):
            assert_all_forms_match_r(r, cases.table(kind, *shape), "pearson", ["everything"])


def test_tall_tables_side_by_side_match_r(r):
    x = cases.table("missing", 4_000, 12).round(1)
    with mock.patch.object(in_turn, "HAS_X87", False):
        assert_all_forms_match_r(r, x, "pearson", ["pairwise"])


def test_ranks_whose_sums_outgrow_a_double_match_r(r):
    x = np.random.default_rng(1).integers(0, 1000, (600_000, 2)).astype(float)
    x[0, 0], x[:, 1] = np.nan, x[:, 0] + x[:, 1]
    assert_matches_r(r, x[:, :1], x[:, 1:], "pairwise", "spearman")


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_ranks_over_several_panels_match_r(r, method):
    assert_all_forms_match_r(r, cases.table("missing", 8, 70), method, ["pairwise"])


@pytest.mark.parametrize("use", ["everything", "pairwise"])
def test_sizes_at_both_ends_of_the_fast_range_match_r(r, use):
    rng = np.random.default_rng(1)
    sizes = rng.choice([0, 2.0**-128, -(2.0**-128), 2.0**127, -(2.0**127)], (6, 200))
    assert_matches_r(r, sizes * (1 + rng.integers(0, 2, sizes.shape) * 2.0**-52), None, use, "p")


def test_kendall_rounds_its_roots_as_r_does(r):
    """9,740 ordered pairs are untied, and that root differs when taken in 80 bits first."""
    tied = np.concatenate([np.zeros(13), [1, 1, 2, 2], np.arange(3, 86)])
    rng = np.random.default_rng(1)
    assert_all_forms_match_r(r, np.array([rng.permutation(tied) for _ in range(6)]).T, "kendall")


def test_two_vectors_give_a_float(r):
    x, y = cases.table("gaussian", 20, 2).T
    result = cor(pd.Series(x, name="x"), y)
    assert type(result) is float
    assert_same_bits([result], r("cor(x, y)", x=x, y=y))


def test_labels_follow_the_columns():
    frame = pd.DataFrame(cases.table("gaussian", 5, 3), columns=list("abc"))
    assert cor(frame).index.tolist() == cor(frame).columns.tolist() == list("abc")
    across = cor(frame[["a", "b"]], frame["c"])
    assert (across.index.tolist(), across.columns.tolist()) == (["a", "b"], ["c"])
    assert isinstance(cor(frame.to_numpy()), np.ndarray)


def test_no_rows_or_no_columns():
    assert_same_bits(cor(np.empty((0, 2))), np.full((2, 2), np.nan))
    assert cor(np.empty((3, 0))).shape == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3],), "x is a vector"),
        (([1, 2, 3], [1, 2]), "x has 3 rows, but y has 2"),
        (([1, 2], [1, 2], "some"), "use must be one of"),
        (([1, 2], [1, 2], "all", "tau"), "method must be one of"),
        (([1, 2], pd.Series({"p": 1, "q": None}, name="v"), "all"), "y .* row 'q', column 'v'"),
        (([1, None], [None, 2], "complete"), "no row is complete"),
        ((np.empty((0, 2)), None, "pairwise"), "x is empty"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        cor(*arguments)


def test_a_result_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="3,000,000 by 3,000,000"):
        cor(np.ones((2, 3_000_000)))
