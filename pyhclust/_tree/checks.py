"""Checks on the parts of a tree. Kernels do not check indexes, so nothing malformed may pass."""

from typing import Any

import numpy as np

from pyhclust._inputs.tables import as_table, as_vector
from pyhclust._runtime.arrays import Floats, Ints


def checked_merge(merge: Any) -> Ints:
    nodes = as_table(merge, "merge").values
    if len(nodes) < 1 or nodes.shape[1] != 2:
        raise ValueError(
            f"merge must have n - 1 rows and 2 columns, but its shape is {nodes.shape}"
        )
    n = len(nodes) + 1
    steps = np.arange(1, n)[:, np.newaxis]
    exists = (nodes == np.trunc(nodes)) & (nodes != 0) & (nodes >= -n) & (nodes < steps)
    if not exists.all():
        row, column = np.argwhere(~exists)[0]
        raise ValueError(
            f"row {row + 1} of merge holds {nodes[row, column]:.15g}, which is neither an "
            f"observation (-1 to -{n}) nor an earlier step"
        )
    checked = np.array(nodes, np.int64, order="C")
    repeated = np.flatnonzero(np.bincount(checked.ravel() + n) > 1) - n
    if repeated.size:
        rows = np.argwhere(checked == repeated[0])[:2, 0] + 1
        raise ValueError(f"merge uses {repeated[0]} twice, in rows {rows[0]} and {rows[1]}")
    return checked


def checked_height(height: Any, n: int) -> Floats:
    values = as_vector(height, "height")
    if len(values) != n - 1:
        raise ValueError(f"height has {len(values)} values for {n - 1} merges")
    if not np.isfinite(values).all():
        step = np.flatnonzero(~np.isfinite(values))[0]
        raise ValueError(f"the height of step {step + 1} is {values[step]}; it must be finite")
    return values.copy()


def checked_order(order: Any, n: int) -> Ints:
    values = as_vector(order, "order")
    if not np.array_equal(np.sort(values), np.arange(1, n + 1)):
        raise ValueError(f"order must list each of the observations 1 to {n} once")
    return values.astype(np.int64)
