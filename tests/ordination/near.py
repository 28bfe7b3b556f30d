"""The one comparison with a tolerance: R's own results differ so between builds of LAPACK."""

import numpy as np


def distance_from(ours, theirs):
    """As a share of the largest value, after turning each column of a matrix R's way."""
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    assert ours.shape == theirs.shape
    signs = np.sign((ours * theirs).sum(axis=0)) if ours.ndim == 2 else 1
    return np.abs(ours * signs - theirs).max() / np.abs(theirs).max()


def assert_near(ours, theirs):
    assert distance_from(ours, theirs) < 1e-12
