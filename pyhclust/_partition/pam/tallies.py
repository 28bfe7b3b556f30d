"""An estimate of the cost after every possible move, kept up to date as the medoids change.

This is the sharing of FastPAM1 (Schubert and Rousseeuw, 2019). With `d` the distance from an
observation to a candidate, the cost once that is added is the sum of `min(near, d)`. If a medoid
goes as well, each of its observations adds `min(next, d) - min(near, d)`. A move changes these
terms only for the observations whose two nearest medoids change, so only those are measured again.

The estimates only rule moves out. Let R bound every distance and `near`, u be 2^-53, and U ≥ n
count the terms entered or revised so far. No tally exceeds 2nR, and a revision rounds at most six
times in the two that make an estimate, so that is within (12U + 3)unR of the true cost. R's own sum
is within 2(n + 1)unR of the true change. Together they are below `error`, which is 32UunR.
"""

import math
from typing import NamedTuple

from pyhclust._distance.source import Reader, measure_row
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, lane_numbers, like, load, smallest, store, where
from pyhclust._runtime.routine import pointer

BAND = 256  # Candidates that are tallied together, so that their points stay in the cache.


class Nearest(NamedTuple):
    """For each observation, the distances to its two nearest medoids, and the first's place."""

    near: Floats
    next: Floats
    owner: Ints


class Tallies(NamedTuple):
    """The estimates, and the points. Arrays have a column for each candidate, in whole lanes."""

    reader: Reader
    columns: Floats
    cost: Floats  # If it is added.
    loss: Floats  # A row for each place of a medoid: what is added to the cost if that goes.


def error(terms: int, n: int, reach: float) -> float:
    return terms * n * 2.0**-48 * reach


@tight_kernel
def enter(tallies: Tallies, start: int, stop: int, row: Floats) -> tuple[float, float]:
    """Tally the candidates for no medoid at all. Returns their least and greatest distance."""
    n, low = len(tallies.reader.points), like(lane_numbers(), 0.0)
    high = low
    for left in range(start, stop, BAND):
        right = min(left + BAND, stop)
        for point in range(n):
            distances_from(tallies, point, left, right, row)
            for at in range(left, right, WIDTH):
                d = where(lane_numbers() < n - at, load(row, at), 0.0)
                store(tallies.cost, at, load(tallies.cost, at) + d)
                low, high = min(low, d), max(high, d)
    return smallest(low), -smallest(0.0 - high)


@tight_kernel
def revise(
    tallies: Tallies, moved: Ints, old: Nearest, new: Nearest, start: int, stop: int, row: Floats
) -> None:
    """Replace the `old` terms of the observations that have `moved`, for these candidates."""
    cost, width = tallies.cost, tallies.loss.shape[1]
    for left in range(start, stop, BAND):
        right = min(left + BAND, stop)
        for point in moved:
            distances_from(tallies, point, left, right, row)
            old_near, old_next = old.near[point], old.next[point]
            new_near, new_next = new.near[point], new.next[point]
            old_loss = pointer(tallies.loss, old.owner[point] * width)
            new_loss = pointer(tallies.loss, new.owner[point] * width)
            for at in range(left, right, WIDTH):
                d = load(row, at)
                before, after = min(d, old_near), min(d, new_near)
                store(cost, at, load(cost, at) + (after - before))
                store(old_loss, at, load(old_loss, at) - (min(d, old_next) - before))
                store(new_loss, at, load(new_loss, at) + (min(d, new_next) - after))


@inline
def distances_from(tallies: Tallies, point: int, start: int, stop: int, row: Floats) -> None:
    measure_row(tallies.reader, tallies.columns, point, start, stop, pointer(row, 0))
    row[point] = 0.0


@inline
def estimate(tallies: Tallies, place: int, candidate: int, is_swap: bool) -> float:
    return tallies.cost[candidate] + (tallies.loss[place, candidate] if is_swap else 0.0)  # type: ignore[no-any-return]


@tight_kernel
def shortlist(
    tallies: Tallies, medoids: Ints, is_swap: bool, slack: float, least: Floats, listed: Ints
) -> tuple[int, float]:
    """List the candidates that have a move within `slack` of the best. Returns that limit too."""
    n, count, limit = len(least), 0, math.inf
    for candidate in range(n):
        least[candidate] = math.inf
    for place in range(len(medoids) if is_swap else 1):
        for candidate in range(n):
            least[candidate] = min(least[candidate], estimate(tallies, place, candidate, is_swap))
    for medoid in medoids:
        least[medoid] = math.inf
    for candidate in range(n):
        limit = min(limit, least[candidate] + slack)
    for candidate in range(n):
        listed[count] = candidate
        count += least[candidate] <= limit
    return count, limit
