"""Faults that people report when they port R's clustering. The answers are R 4.5.3's."""

import numpy as np
import pandas as pd
import pytest

from pyhclust import as_matrix, cutree, dist, hclust, scale
from tests.exact import assert_same_bits


def test_old_scripts_say_ward():
    with pytest.warns(UserWarning, match=r"ward\.D"):
        tree = hclust(dist([0, 1, 3, 7, 12, 21]), "ward")
    assert tree.method == "ward.D"
    assert_same_bits(tree.height, [1, 3, 5, 13.666666666666666, 24.666666666666668])
    assert cutree(tree, 2).tolist() == [1, 1, 1, 2, 2, 2]


def test_ties_decide_the_clusters():
    tree = hclust(dist([[4, 2], [0, 2], [2, 3], [3, 2], [2, 2]]))
    assert cutree(tree, 2).tolist() == [1, 2, 1, 1, 1]


def test_a_cut_exactly_at_a_height_applies_that_merge():
    assert cutree(hclust(dist([0, 2, 10, 15])), h=5).tolist() == [1, 1, 2, 2]


def test_heights_that_go_down():
    tree = hclust(dist([[0, 0], [10, 0], [5, 9], [40, 3]]), "centroid")
    assert_same_bits(tree.height, [10, 7.795630140987001, 31.858481384032412])
    assert cutree(tree, k=3).tolist() == [1, 1, 2, 3]
    with pytest.raises(ValueError, match=r"\bk\b"):
        cutree(tree, h=9)


def test_no_clusters():
    with pytest.raises(ValueError, match="between 1 and 4"):
        cutree(hclust(dist([0, 2, 10, 15])), k=0)


def test_clusters_are_numbered_by_first_appearance():
    assert cutree(hclust(dist([1, 2, 50, 20, 22])), 3).tolist() == [1, 1, 2, 3, 3]


def test_one_missing_cell():
    tree = hclust(dist([[1, 2, 3], [2, None, 5], [7, 8, 6], [9, 9, 9]]))
    assert_same_bits(tree.height, [2.7386127875258306, 3.7416573867739413, 12.206555615733702])


def test_two_rows_share_no_column():
    x = pd.DataFrame([[1, None], [None, 2], [3, 4]], index=["ant", "bee", "cod"])
    with pytest.raises(ValueError, match=r"'ant'.*'bee'"):
        hclust(dist(x))


def test_a_constant_column():
    scaled = scale([[1, 7], [2, 7], [6, 7]])
    assert np.isnan(scaled[:, 1]).all()
    assert_same_bits(dist(scaled), [0.5345224838248487, 2.6726124191242437, 2.1380899352993947])


def test_a_distance_matrix_taken_for_data():
    with pytest.raises(TypeError, match="as_dist"):
        hclust(as_matrix(dist([0, 1, 5])))


def test_a_deep_tree():
    tree = hclust(dist(np.arange(1, 1501) ** 2), "single")
    assert tree.order[:3].tolist() == [1500, 1499, 1498]
    assert cutree(tree, 2).tolist() == [1] * 1499 + [2]
