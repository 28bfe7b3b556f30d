import numpy as np
import pandas as pd
import pytest

from pyhclust import Hclust, as_matrix, cutree, dist, hclust, silhouette


def test_editing_the_array_behind_an_index_changes_no_label():
    ids = np.array([7, 8, 9])
    d = dist(pd.Series([0, 1, 5], pd.Index(ids, copy=False)))
    ids[0] = 0
    assert d.labels.tolist() == [7, 8, 9]


def test_naming_the_index_of_a_result_names_no_other():
    d = dist(pd.Series([0, 1, 5], list("abc")))
    square, clusters = as_matrix(d), cutree(hclust(d), 2)
    for result in silhouette(clusters, d), square, clusters:
        result.index.name = "site"
    assert d.labels.name is None
    assert square.columns.name is None


def test_a_set_has_no_order_to_label_by():
    with pytest.raises(TypeError, match="labels must be a sequence, not set"):
        Hclust([[-1, -2]], [1], [1, 2], labels={"a", "b"})
