"""The distances of R's cluster package, and the one way from a table of numbers to them."""

from typing import Any, Self

import numpy as np

from pyhclust._arithmetic.sums import column_means, mean
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics.of_cluster import CLUSTER_METRICS
from pyhclust._distance.source import Source
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.tables import Table, as_square_table, first_cell
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.mixed import as_mixed_table


class Dissimilarity(Dist):
    """A `Dist` that also has R's `metric` and, if that is "mixed", the `types` of the columns.

    The types are I for interval, N for nominal, O for ordinal, T for ranked ratios, and S and A for
    symmetric and asymmetric binary.
    """

    metric: str
    types: tuple[str, ...] | None

    @classmethod
    def of(cls, d: Dist, metric: str, types: tuple[str, ...] | None = None) -> Self:
        described = cls.__new__(cls)
        vars(described).update(vars(d), metric=metric, types=types)
        return described

    def _with(self, source: Source | Floats, **changes: Any) -> Dist:
        return self.of(super()._with(source, **changes), self.metric, self.types)

    def __repr__(self) -> str:
        cells = super().__repr__() if self.n > 1 else "dissimilarity(0)"
        types = "" if self.types is None else f" ;  Types = {', '.join(self.types)}"
        return (
            f"Dissimilarities :\n{cells}\n\nMetric :  {self.metric}{types}\n"
            f"Number of objects : {self.n}"
        )


def dissimilarity_of(x: Any, diss: bool | None, metric: str, stand: bool) -> Dissimilarity:
    """The distances that `agnes`, `diana` and `pam` cluster, from these arguments of theirs."""
    return table_and_dissimilarity(x, diss, metric, stand)[1]


def table_and_dissimilarity(
    x: Any, diss: bool | None, metric: str, stand: bool
) -> tuple[Table | None, Dissimilarity]:
    """The table that `x` holds, or `None` if it holds distances, and `dissimilarity_of` it."""
    diss = isinstance(x, Dist) if diss is None else diss
    if diss not in (True, False):
        raise TypeError(f"diss must be True or False, not {diss!r}")
    if diss:
        d = x if isinstance(x, Dist) else as_dist(x)
        return None, d if isinstance(d, Dissimilarity) else Dissimilarity.of(d, "unspecified")

    if isinstance(metric, str) and metric == "gower":
        raise ValueError('for Gower\'s distance, pass daisy(x, "gower") in place of x')
    metric = match_choice(metric, list(CLUSTER_METRICS), "metric")
    is_square = isinstance(x, Dist)
    table = as_square_table(x, copies=3) if is_square else as_mixed_table(x, copies=3).table
    if np.isinf(table.values).any():
        raise ValueError(f"x is infinite in {first_cell(table, np.isinf)}")
    measured = table._replace(values=_standardised(table.values)) if stand else table
    return table, of_numbers(measured, metric)


def of_numbers(table: Table, metric: str) -> Dissimilarity:
    """The Euclidean or Manhattan distances between the rows of a numeric table."""
    source = Source.of_points(table.values, CLUSTER_METRICS[metric], target_r())
    if not source.is_tame:
        refuse_gaps_among_zeros(table)
        points = source.points  # In a column with gaps, R takes infinity for one more.
        points[np.isnan(points).any(axis=0) & (points == np.inf)] = np.nan
    return Dissimilarity.of(Dist(source, source.n, table.rows), metric)


def refuse_gaps_among_zeros(table: Table) -> None:
    """Refuse a table of only zeros and gaps, in which R takes the zeros for gaps too."""
    is_missing = np.isnan(table.values)
    if is_missing.any() and not is_missing.all() and not table.values[~is_missing].any():
        raise ValueError(
            f"x has a gap in {first_cell(table, np.isnan)}, and nothing else tells its rows "
            "apart, where R returns nonsense. Add a column that varies"
        )


def _standardised(values: Floats) -> Floats:
    present = (column[~np.isnan(column)] for column in values.T)
    spreads = [mean(np.abs(column - mean(column))) for column in present]
    with np.errstate(all="ignore"):  # A constant column becomes missing, as in R.
        return (values - column_means(values, skip_missing=True)) / spreads
