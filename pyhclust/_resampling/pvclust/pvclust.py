"""R's `pvclust`: its arguments and its result."""

import warnings
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._distance.tabulate import first_pair_beyond, row_of
from pyhclust._inputs.arguments import as_count
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import as_vector
from pyhclust._resampling.driver import run_replicates
from pyhclust._resampling.pvclust.bootstrap import Bootstrap, Votes
from pyhclust._resampling.pvclust.distances import between_columns
from pyhclust._resampling.pvclust.edges import edges_of
from pyhclust._resampling.pvclust.fit import FIELDS, fitted
from pyhclust._resampling.pvclust.result import Pvclust
from pyhclust._resampling.workers import check_n_jobs
from pyhclust._runtime import memory
from pyhclust._runtime.threads import thread_count
from pyhclust._tables.random.generator import Generator, lent, share, stream_of
from pyhclust._tree.agglomerate import hclust, linkage_named

_R_SEQUENCE = (*(0.5 + step * 0.1 for step in range(9)), 1.4)  # The bits of seq(.5, 1.4, by=.1).


def pvclust(
    data: Any,
    method_hclust: str = "average",
    method_dist: str | Callable[[Any], Dist] = "correlation",
    use_cor: str = "pairwise.complete.obs",
    nboot: int = 1000,
    r: Any = _R_SEQUENCE,
    *,
    iseed: int | None = None,
    n_jobs: int | None = None,
    quiet: bool = False,
    parallel: bool = False,
    store: bool = False,
    weight: bool = False,
) -> Pvclust:
    """The tree of the columns of `data`, with a p-value for each cluster from resampling the rows.

    `pvpick` lists the well supported clusters of the result, and `plot` and `pvrect` draw them.

    - `method_hclust`: a linkage of `hclust`.
    - `method_dist`: "correlation", "abscor", "uncentered", a method of `dist`, or a function that
      gives the `Dist` between the columns of a table.
    - `use_cor`: the `use` of `cor`.
    - `nboot`: the number of resamples of each size.
    - `r`: those sizes, as shares of the rows. By default they go from 0.5 to 1.4 in steps of 0.1.
    - `iseed`: a seed for `set_seed`.
    - `n_jobs`: the number of workers, whose kind `joblib.parallel_config` chooses. The default is
      threads on this machine. The counts are always those of R's sequential run.
    - `quiet`: hide the progress bar.
    - `parallel`, `store` and `weight` must stay false.

    >>> table = [[i, i + i % 7, i % 5] for i in range(10)]
    >>> result = pvclust(table, nboot=100, iseed=1)
    >>> result.edges.columns[:3].tolist(), result.count.shape
    (['si', 'au', 'bp'], (2, 10))
    """
    _refuse_lacking(parallel, store, weight)
    check_n_jobs(n_jobs)
    linkage, nboot = linkage_named(method_hclust, "method_hclust"), as_count(nboot, "nboot")
    between = between_columns(data, method_dist, use_cor)
    sizes = _sample_sizes(r, between.n, 1 if isinstance(data, pd.DataFrame) else 2)
    stream = stream_of(None) if iseed is None else share(Generator(iseed))
    tree = hclust(_finite(between.whole()), linkage)

    one_worker = 8 * (tree.n + 32) * (4 * tree.n + 3 * max(sizes))
    memory.require(one_worker, f"resampling {max(sizes):,} rows of {tree.n:,} columns")
    suits_threads = not callable(method_dist) and memory.fits(one_worker * thread_count())
    job = Bootstrap(
        "pvclust", nboot * len(sizes), suits_threads, between, linkage, edges_of(tree), sizes
    )
    counts, unusable = job.no_votes()

    def add(batch: range, votes: Votes) -> None:
        counts[:] += votes.counts
        unusable[:] += votes.unusable

    # Another thread may set the seed meanwhile, but only the user's function has a right to.
    with nullcontext() if callable(method_dist) else lent(stream):
        run_replicates(job, n_jobs, add, quiet=quiet)
    shares = np.array(sizes) / between.n
    for scale in np.flatnonzero(unusable):
        warnings.warn(
            f"at r = {shares[scale]:.3g}, {unusable[scale]:,} of {nboot:,} replicates have a "
            "distance that is missing or infinite. As in R, they count against every cluster",
            stacklevel=2,
        )
    edges = pd.RangeIndex(1, tree.n)
    return Pvclust(
        tree,
        pd.DataFrame(np.array([fitted(each, shares, nboot) for each in counts.T]), edges, FIELDS),
        pd.DataFrame(counts.T, edges, [f"r{scale + 1}" for scale in range(len(sizes))]),
        np.full(len(sizes), nboot),
        shares,
    )


def _refuse_lacking(parallel: object, store: object, weight: object) -> None:
    if parallel:
        raise ValueError(
            "pyhclust lacks R's parallel, which draws other samples. Pass n_jobs in its place, "
            "for the result of R's sequential run"
        )
    if store or weight:
        raise ValueError(f"pyhclust lacks R's {'store' if store else 'weight'}. Leave it out")


def _sample_sizes(r: Any, n: int, least: int) -> list[int]:
    """The rows in a sample for each `r`.

    R takes one row of a matrix for a vector, so the `least` is 2 except for a frame.
    """
    shares = as_vector(r, "r")
    if len(shares) == 1:
        if shares[0] != 1:
            warnings.warn("as in R, a single r is taken for 1: a plain bootstrap", stacklevel=3)
        return [n]
    if not (len(shares) and np.isfinite(n * shares).all() and (n * shares >= least).all()):
        raise ValueError(
            f"each r must be a finite share of the {n:,} rows that gives {least} or more of them, "
            f"but r is {shares}"
        )
    sizes = list(dict.fromkeys(map(int, n * shares)))
    if len(sizes) == 1:
        raise ValueError(f"every r gives samples of {sizes[0]:,} rows. Spread them, or pass r=1")
    return sizes


def _finite(d: Dist) -> Dist:
    """`d`, if all of it is finite. The error of `hclust` would speak of rows, not columns."""
    if (fault := first_pair_beyond(d._source, np.inf)) is None:
        return d
    for column in fault[:2] if d.n > 2 else ():
        if not np.isfinite(np.delete(row_of(d._source, column), column)).any():
            raise ValueError(
                f"column {name_of(d.labels, column)} of data has no finite distance to any other, "
                "as when it is constant, empty or holds an infinite value. Drop that column"
            )
    first, second = (name_of(d.labels, column) for column in fault[:2])
    raise ValueError(
        f"the distance between columns {first} and {second} of data is {fault[2]}, as when they "
        "share too few rows, or one is constant in those. Drop one of them"
    )
