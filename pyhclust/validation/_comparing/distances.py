"""Compare two `Dist` objects."""

from collections.abc import Iterator

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import name_of
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.threads import in_blocks
from pyhclust.validation._bits import differ
from pyhclust.validation._causes.arrangement import rearrangements
from pyhclust.validation._causes.distances import SampledDist, cause_in_distances, points_of
from pyhclust.validation._causes.evidence import Evidence, spread
from pyhclust.validation._causes.numbers import cause_in_numbers
from pyhclust.validation._comparing.bands import Bands, band_height
from pyhclust.validation._comparing.cells import shown_number
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._comparing.labels import same_labels
from pyhclust.validation._comparing.pairing import pair_by_label
from pyhclust.validation._comparing.scan import (
    Allowance,
    Segments,
    Tally,
    new_counts,
    scan,
    scan_matrices,
    totalled,
)
from pyhclust.validation._comparing.verdicts import agreement, differing_labels, differing_values
from pyhclust.validation._report import IDENTICAL, Cause, Comparison, Rules

SAMPLED_OBSERVATIONS = 60


def compare_distances(a: Dist, b: Dist, rules: Rules) -> Comparison:
    """Compare distances and labels, but not the metric's name or the options for printing."""
    if a.n != b.n:
        sizes = f"{a.n:,} observations in {rules.names[0]}, and {b.n:,} in {rules.names[1]}"
        report = Comparison("shape", (f"The distances are between {sizes}.",))
    elif (note := same_labels(a.labels, b.labels, "row", rules)) is None:
        report = differing_labels(a.labels, b.labels, "row", rules)
    else:
        return _by_position(a, b, rules)._noting(note)
    for cause in _other_observations(a, b, rules) if rules.explains else ():
        report = report._because(cause)
    return report


def _by_position(a: Dist, b: Dist, rules: Rules) -> Comparison:
    if a.n < 2 or _are_measured_alike(a, b):
        return IDENTICAL
    x, y = Bands(a), Bands(b)
    chosen = spread(a.n, SAMPLED_OBSERVATIONS)
    allowance = Allowance.among(x.among(chosen), rules.tolerance)
    tally, by_row = _scan(x, y, allowance)
    if not tally.count:
        return agreement(tally, len(a), "distance", rules)

    first = int(np.argmax(by_row > 0))
    second = int(_partners(x, y, first, allowance)[0])
    labels = b.labels if a.labels is None else a.labels
    pair = np.array([first, second])
    confinement = [
        f"They all involve row {name_of(labels, each)}."
        for each in (first, second)
        if 1 < tally.count < a.n and tally.count == len(_partners(x, y, each, allowance))
    ]
    where = f"rows {name_of(labels, first)} and {name_of(labels, second)}"
    shown = [shown_number(side.among(pair)[0]) for side in (x, y)]
    report = differing_values(tally, len(a), "distance", where, shown, rules, "".join(confinement))
    if not rules.explains:
        return report

    def blocks() -> Iterator[tuple[Floats, Floats]]:
        return zip(x, y, strict=True)

    chosen = np.union1d(chosen, pair)
    seen = Evidence(x.among(chosen), y.among(chosen), blocks, rules.names, (a.n, 1))
    sides = SampledDist(rules.names[0], a, seen.x), SampledDist(rules.names[1], b, seen.y)
    return report._because(cause_in_numbers(seen) or cause_in_distances(*sides, chosen))


def _are_measured_alike(a: Dist, b: Dist) -> bool:
    """Whether both would make the same computation, which then need not be made."""
    x, y = a._source, b._source
    if x.is_stored or (x.measure, x.rooted, x.squarings) != (y.measure, y.rooted, y.squarings):
        return False
    parts = (x.points, y.points), (x.table, y.table)
    return all(p.shape == q.shape and not differ(p, q).any() for p, q in parts)


def _scan(x: Bands, y: Bands, allowance: Allowance) -> tuple[Tally, Ints]:
    n, height = x.n, band_height(x.n)
    counts, no_flags = new_counts(n), np.zeros(0, bool)

    def work(first_band: int, last_band: int) -> None:
        buffers = x.new_buffer(), y.new_buffer()
        for start in range(first_band * height, last_band * height, height):
            stop = min(start + height, n)
            (p, in_p), (q, in_q) = x.read(start, stop, buffers[0]), y.read(start, stop, buffers[1])
            later = np.arange(start + 1, stop + 1)
            segments = Segments(in_p, in_q, later, n - later)
            scan(p, q, segments, allowance, no_flags, counts[start:stop])

    in_blocks(work, -(-n // height), height * n * (x.cost + y.cost) / 2, "compare")
    return totalled(counts)


def _partners(x: Bands, y: Bands, row: int, allowance: Allowance) -> Ints:
    """The observations whose distance from this one differs."""
    others = np.delete(np.arange(x.n), row)
    p, q = (side.between(np.full_like(others, row), others)[:, np.newaxis] for side in (x, y))
    return others[scan_matrices(p, q, allowance)[1]]


def _other_observations(a: Dist, b: Dist, rules: Rules) -> list[Cause]:
    pairing = pair_by_label(a.labels, b.labels, rules)
    grids = _observations(a), _observations(b)
    if pairing is not None:
        return rearrangements(*grids, 0, pairing, rules.names)
    for grid, other, name in zip(grids, (b, a), rules.names, strict=True):
        if grid.width == other.n != grid.height:
            text = (
                f"The table of {name} has {other.n:,} columns, so one side seems to be transposed. "
                "dist measures between rows."
            )
            return [Cause("transposed", text)]
    return []


def _observations(d: Dist) -> Grid:
    points = points_of(d)
    points = np.empty((d.n, 0)) if points is None else points
    return Grid(points, points.shape, d.labels)
