import string

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import table

IN_ENGLISH = """(function() {{
    icuSetCollate(locale = "en_US")
    on.exit(icuSetCollate(locale = "default"))
    {}
}})()"""


@pytest.mark.parametrize(
    "alphabet",
    [string.printable, "aAbB 1_-.", "aeoszlncduAEOSZLáàâäãåąéèêëěęóôöõőøØšśßžźżłŁñńçčđüůÉÅÖæÆœ€£°"],
    ids=["ascii", "few", "accents"],
)
def test_text_levels_are_in_r_order(r, alphabet):
    rng = np.random.default_rng(1)
    words = ["".join(rng.choice(list(alphabet), rng.integers(0, 4))) for _ in range(5000)]
    levels, counts = r(IN_ENGLISH.format("t <- table(x); list(names(t), c(t))"), x=words)
    ours = table(words)
    assert ours.index.tolist() == levels.tolist()
    assert ours.tolist() == counts.tolist()


@pytest.mark.parametrize("use_na", ["no", "ifany", "always"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_counts_match_r(r, count, use_na):
    values = [10, 9, -1, 0.0, -0.0, 0.3, 0.1 + 0.2, 1e15, np.inf, np.nan]
    x = np.random.default_rng(1).choice(values, (60, count))
    code = "x[is.na(x)] <- NA; table(as.data.frame(x), useNA = use_na)"
    expected = r(code, x=x, use_na=use_na)
    ours = table(*x.T, use_na=use_na)
    np.testing.assert_array_equal(np.ravel(ours), np.ravel(expected))


def test_long_whole_numbers_stay_apart():
    assert table([1e15, 1e15 + 2]).tolist() == [1, 1]


def test_a_level_seen_only_beside_a_missing_value_stays():
    counts = table([1, 2, None], ["a", "b", "c"])
    assert counts.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    "sizes",
    [
        pd.Categorical(["low", "high", "high", None], ["low", "mid", "high"]),
        pl.Series(["low", "high", "high", None], dtype=pl.Enum(["low", "mid", "high"])),
    ],
)
def test_a_categorical_keeps_its_order_and_unused_levels(sizes):
    assert list(table(sizes).items()) == [("low", 1), ("mid", 0), ("high", 2)]


@pytest.mark.parametrize(
    ("factor", "expected"),
    [
        ([True, None, False, True], [(False, 1), (True, 2)]),
        (pd.array([10, 9, None], "Int64"), [(9, 1), (10, 1)]),
        (np.ma.array([10, 9, 8], mask=[0, 0, 1]), [(9, 1), (10, 1)]),
        ([10, 9, "a", "9"], [("10", 1), ("9", 2), ("a", 1)]),
        (np.array([[1, 2], [2, 2]]), [(1, 1), (2, 3)]),
        ([None, None], []),
        ([], []),
    ],
)
def test_kinds_of_vector(factor, expected):
    assert list(table(factor).items()) == expected


def test_factors_are_matched_by_position_and_keep_their_names():
    counts = table(
        pd.Series([1, 2], ["p", "q"], name="cut"), kind=pd.Series(["x", "y"], ["r", "p"])
    )
    assert counts.to_numpy().tolist() == [[1, 0], [0, 1]]
    assert (counts.index.name, counts.columns.name) == ("cut", "kind")


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, pl.DataFrame, lambda x: pd.MultiIndex.from_frame(pd.DataFrame(x))]
)
def test_a_frame_stands_for_its_columns(frame):
    columns = {"a": [1, 1, 2], "b": ["x", "y", "y"]}
    pd.testing.assert_frame_equal(table(frame(columns)), table(**columns))


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="at least one factor"):
        table()
    with pytest.raises(ValueError, match=r"same length, but they have \[2, 3\]"):
        table([1, 2], [1, 2, 3])
    with pytest.raises(TypeError, match="not of type set"):
        table({1, 2})
    with pytest.raises(TypeError, match="no option useNA"):
        table([1], useNA="ifany")
    with pytest.raises(MemoryError, match="cells"):
        table(*[np.arange(10_000)] * 4)
