"""vegan's `vegdist`."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyhclust._arithmetic.sums import column_sums
from pyhclust._arithmetic.target import target_r
from pyhclust._distance import traits as row
from pyhclust._distance.checks import distance_between, why_missing
from pyhclust._distance.dist import Dist
from pyhclust._distance.metrics import of_vegan
from pyhclust._distance.metrics.metric import TAME, Metric
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import first_pair_beyond
from pyhclust._distance.traits import Traits, traits_of
from pyhclust._inputs.arguments import match_offered
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import Table, as_square_table, first_cell
from pyhclust._tables.decostand import Settings, is_whole, standardised, warn_of

# The traits that put a row's distances in doubt. Any two rows without them share a column that
# counts, and their values lie within 1e-30 and 1e30 in size. Where signs matter none is negative,
# so each sum that a metric divides by is positive, and no step nears the limits of a double.
_FOR_GAPS = row.HAS_EXTREME | row.MAY_SHARE_NO_VALUE
_FOR_SIZES = row.HAS_EXTREME | row.MAY_SHARE_ONLY_ZEROS
_FOR_ABUNDANCES = _FOR_SIZES | row.HAS_NEGATIVE
_FOR_REPEATS = _FOR_ABUNDANCES | row.HAS_FRACTION | row.HAS_NONE_ABOVE_ONE

# The traits that vegan warns of.
_EMPTY, _NEGATIVE = row.HAS_NO_POSITIVE, row.HAS_NEGATIVE
_NO_COUNTS = _EMPTY | _NEGATIVE | row.HAS_FRACTION


class _Method(NamedTuple):
    metric: Metric
    doubts: int = _FOR_ABUNDANCES
    warns_of: int = _EMPTY | _NEGATIVE
    standardisation: str | None = None


METHODS = {
    "manhattan": _Method(of_vegan.MANHATTAN, _FOR_GAPS, 0),
    "euclidean": _Method(of_vegan.EUCLIDEAN, _FOR_GAPS, 0),
    "canberra": _Method(of_vegan.CANBERRA, _FOR_SIZES, _EMPTY),
    "clark": _Method(of_vegan.CLARK),
    "bray": _Method(of_vegan.BRAY),
    "kulczynski": _Method(of_vegan.KULCZYNSKI),
    "jaccard": _Method(of_vegan.JACCARD),
    "gower": _Method(of_vegan.GOWER, _FOR_GAPS, 0, "range"),
    "altGower": _Method(of_vegan.ALT_GOWER),
    "morisita": _Method(of_vegan.MORISITA, _FOR_REPEATS, _NO_COUNTS | row.HAS_NONE_ABOVE_ONE),
    "horn": _Method(of_vegan.HORN),
    "binomial": _Method(of_vegan.BINOMIAL),
    "chao": _Method(of_vegan.CHAO, warns_of=_NO_COUNTS),
    "cao": _Method(of_vegan.CAO, warns_of=_NO_COUNTS),
    "chisq": _Method(of_vegan.EUCLIDEAN, _FOR_GAPS, _NEGATIVE, "chi.square"),
    "chord": _Method(of_vegan.CHORD, _FOR_SIZES, _EMPTY),
    "hellinger": _Method(of_vegan.HELLINGER, warns_of=_EMPTY),
    "aitchison": _Method(of_vegan.EUCLIDEAN, _FOR_GAPS, standardisation="clr"),
}
LACKING = ("mountford", "raup", "mahalanobis", "robust.aitchison")


def vegdist(
    x: Any,
    method: str = "bray",
    binary: bool = False,
    diag: bool = False,
    upper: bool = False,
    na_rm: bool = False,
    *,
    pseudocount: float = 0,
    range_global: Any = None,
) -> Dist:
    """vegan's dissimilarities between the rows of `x`, which are sites with a column per species.

    `method` is "bray", "jaccard", "kulczynski", "horn", "morisita", "chao", "cao", "binomial",
    "canberra", "clark", "gower", "altGower", "chord", "hellinger", "chisq", "aitchison",
    "euclidean" or "manhattan". `binary` reduces the table to presences first. A missing value is
    an error, unless `na_rm` leaves its column out for that pair; unlike in `dist`, nothing makes
    up for it. "aitchison" adds `pseudocount` to each value, and "gower" takes its ranges from the
    table `range_global` if that is given.

    As in `dist`, the result holds only the points until its vector is asked for.

    >>> print(vegdist([[1, 0, 3, 2], [2, 1, 0, 2], [0, 5, 1, 1]]))
              1         2
    2 0.4545455
    3 0.6923077 0.6666667
    """
    is_misspelt = isinstance(method, str) and method != "" and "euclidian".startswith(method)
    name = "euclidean" if is_misspelt else match_offered(method, [*METHODS], LACKING, "method")
    metric, doubts, warns_of, standardisation = METHODS[name]
    table, r = as_square_table(x, copies=3 + 3 * metric.cell_notes), target_r()
    cautions: list[str] = []
    if binary:
        table = standardised(table, "pa", Settings(), cautions)
    traits = traits_of(table.values)
    if traits.of_table & row.HAS_GAP and (name == "morisita" or not na_rm):
        advice = "morisita allows none" if name == "morisita" else "na_rm=True would skip it"
        raise ValueError(f"x has a missing value in {first_cell(table, np.isnan)}, and {advice}")
    if traits.of_table & (warns_of | _NEGATIVE):
        cautions += _cautions(table, traits, warns_of, name)

    if standardisation is not None:
        skips = name == "gower" or (name == "chisq" and na_rm)
        settings = Settings(na_rm=skips, range_global=range_global, pseudocount=pseudocount)
        table = _without_blank_columns(standardised(table, standardisation, settings, cautions))
        traits = traits_of(table.values)
    parameters: Any = ()
    if metric is of_vegan.BINOMIAL or metric is of_vegan.CAO:
        parameters = of_vegan.logs_of_sums(table.values, not traits.of_table & row.HAS_FRACTION, r)
    is_sure = not traits.of_table & (doubts | row.HAS_GAP)
    source, fault = Source.of_points(table.values, metric, r, parameters, is_tame=is_sure), None
    if not is_sure:
        fault = _first_fault(source, traits, doubts)
        source = replace(source, is_tame=fault is None)

    name = f"binary {name}" if binary else name
    d = Dist(source, source.n, table.rows, name, diag=diag, upper=upper, r=r)
    if fault is not None and math.isnan(fault[2]):
        cautions.append(why_missing(d, *fault[:2]))
    elif fault is not None and math.isinf(fault[2]):
        cautions.append(f"{distance_between(d, *fault[:2])} is infinite")
    warn_of(cautions)
    return d


def _cautions(table: Table, traits: Traits, warns_of: int, method: str) -> list[str]:
    """What makes the method doubtful for this table, each with the first row that shows it."""
    rows = {}
    if warns_of & _EMPTY:
        sums = column_sums(table.values.T, skip_missing=True)
        rows["is empty: its sum is 0"] = np.flatnonzero(sums == 0)
    if warns_of & traits.of_table & _NEGATIVE:
        rows["has a negative value"] = traits.rows_with(_NEGATIVE)
    if warns_of & traits.of_table & row.HAS_FRACTION and not is_whole(table.values):
        rows["has a value that is not a count"] = traits.rows_with(row.HAS_FRACTION)
    if warns_of & row.HAS_NONE_ABOVE_ONE:
        rows["has no count above 1"] = traits.rows_with(row.HAS_NONE_ABOVE_ONE)
    return [
        f"row {name_of(table.rows, found[0])} {fault}"
        + (f" (it is the first of {len(found):,})" if len(found) > 1 else "")
        + f", so its {method} distances may mean nothing"
        for fault, found in rows.items()
        if len(found)
    ]


def _without_blank_columns(table: Table) -> Table:
    """Drop the columns that standardising left undefined, which every pair would have to skip."""
    is_blank = np.isnan(table.values).all(axis=0)
    return Table(table.values[:, ~is_blank], table.rows) if is_blank.any() else table


def _first_fault(source: Source, traits: Traits, doubts: int) -> tuple[int, int, float] | None:
    """A pair whose distance is not tame, if any. Only pairs with a doubtful row are measured."""
    if not traits.of_table & doubts or source.n < 2:
        return None
    is_sure = traits.of_rows & doubts == 0
    order = np.argsort(is_sure, kind="stable")
    doubtful_first = replace(source, points=source.points[order])
    fault = first_pair_beyond(doubtful_first, TAME, source.n - int(is_sure.sum()))
    if fault is None:
        return None
    first, second = sorted(order[list(fault[:2])].tolist())
    return first, second, fault[2]
