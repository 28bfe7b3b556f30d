"""Comparisons with no tolerance."""

import numpy as np
import pandas as pd


def assert_same_bits(ours, expected):
    """Equal shapes and equal doubles, signs of zero included. NA and NaN count as one value."""
    ours, expected = _doubles(ours), _doubles(expected)
    assert ours.shape == expected.shape
    same = (ours.view(np.int64) == expected.view(np.int64)) | (np.isnan(ours) & np.isnan(expected))
    if not same.all():
        first = tuple(np.argwhere(~same)[0].tolist())
        raise AssertionError(
            f"{(~same).sum()} of {same.size} values differ, first at {first}: "
            f"{float(ours[first]).hex()} is not {float(expected[first]).hex()}"
        )


def assert_same_tree(ours, expected):
    """`expected` is an `Hclust` from R, or a dict of its parts."""
    parts = expected if isinstance(expected, dict) else vars(expected)
    np.testing.assert_array_equal(ours.merge, parts["merge"])
    assert_same_bits(ours.height, parts["height"])
    np.testing.assert_array_equal(ours.order, parts["order"])


def _doubles(values):
    if isinstance(values, np.ma.MaskedArray):
        return values.astype(float).filled(np.nan)
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.to_numpy(float, na_value=np.nan)
    return np.asarray(values, dtype=float)
