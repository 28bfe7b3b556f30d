"""From the medoids to the clusters, and to all that R reports about them."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import Table
from pyhclust._partition.pam.result import Pam, SilInfo
from pyhclust._partition.surroundings import Surroundings, surroundings
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, kernel

_PHASES = ["build", "swap"]
_FIGURES = ["size", "max_diss", "av_diss", "diameter", "separation"]
_ISOLATION = ["no", "L", "L*"]


class Partition(NamedTuple):
    """Clusters count from 0, in the order in which they first appear."""

    medoids: Ints
    codes: Ints
    to_medoid: Floats


def partition_of(medoids: Ints, to_medoids: Floats) -> Partition:
    """`to_medoids` has a row of distances for each of `medoids`."""
    return Partition(*_partition(medoids, np.argsort(medoids), np.ascontiguousarray(to_medoids)))


def clustering_of(partition: Partition, labels: Labels) -> Any:
    return partition.codes + 1 if labels is None else pd.Series(partition.codes + 1, labels.copy())


def described(
    partition: Partition,
    objective: tuple[float, float],
    d: Dist,
    table: Table | None,
    keeps_diss: bool,
    keeps_data: bool,
) -> Pam:
    medoids, codes, _ = partition
    sizes = np.bincount(codes)
    around = surroundings(d, codes, sizes, "pam: silhouettes", with_extremes=True)
    figures, isolation, widths = _summarise(partition, sizes, around)
    silinfo = partial(_silinfo, codes, sizes, around.neighbor, widths, d.labels)
    return Pam(
        _medoids(medoids, d.labels, table),
        medoids + 1,
        clustering_of(partition, d.labels),
        partial(pd.Series, objective, _PHASES),
        partial(_isolation, isolation),
        partial(pd.DataFrame, figures, columns=_FIGURES),
        silinfo if len(medoids) > 1 else None,
        d if keeps_diss else None,
        _like(table, d._source.points.copy(), d.labels) if table and keeps_data else None,
    )


def _medoids(medoids: Ints, labels: Labels, table: Table | None) -> Any:
    if table is None:
        return medoids + 1 if labels is None else labels[medoids].to_numpy()
    return _like(table, table.values[medoids], None if labels is None else labels[medoids])


def _like(table: Table, rows: Floats, labels: Labels) -> Any:
    if labels is None and not table.is_frame:
        return rows
    return pd.DataFrame(rows, None if labels is None else labels.copy(), table.columns, copy=False)


def _isolation(codes: Ints) -> "pd.Series[Any]":
    levels = pd.Categorical.from_codes(codes, pd.Index(_ISOLATION))
    return pd.Series(levels, pd.RangeIndex(1, len(codes) + 1))


def _silinfo(codes: Ints, sizes: Ints, neighbor: Ints, widths: Floats, labels: Labels) -> SilInfo:
    order = np.lexsort((-widths, codes))
    codes, widths = codes[order], widths[order]
    sums = np.bincount(codes, widths)  # Like `cumsum`, it adds from first to last.
    columns = {"cluster": codes + 1, "neighbor": neighbor[order] + 1, "sil_width": widths}
    frame = pd.DataFrame(columns, order + 1 if labels is None else labels[order], copy=False)
    return SilInfo(frame, sums / sizes, float(sums.cumsum()[-1] / len(codes)))


@kernel
def _partition(medoids: Ints, rising: Ints, to_medoids: Floats) -> tuple[Ints, Ints, Floats]:
    k, n = to_medoids.shape
    codes, to_medoid = np.empty(n, np.int64), np.empty(n)
    for place in rising:
        for point in range(n):
            if place == rising[0] or to_medoids[place, point] < to_medoid[point]:
                codes[point], to_medoid[point] = place, to_medoids[place, point]
    code_of, in_order, seen = np.empty(k, np.int64), np.empty(k, np.int64), 0
    for place in range(k):
        codes[medoids[place]], to_medoid[medoids[place]], code_of[place] = place, 0.0, -1
    for point in range(n):
        place = codes[point]
        if code_of[place] < 0:
            code_of[place], in_order[seen], seen = seen, medoids[place], seen + 1
        codes[point] = code_of[place]
    return in_order, codes, to_medoid


@kernel
def _summarise(
    partition: Partition, sizes: Ints, around: Surroundings
) -> tuple[Floats, Ints, Floats]:
    """Each cluster's `_FIGURES` and the code of its isolation, and each observation's width."""
    k, n = len(sizes), len(partition.codes)
    figures, isolation, widths = np.zeros((k, 5)), np.empty(k, np.int64), np.empty(n)
    for code in range(k):
        figures[code, 0], figures[code, 1] = sizes[code], -math.inf
        figures[code, 4] = math.inf if k > 1 else 0.0
        isolation[code] = k > 1 and sizes[code] > 1
    for point in range(n):
        code, d = partition.codes[point], partition.to_medoid[point]
        farthest, nearest = around.extremes[0, point], around.extremes[1, point]
        own = figures[code]
        own[1], own[2] = max(own[1], d), own[2] + d
        own[3], own[4] = max(own[3], farthest), min(own[4], nearest)
        isolation[code] &= farthest < nearest
        is_alone = sizes[code] == 1
        widths[point] = 0.0 if is_alone else _width(around.inside[point], around.outside[point])
    for code in range(k):
        figures[code, 2] /= sizes[code]
        isolation[code] += isolation[code] and figures[code, 3] < figures[code, 4]
    return figures, isolation, widths


@inline
def _width(a: float, b: float) -> float:
    """The silhouette width as `pam` rounds it, kept within -1 and 1 for negative distances."""
    if a <= 0:
        return 1.0 if b > 0 else 0.0
    if b <= 0:
        return -1.0
    return 1 - a / b if a < b else b / a - 1
