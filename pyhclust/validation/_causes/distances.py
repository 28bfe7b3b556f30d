"""Distances that were measured on other columns, at other scales, or by another metric.

These causes are judged on the distances among some dozens of observations, which are many times
more numbers than any of them has to fit.
"""

from typing import NamedTuple

import numpy as np

from pyhclust._distance.dist import Dist, dist
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tables.scale import scale
from pyhclust.validation._causes.evidence import fits
from pyhclust.validation._report import Cause

_METRICS = ("euclidean", "manhattan", "maximum", "canberra", "binary")
_FIT = 1e-8
_PAIRS_FOR_EACH_WEIGHT = 3
_MOST_WEIGHTS = 200
_MOST_SORTED = 10**6


class SampledDist(NamedTuple):
    """`sample` has the distances among some of the observations of `d`."""

    name: str
    d: Dist
    sample: Floats


def cause_in_distances(a: SampledDist, b: SampledDist, chosen: Ints) -> Cause | None:
    if a.d.method and b.d.method and (a.d.method, a.d.p) != (b.d.method, b.d.p):
        first, second = (_metric(side.d) for side in (a, b))
        return Cause("metric", f"The metric is {first} in {a.name}, and {second} in {b.name}.")
    if len(chosen) < 4:
        return None
    with np.errstate(all="ignore"):
        for find in (_from_points, _one_more_column):
            if cause := find(a, b, chosen) or find(b, a, chosen):
                return cause
    if len(a.d) <= _MOST_SORTED and np.array_equal(np.sort(a.d), np.sort(b.d)):
        text = "The same distances come in another order, as they do when rows are sorted."
        return Cause("row order", text)
    return None


def points_of(d: Dist) -> Floats | None:
    """The table that `dist` was given, which a `Dist` keeps until it is computed with."""
    source = d._source
    return None if source.is_stored or source.squarings or not d.method else source.values


def _metric(d: Dist) -> str:
    return f"{d.method}" + ("" if d.p is None else f" with p = {d.p:g}")


def _from_points(known: SampledDist, other: SampledDist, chosen: Ints) -> Cause | None:
    points, method = points_of(known.d), known.d.method
    if points is None or method not in _METRICS:
        return None

    def gives_other(x: Floats, metric: str = str(method)) -> bool:
        return fits(np.asarray(dist(x, metric)), other.sample, _FIT)

    if gives_other(points[chosen]):  # The difference lies outside the sample, or is slight.
        return None
    if gives_other(scale(points)[chosen]):
        return Cause(
            "no scaling",
            f"The data of {known.name} is not scaled: dist(scale(x)) gives the distances of "
            f"{other.name}.",
        )
    for metric in _METRICS:
        if gives_other(points[chosen], metric):
            text = f"The metric is {method} in {known.name}, and {metric} in {other.name}."
            return Cause("metric", text)
    if method in ("euclidean", "manhattan") and np.isfinite(points[chosen]).all():
        return _from_weights(known, other, points[chosen], 2 if method == "euclidean" else 1)
    return None


def _from_weights(
    known: SampledDist, other: SampledDist, points: Floats, power: int
) -> Cause | None:
    """Find the weight that each column of the known points has in the other distances."""
    most = min(_MOST_WEIGHTS, len(other.sample) // _PAIRS_FOR_EACH_WEIGHT)
    if points.shape[1] > most or not np.isfinite(other.sample).all():
        return None
    first, second = np.triu_indices(len(points), 1)
    terms, totals = np.abs(points[first] - points[second]) ** power, other.sample**power
    columns = np.flatnonzero(terms.any(axis=0))
    sizes = terms[:, columns].max(axis=0)
    if not (np.isfinite(sizes).all() and np.isfinite(totals).all()):
        return None
    solved, _, rank, _ = np.linalg.lstsq(terms[:, columns] / sizes, totals)
    weights = solved / sizes
    if rank < len(columns) or not fits(terms[:, columns] @ weights, totals, _FIT):
        return None
    is_unused = np.abs(solved) < _FIT * totals.max()
    if is_unused.any() and np.allclose(weights[~is_unused], 1):
        numbers = ", ".join(map(str, columns[is_unused] + 1))
        return Cause(
            "column lost or left in",
            f"The distances of {other.name} leave out column{'s' * (is_unused.sum() > 1).item()} "
            f"{numbers} of the {points.shape[1]} that {known.name} uses, counting from 1. That is "
            f"lost in {other.name}, or left in {known.name}.",
        )
    if is_unused.any() or (weights < 0).any():
        return None
    text = "The distances are between the same columns, scaled differently."
    if np.allclose(known.d._source.values.std(axis=0, ddof=1), 1):
        return Cause("no scaling", f"{text} Only the data of {known.name} is standardised.")
    return Cause("other scaling", text)


def _one_more_column(more: SampledDist, fewer: SampledDist, chosen: Ints) -> Cause | None:
    """The cause if one side's distances exceed the other's by those of a single column."""
    first, second = np.triu_indices(len(chosen), 1)
    for power in (2, 1):
        excess = np.zeros((len(chosen), len(chosen)))
        excess[first, second] = excess[second, first] = more.sample**power - fewer.sample**power
        if not np.isfinite(excess).all() or excess.max() < 1e-5 * more.sample.max() ** power:
            continue
        line = excess[np.argmax(excess.max(axis=1))].clip(min=0) ** (1 / power)
        rebuilt = np.abs(line[first] - line[second]) ** power
        # One observation that has moved away from all the others would fit too.
        is_spread = np.count_nonzero(rebuilt > rebuilt.max() / 1e6) >= len(chosen)
        if is_spread and np.allclose(rebuilt, excess[first, second], 0, 1e-6 * excess.max()):
            return Cause(
                "column lost or left in",
                f"The distances of {more.name} are those of {fewer.name} with one more column. "
                f"That is lost in {fewer.name}, or left in {more.name}.",
            )
    return None
