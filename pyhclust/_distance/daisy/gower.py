"""The points and parameters that the metric `GOWER` takes."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyhclust._arithmetic.target import target_r
from pyhclust._distance.daisy.column_types import ASYMMETRIC, NOMINAL, extremes, listed
from pyhclust._distance.dissimilarity import Dissimilarity, refuse_gaps_among_zeros
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics.metric import TAME
from pyhclust._distance.metrics.of_cluster import GOWER
from pyhclust._distance.source import Source
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._runtime.arrays import Bools, Floats

_GOWER_WITH_NO_ABSENCES = replace(GOWER, counts_all_finite=True)


def gower(table: Table, types: tuple[str, ...], weights: Any) -> Dissimilarity:
    weight, letters = _checked_weights(weights, table), np.array(types, "U1")
    low, high = extremes(table.values)
    with np.errstate(all="ignore"):
        points = (table.values - low) / np.where(high == low, 1.0, high - low)
    refuse_gaps_among_zeros(table._replace(values=points))
    for column in np.flatnonzero(letters == NOMINAL):
        mapped = points[:, column]
        points[:, column] = np.where(mapped == mapped, np.unique_inverse(mapped)[1], np.nan)

    has_absences = letters == ASYMMETRIC
    parameters = np.column_stack([weight, np.where(has_absences, 0.0, -1.0)]).ravel()
    metric = GOWER if has_absences.any() else _GOWER_WITH_NO_ABSENCES
    source = Source.of_points(points, metric, target_r(), parameters if types else [0, 0])
    # If some column weighs in for each pair, and no weight is odd, each distance lies in 0..1.
    is_present = ~np.isnan(points[:, (weight > 0) & ~has_absences])
    is_tame = _all_rows_overlap(is_present) and bool(((weight >= 0) & (weight < TAME)).all())
    d = Dist(replace(source, is_tame=is_tame), source.n, table.rows)
    return Dissimilarity.of(d, "mixed", types)


def _all_rows_overlap(is_present: Bools) -> bool:
    """Whether any two rows surely share a column: one is complete, or each row has most."""
    has_most = 2 * is_present.sum(axis=1) > is_present.shape[1]
    return bool(has_most.all() or is_present.all(axis=0).any())


def _checked_weights(weights: Any, table: Table) -> Floats:
    width = table.values.shape[1]
    if weights is None:
        return np.ones(width)
    require_same_order(weights, "weights", table.columns, "x.columns")
    given = as_vector(weights, "weights")
    if len(given) not in (1, width):
        raise ValueError(f"weights has {len(given)} values for {width} columns")
    weight = np.resize(given, width)
    if faults := np.flatnonzero(~np.isfinite(weight)).tolist():
        raise ValueError(f"weights is missing or infinite for {listed(table, faults)}")
    return weight
