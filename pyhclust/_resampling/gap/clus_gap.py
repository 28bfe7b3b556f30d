"""R's `clusGap`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.moments import column_moments
from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import as_count, as_positive, match_choice
from pyhclust._inputs.tables import Table, as_strict_table, first_cell
from pyhclust._partition.kmeans.kmeans import kmeans
from pyhclust._partition.pam.pam import pam
from pyhclust._resampling.driver import run_replicates
from pyhclust._resampling.gap.dispersion import log_dispersions
from pyhclust._resampling.gap.partitions import CUT_IT, partitions_of
from pyhclust._resampling.gap.reference import Box, box_around
from pyhclust._resampling.gap.result import ClusGap
from pyhclust._resampling.job import Job
from pyhclust._resampling.workers import check_n_jobs
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats
from pyhclust._tree.agglomerate import hclust

_WORKING_COPIES = 8
_LARGEST = 1e150  # Squares of smaller values, and their sums, are finite.
# With fewer of both, Python takes most of the time.
_ROWS_WORTH_THREADS, _CELLS_WORTH_THREADS = 150, 1500


def clusGap(
    x: Any,
    FUNcluster: Callable[..., Any],
    K_max: int,
    B: int = 100,
    d_power: float = 1,
    spaceH0: str = "scaledPCA",
    *,
    n_jobs: int | None = None,
    verbose: bool = True,
    **more: Any,
) -> ClusGap:
    """The gap statistic for 1 to `K_max` clusters of the rows of `x`, as a `ClusGap`.

    It compares the spread within the clusters with that in uniform random tables. `maxSE` picks a
    number of clusters from it, and `plot` draws it. The tables are those that R draws after the
    same `set_seed`.

    - `FUNcluster`: it is called as `FUNcluster(x, k, **more)`, and gives each row's cluster, or a
      result that has them, as `kmeans` and `pam` do.
    - `B`: the number of random tables.
    - `d_power`: the power of the distances in the spread. 2 is that of the original paper.
    - `spaceH0`: the tables fill a box along the principal axes of `x` ("scaledPCA"), or along its
      columns ("original").
    - `n_jobs`: the number of workers, whose kind `joblib.parallel_config` chooses. By default
      `kmeans` and `pam` run on threads, and a function of your own in the calling thread. The
      result is the same on any, unless the function keeps a state between calls, such as a NumPy
      `Generator`.
    - `verbose`: `False` hides the progress bar.

    >>> from pyhclust import kmeans, maxSE, set_seed
    >>> set_seed(1)
    >>> gap = clusGap([[0], [1], [2], [3], [50], [51], [52], [53]], kmeans, 4, B=20, nstart=5)
    >>> maxSE(gap.Tab["gap"], gap.Tab["SE.sim"])
    2
    """
    check_n_jobs(n_jobs)
    if not callable(FUNcluster):
        raise TypeError(f"FUNcluster must be a function of a table and k, not {FUNcluster!r}")
    if FUNcluster is hclust:
        raise TypeError(f"hclust takes no table and k. {CUT_IT}")
    most, count = as_count(K_max, "K_max", least=2), as_count(B, "B")
    if count != B:
        raise ValueError(f"B must be a whole number, not {B}")
    power = as_positive(d_power, "d_power")
    spaceH0 = match_choice(spaceH0, ["scaledPCA", "original"], "spaceH0")
    table = _checked_table(x)
    memory.require(24 * most * (count + len(table.values)), f"clusGap up to k = {most:,}")

    function = partial(FUNcluster, **more)  # If it is a `partial` already, this unwraps it.
    is_ours = function.func in (kmeans, pam)
    if is_ours:  # Labels would only cost them time.
        table = Table(table.values)
    is_large = len(table.values) >= _ROWS_WORTH_THREADS or table.values.size >= _CELLS_WORTH_THREADS
    job = _Simulation(
        "clusGap",
        count,
        is_ours and is_large,
        function,
        most,
        power,
        box_around(table.values, is_rotated=spaceH0 == "scaledPCA"),
        table._replace(values=np.empty(0), rows=None),
    )
    observed, simulated = job.log_w(table), np.empty((count, most))

    def keep(batch: range, rows: Floats) -> None:
        simulated[batch.start : batch.stop] = rows

    run_replicates(job, n_jobs, keep, quiet=not verbose)
    return ClusGap(_tabulated(observed, simulated), spaceH0, len(table.values), count)


def _checked_table(x: Any) -> Table:
    if isinstance(x, Dist):
        raise ValueError("x is a Dist, but clusGap draws tables like it. Pass the table itself")
    table = as_strict_table(x, copies=_WORKING_COPIES)
    if table.values.size == 0:
        raise ValueError(f"x is empty: its shape is {table.values.shape}")
    if not (np.abs(table.values) < _LARGEST).all():
        cell = first_cell(table, lambda values: ~(np.abs(values) < _LARGEST))
        raise ValueError(
            f"the value in {cell} of x is missing, or too large to square. "
            "Drop that row, or replace the value"
        )
    return table


@dataclass(frozen=True)
class _Simulation(Job[Floats]):
    function: "partial[Any]"
    most: int
    power: float
    box: Box
    form: Table  # That of a reference table, which has only the data's column labels.

    def run(self, batch: range) -> Floats:
        return np.array([self.log_w(self.form._replace(values=self.box.draw())) for _ in batch])

    def log_w(self, table: Table) -> Floats:
        partitions = partitions_of(table, self.function, self.most)
        return log_dispersions(table.values, partitions, self.power)


def _tabulated(observed: Floats, simulated: Floats) -> pd.DataFrame:
    expected = column_means(simulated)
    with np.errstate(invalid="ignore"):
        gap = expected - observed
    error = np.sqrt((1 + 1 / len(simulated)) * column_moments(simulated).variance)
    table = pd.DataFrame({"logW": observed, "E.logW": expected, "gap": gap, "SE.sim": error})
    table.attrs["r_class"] = "matrix"
    return table
