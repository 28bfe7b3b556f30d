import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

from pyhclust import dist, options, scale, scaling
from tests import cases
from tests.exact import assert_same_bits

DATA = Path(__file__).parents[2] / "fixtures" / "data"


@pytest.fixture
def arrests():
    return pd.read_csv(DATA / "usarrests.csv", index_col=0)


def assert_matches_r(r, x):
    vector = np.resize([0.1, -3.0, 0.0, np.nan, np.inf], x.shape[1])
    for center, spread in itertools.product([True, False, vector], repeat=2):
        scaled, centres, scales = r(
            """s <- scale(x, center, spread)
            list(s, attr(s, "scaled:center"), attr(s, "scaled:scale"))""",
            x=x,
            center=center,
            spread=spread,
        )
        assert_same_bits(scale(x, center, spread), scaled)
        for ours, expected in zip(scaling(x, center, spread), (centres, scales), strict=True):
            if expected is None:
                assert ours is False
            else:
                assert_same_bits(ours, expected)


@pytest.mark.parametrize("name", ["USArrests", "airquality", "mtcars", "state.x77", "volcano"])
def test_real_tables_match_r(r, name):
    assert_matches_r(r, r(f"as.matrix({name}) + 0"))


@pytest.mark.parametrize("kind", cases.KINDS)
def test_seeded_tables_match_r(r, kind):
    assert_matches_r(r, cases.table(kind, 40, 75))


@given(x=cases.tables())
def test_awkward_values_match_r(r, x):
    assert_matches_r(r, x)


def test_one_row_matches_r(r):
    assert_matches_r(r, np.array([[1.5, np.nan, 0.0]]))


@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_an_empty_table_keeps_its_shape(shape):
    assert scale(np.empty(shape)).shape == shape


def test_a_constant_column_becomes_nan_and_drops_out_of_distances():
    scaled = scale([[1, 7], [2, 7], [6, 7]])
    assert np.isnan(scaled[:, 1]).all()
    assert_same_bits(dist(scaled), [0.5345224838248487, 2.6726124191242437, 2.1380899352993947])


def test_labels_follow_the_data(arrests):
    scaled = scale(arrests)
    assert scaled.index.equals(arrests.index)
    assert scaled.columns.equals(arrests.columns)
    pd.testing.assert_frame_equal(scale(arrests["Rape"]), scaled[["Rape"]], check_exact=True)
    assert isinstance(scale(pd.DataFrame([[1], [2]])), pd.DataFrame)
    assert scale([1, 2, 3]).shape == (3, 1)


@pytest.mark.parametrize("order", ["C", "F"])
def test_the_input_is_untouched(order):
    x = np.array([[1.0, 5.0], [2.0, 9.0]], order=order)
    assert not np.shares_memory(scale(x, False, False), x)
    scale(x)
    assert x.tolist() == [[1, 5], [2, 9]]


def test_a_scaling_applies_to_new_data_by_label(arrests):
    new = arrests.iloc[:3, ::-1]
    assert_same_bits(scale(new, *scaling(arrests)), scale(arrests).iloc[:3, ::-1])


def test_numbered_columns_are_matched_by_label_too():
    x = pd.DataFrame([[1, 10, 100], [3, 30, 300]])
    assert_same_bits(scale(x[[2, 0, 1]], x.mean(), False), [[-100, -1, -10], [100, 1, 10]])
    assert_same_bits(scale(x, x.mean()[::-1], False), [[-1, -10, -100], [1, 10, 100]])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_of_one_row_is_matched_by_label(frame):
    assert_same_bits(
        scale(frame({"a": [1], "b": [5]}), frame({"b": [5], "a": [1]}), False), [[0, 0]]
    )


def test_labels_on_one_side_only_are_matched_by_position(arrests):
    used, expected = scaling(arrests), scale(arrests)
    assert_same_bits(scale(arrests.to_numpy(), *used), expected)
    assert_same_bits(scale(arrests, used.center.reset_index(drop=True)), expected)


@pytest.mark.parametrize(
    ("center", "error", "message"),
    [
        (1, ValueError, "each of the 2 columns of x, not 1"),
        ([1, 2, 3], ValueError, "each of the 2 columns of x, not 3"),
        (None, TypeError, "True, False or one number"),
        ("mean", TypeError, "True, False or one number"),
        ([True, False], TypeError, "True, False or one number"),
        (pd.Series({"a": 1, "c": 2}), ValueError, "no value for column 'b'"),
    ],
)
def test_bad_centres_are_refused(center, error, message):
    with pytest.raises(error, match=message):
        scale(pd.DataFrame({"a": [1, 2], "b": [3, 5]}), center)


def test_repeated_labels_in_another_order_are_refused():
    x = pd.DataFrame([[1, 2, 3]], columns=list("aab"))
    with pytest.raises(ValueError, match="repeated labels"):
        scale(x, pd.Series([3, 1, 2], list("baa")))


def test_a_table_past_the_memory_budget_is_refused():
    with options(memory=1000), pytest.raises(MemoryError, match="values of x"):
        scale(np.ones((100, 100)))
