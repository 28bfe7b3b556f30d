"""R's `kmeans`: its arguments, its starting centres and its result."""

import math
import sys
import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.sums import column_means, total
from pyhclust._inputs.arguments import as_count, match_choice
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import Pairwise, Table, as_square_table
from pyhclust._partition.kmeans.centres import Points, as_points
from pyhclust._partition.kmeans.result import KMeans
from pyhclust._partition.kmeans.search import Run, best_run
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints, for_kernel
from pyhclust._tables.random.generator import Generator, stream_of
from pyhclust._tables.random.sampling import even_samples
from pyhclust._tables.random.stream import Stream

_ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")
_LARGEST_COUNT = 2**31 - 1  # As in R.


def kmeans(
    x: Any,
    centers: Any,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    *,
    generator: Generator | None = None,
) -> KMeans:
    """The k-means clusters of the rows of `x`, as a `KMeans`.

    `centers` is the number of clusters, or a table of their first centres. For a number, the best
    of `nstart` runs from random rows is kept. They are the rows that R draws after the same
    `set_seed`, or for the seed of `generator`. A run stops after `iter_max` passes. `algorithm` is
    "Hartigan-Wong", "Lloyd" (or "Forgy") or "MacQueen". A `Dist` stands for its square form.

    >>> from pyhclust import set_seed
    >>> set_seed(1)
    >>> kmeans([0, 1, 10, 11, 12], 2).cluster
    array([1, 1, 2, 2, 2])
    """
    table, given = as_square_table(x, copies=3), as_square_table(centers, "centers")
    stream = stream_of(generator)
    iter_max, nstart, algorithm = _checked_options(iter_max, nstart, algorithm)
    memory.require(3 * table.values.nbytes + 100 * len(table.values), "kmeans")
    values = _checked_values(table, "x")
    if given.values.size == 1:
        k = as_count(given.values, "centers")
        candidates, starts = values, _drawn_starts(values, k, nstart, stream)
    else:
        columns = "x.labels" if isinstance(x, Pairwise) else "x.columns"
        by_label, by_position = f"centers[{columns}]", "centers.to_numpy()"
        refuse_another_order(given.columns, table.columns, "centers", by_label, by_position)
        candidates = _checked_centres(_checked_values(given, "centers"), values)
        k, starts = len(candidates), np.arange(len(candidates))[np.newaxis]
    if k == 1:
        algorithm = "MacQueen"
    best = _best(as_points(values), candidates, starts, algorithm, iter_max)
    return _result(best, _total_squares(values), table)


def clusters_for_each(
    x: Floats, ks: range, iter_max: int = 10, nstart: int = 1, algorithm: str = "Hartigan-Wong"
) -> list[Ints]:
    """The clusters, from 0, that `kmeans` finds for each k in turn. No k may be 1."""
    iter_max, nstart, algorithm = _checked_options(iter_max, nstart, algorithm)
    stream, points = stream_of(None), as_points(x := _checked_values(Table(x), "x"))
    starts = (_drawn_starts(x, k, nstart, stream) for k in ks)
    return [_best(points, x, each, algorithm, iter_max).fit.cluster for each in starts]


def _best(points: Points, candidates: Floats, starts: Ints, algorithm: str, iter_max: int) -> Run:
    if (k := starts.shape[1]) == len(points.x) and algorithm == "Hartigan-Wong":
        raise ValueError(f"Hartigan-Wong needs fewer clusters than rows, and both are {k}")
    best, problems = best_run(points, candidates, starts, algorithm, iter_max)
    for problem in problems:
        warnings.warn(problem, stacklevel=3)
    return best


def _checked_options(iter_max: Any, nstart: Any, algorithm: Any) -> tuple[int, int, str]:
    return (
        as_count(iter_max, "iter_max", most=_LARGEST_COUNT),
        as_count(nstart, "nstart", most=_LARGEST_COUNT),
        match_choice(algorithm, _ALGORITHMS, "algorithm"),
    )


def _checked_values(table: Table, name: str) -> Floats:
    if table.values.size == 0:
        raise ValueError(f"{name} is empty: its shape is {table.values.shape}")
    values = for_kernel(table.values)
    largest = math.sqrt(sys.float_info.max / values.size) / 4
    if not -largest < values.min() <= values.max() < largest:
        row, column = np.argwhere(~(np.abs(values) < largest))[0]
        raise ValueError(
            f"{name} holds {values[row, column]} in row {name_of(table.rows, row)}, column "
            f"{name_of(table.columns, column)}, but kmeans needs numbers that are not missing, "
            "and whose sums of squares are finite"
        )
    return values


def _checked_centres(centres: Floats, x: Floats) -> Floats:
    if centres.shape[1] != x.shape[1]:
        raise ValueError(f"centers has {centres.shape[1]} columns, but x has {x.shape[1]}")
    if len(centres) > len(x):
        raise ValueError(
            f"centers has {len(centres)} rows, but x has only {len(x)} to share among them"
        )
    repeats = np.setdiff1d(np.arange(len(centres)), _distinct_rows(centres))
    if repeats.size:
        raise ValueError(
            f"row {repeats[0] + 1} of centers repeats an earlier one. Each must differ"
        )
    return centres


def _drawn_starts(x: Floats, k: int, nstart: int, stream: Stream) -> Ints:
    """The first centres of each run, as rows of `x`.

    R draws a single start from all rows, and draws again from the distinct ones if two are equal.
    """
    if nstart == 1 and k <= len(x):
        rows = even_samples(stream, len(x), k, 1)
        if len(_distinct_rows(x[rows[0]])) == k:
            return rows
    distinct = _distinct_rows(x)
    if k > len(distinct):
        raise ValueError(
            f"{k} clusters need as many different rows, but x has only {len(distinct)}"
        )
    memory.require(16 * nstart * k, f"kmeans with {nstart:,} starts")
    return distinct[even_samples(stream, len(distinct), k, nstart)]


def _distinct_rows(x: Floats) -> Ints:
    """The first row of each kind, in order."""
    if len(set(x[:, 0].tolist())) == len(x):  # The usual case, and the quick one.
        return np.arange(len(x))
    rows = (x + 0.0).view(f"V{x[0].nbytes}").ravel()  # Adding 0 makes the two zeros one.
    last_first = dict(zip(rows[::-1].tolist(), range(len(x) - 1, -1, -1), strict=True))
    return np.sort(np.fromiter(last_first.values(), np.int64))


def _total_squares(x: Floats) -> float:
    """R's `totss`, which it sums column after column."""
    deviations = np.subtract(x, column_means(x), order="F").ravel("F")
    with np.errstate(under="ignore"):
        return total(np.square(deviations, out=deviations))


def _result(best: Run, totss: float, table: Table) -> KMeans:
    fit, within = best.fit, total(best.fit.withinss)
    cluster: Any = fit.cluster + 1
    centers: Any = fit.centres
    if table.rows is not None:
        cluster = pd.Series(cluster, table.rows, copy=False)
    if table.is_frame or table.rows is not None:
        centers = pd.DataFrame(centers, pd.RangeIndex(1, len(centers) + 1), table.columns)
    return KMeans(
        cluster,
        centers,
        totss,
        fit.withinss,
        within,
        totss - within,
        fit.size,
        best.iter,
        best.ifault,
    )
