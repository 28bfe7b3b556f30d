"""`pam` of R's cluster package."""

from typing import Any

import numpy as np

from pyhclust._distance.dissimilarity import table_and_dissimilarity
from pyhclust._inputs.arguments import as_count, match_choice
from pyhclust._inputs.tables import as_vector
from pyhclust._partition.pam.description import clustering_of, described, partition_of
from pyhclust._partition.pam.search import Search
from pyhclust._runtime.arrays import Ints
from pyhclust._tables.random.generator import Generator, stream_of
from pyhclust._tables.random.sampling import even_sample

_VARIANTS = ("original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster")  # By `pamonce`.


def pam(
    x: Any,
    k: int,
    diss: bool | None = None,
    *,
    metric: str = "euclidean",
    medoids: Any = None,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: str = "original",
    pamonce: int = 0,
    trace_lev: int = 0,
    generator: Generator | None = None,
) -> Any:
    """The clusters around `k` medoids of a table or a `Dist`, as a `Pam`.

    `diss`, `metric` and `stand` are as for `diana`. The search builds a first set of medoids, or
    starts from `medoids`, which count from 1. It then swaps one at a time while that lowers the
    sum of distances, unless `do_swap` is false. `nstart` keeps the best of so many random starts,
    drawn as after `set_seed`, or from `generator`. `cluster_only` returns just the clustering.

    Of R's variants there is only "original": the others find other medoids. By default the result
    keeps a table in `data` and, below 100 rows, its distances in `diss`. `trace_lev` is ignored.

    >>> fit = pam([0, 1, 2, 3, 7], 2)
    >>> fit.id_med, fit.clustering, round(fit.silinfo.avg_width, 7)
    (array([3, 5]), array([1, 1, 1, 1, 2]), 0.5450794)
    """
    _require_original(variant, pamonce)
    table, d = table_and_dissimilarity(x, diss, metric, stand)
    k = as_count(k, "k")
    if k >= d.n:
        raise ValueError(f"k must be below the number of observations, {d.n:,}, but it is {k:,}")

    if isinstance(medoids, str) or (medoids is None and nstart is not None):
        match_choice("random" if medoids is None else medoids, ["random"], "medoids")
        stream, count = stream_of(generator), 1 if nstart is None else as_count(nstart, "nstart")
        blank = Search(d, k)
        runs = (_run(blank.fork(), even_sample(stream, d.n, k), do_swap) for _ in range(count))
        search, built = min(runs, key=lambda run: run[0].cost / d.n)
    elif medoids is None:
        search, built = _run(Search(d, k), None, do_swap and k > 1)
    else:
        start = _checked_medoids(medoids, k, d.n)
        search, built = _run(Search(d, k), start, do_swap)

    partition = partition_of(search.medoids, search.to_medoids[:, : d.n])
    if cluster_only:
        return clustering_of(partition, d.labels)
    keep_diss = table is not None and d.n < 100 if keep_diss is None else keep_diss
    keep_data = table is not None and (keep_data is None or keep_data)
    objective = built / d.n, search.cost / d.n
    return described(partition, objective, d, table, bool(keep_diss), bool(keep_data))


def _run(search: Search, start: Ints | None, swaps: bool) -> tuple[Search, float]:
    """The search when it is done, and its cost before any swap."""
    if start is None:
        search.build()
    else:
        search.start_from(start)
    built = search.cost
    if swaps:
        search.swap()
    return search, built


def _require_original(variant: str, pamonce: Any) -> None:
    variant = match_choice(variant, _VARIANTS, "variant")
    if variant != "original" or pamonce:
        given = f"pamonce={pamonce!r}" if pamonce else f"variant={variant!r}"
        raise ValueError(
            f"pam has no {given}: that search can end at other medoids than R's default. "
            'Leave it out here and in R, for the variant "original"'
        )


def _checked_medoids(medoids: Any, k: int, n: int) -> Ints:
    numbers = np.trunc(as_vector(medoids, "medoids"))
    if len(numbers) != k:
        raise ValueError(f"medoids has {len(numbers)} values, but k is {k}")
    if len(outside := numbers[~((numbers >= 1) & (numbers <= n))]):
        raise ValueError(f"medoids has {outside[0]:g}, but the rows count from 1 to {n}")
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) < k:
        raise ValueError(f"medoids has {distinct[counts.argmax()]:g} more than once")
    return numbers.astype(np.int64) - 1
