"""Comparisons with no tolerance."""

import numpy as np


def assert_same_bits(ours, expected):
    """Equal shapes and equal doubles, signs of zero included. NA and NaN count as one value."""
    ours, expected = np.asarray(ours, dtype=float), np.asarray(expected, dtype=float)
    assert ours.shape == expected.shape
    same = (ours.view(np.int64) == expected.view(np.int64)) | (np.isnan(ours) & np.isnan(expected))
    if not same.all():
        first = tuple(np.argwhere(~same)[0].tolist())
        raise AssertionError(
            f"{(~same).sum()} of {same.size} values differ, first at {first}: "
            f"{float(ours[first]).hex()} is not {float(expected[first]).hex()}"
        )


def assert_same_tree(ours, expected):
    """`expected` is R's hclust object, as the `r` fixture returns it."""
    np.testing.assert_array_equal(ours.merge, expected["merge"])
    assert_same_bits(ours.height, expected["height"])
    np.testing.assert_array_equal(ours.order, expected["order"])
