"""Put a table to `FUNcluster` for each k."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._partition.kmeans.kmeans import clusters_for_each, kmeans
from pyhclust._runtime.arrays import Floats
from pyhclust._tree.recall import recalling
from pyhclust._tree.tree import Hclust

CUT_IT = "Pass a function that cuts the tree, such as lambda x, k: cutree(hclust(dist(x)), k)"
_CALL = "FUNcluster(x, k)"
_PARTS = ("cluster", "clustering", "labels_")
_OF_KMEANS = {"iter_max", "nstart", "algorithm"}


def partitions_of(table: Table, function: "partial[Any]", most: int) -> Floats:
    """A row for each k from 1 to `most`, with a finite label for each row of the table."""
    partitions, ks = np.zeros((most, len(table.values))), range(2, most + 1)
    if function.func is kmeans and not function.args and function.keywords.keys() <= _OF_KMEANS:
        partitions[1:] = clusters_for_each(table.values, ks, **function.keywords)
        return partitions
    given = table.for_user()
    with recalling():
        for k in ks:  # As in R, a change to the table is lost.
            partitions[k - 1] = _clusters_in(function(given.copy(), k), table)
    if not np.isfinite(partitions).all():
        k = int(np.isfinite(partitions).all(axis=1).argmin()) + 1
        raise ValueError(f"{_CALL} gave a cluster that is missing or infinite, for k = {k}")
    return partitions


def _clusters_in(result: Any, table: Table) -> Floats:
    if isinstance(result, Hclust):
        raise TypeError(f"{_CALL} must give clusters, not an Hclust. {CUT_IT}")
    if isinstance(result, Mapping):
        result = next((result[name] for name in _PARTS if name in result), result)
    elif not isinstance(result, np.ndarray | pd.Series):
        result = next((getattr(result, name) for name in _PARTS if hasattr(result, name)), result)
    if table.rows is not None:
        require_same_order(result, _CALL, table.rows, "x.index")
    if isinstance(getattr(result, "dtype", None), pd.CategoricalDtype):
        codes = pd.Categorical(result).codes
        result = np.where(codes < 0, np.nan, codes)
    clusters = as_vector(result, _CALL)
    if len(clusters) != len(table.values):
        raise ValueError(
            f"{_CALL} must give a cluster for each of the {len(table.values):,} rows, but it gave "
            f"{len(clusters):,}"
        )
    return clusters
