"""The build and swap phases. Moves that could win are summed in R's order, and those decide."""

import math
from collections.abc import Callable
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.target import Fusion
from pyhclust._distance.checks import require_summable
from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Block, measure_block
from pyhclust._partition.pam.tallies import (
    Nearest,
    Tallies,
    distances_from,
    enter,
    error,
    estimate,
    revise,
    shortlist,
)
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.buffers import aligned, packed, padded
from pyhclust._runtime.jit import inline, kernel, tight_kernel
from pyhclust._runtime.lanes import WIDTH, Lanes, lane, like, load
from pyhclust._runtime.progress import Progress
from pyhclust._runtime.routine import pointer
from pyhclust._runtime.threads import in_blocks

_LEAST_GAIN = 2.0**-48  # As a share of the cost.
_SURELY_SUMMABLE = 1e290


class _Contest(NamedTuple):
    """The choice of one move. Only those whose estimate is at most `limit` are summed."""

    medoids: Ints
    is_swap: bool
    limit: float


class Search:
    """The state of a search for medoids, at first with none.

    `cost` is the sum of the distances to the nearest medoid.
    """

    def __init__(self, d: Dist, k: int) -> None:
        n = self._n = d.n
        memory.require(32 * (k + 8) * padded(n), f"pam with {k:,} medoids among {n:,} observations")
        source = d._quickest_source()
        sums = aligned(k + 1, padded(n), fill=0)
        self._tallies = Tallies(source.blocks(), packed(source.points), sums[0], sums[1:])
        self._cell_cost = source.cost + 0.2
        low, high = self._enter_all()
        self._reach, self._terms = max(-low, high), n
        if not (self._reach < _SURELY_SUMMABLE and math.isfinite(sums[0].sum())):
            require_summable(d)
        self._far = _beyond(high, d._r.fusion)
        nowhere = np.full(n, self._far)
        self._nearest = Nearest(nowhere, nowhere, np.zeros(n, np.int64))
        self._least, self._listed = np.empty(n), np.empty(n, np.int64)
        self.medoids, self.cost = np.empty(0, np.int64), math.inf
        self.to_medoids = np.empty((k, padded(n)))

    def fork(self) -> Self:
        """Another search from the same state."""
        other, tallies = copy(self), self._tallies
        other._tallies = tallies._replace(cost=tallies.cost.copy(), loss=tallies.loss.copy())
        other.to_medoids = self.to_medoids.copy()
        return other

    def build(self) -> None:
        with Progress("pam: build", len(self.to_medoids)) as progress:
            for place in range(len(self.to_medoids)):
                progress.report(place)
                candidate = self._best_move(is_swap=False)[1]
                self.cost = self._move_to(np.append(self.medoids, candidate), place, place + 1)

    def start_from(self, medoids: Ints) -> None:
        self.cost = self._move_to(medoids, 0, len(medoids))

    def swap(self) -> None:
        while True:
            change, candidate, place = self._best_move(is_swap=True)
            if not change < -_LEAST_GAIN * abs(self.cost):
                return
            medoids = self.medoids.copy()
            medoids[place] = candidate
            self._move_to(medoids, place, place + 1)
            self.cost += change  # R never sums it afresh.

    def _enter_all(self) -> tuple[float, float]:
        spans: list[tuple[float, float]] = []
        self._over_candidates(lambda *band: spans.append(enter(self._tallies, *band)), self._n)
        return min(low for low, _ in spans), max(high for _, high in spans)

    def _over_candidates(self, work: Callable[[int, int, Floats], object], points: int) -> None:
        """Call `work(start, stop, row)` for whole lanes of candidates, each against `points`."""
        n = self._n
        in_blocks(
            lambda start, stop: work(start * WIDTH, min(stop * WIDTH, n), np.empty(padded(n))),
            padded(n) // WIDTH,
            WIDTH * (points + 1) * self._cell_cost,
            "pam",
        )

    def _move_to(self, medoids: Ints, first: int, stop: int) -> float:
        """Take these medoids, of which `first` to `stop` are new. Returns the cost from scratch."""
        tallies, old = self._tallies, self._nearest
        parts, moved, cost = _assign(tallies, medoids, first, stop, self.to_medoids, old, self._far)
        new = Nearest(*parts)
        self._over_candidates(lambda *band: revise(tallies, moved, old, new, *band), len(moved))
        self.medoids, self._nearest = medoids, new
        self._terms += len(moved)
        return cost

    def _best_move(self, is_swap: bool) -> tuple[float, int, int]:
        """The change in cost, the candidate, and the place of the medoid that it replaces."""
        tallies, medoids, listed = self._tallies, self.medoids, self._listed
        reach = self._reach if len(medoids) else max(self._reach, self._far)
        slack = 2 * error(self._terms, self._n, reach)
        count, limit = shortlist(tallies, medoids, is_swap, slack, self._least, listed)
        this_round, moves = _Contest(medoids, is_swap, limit), []

        def judge(start: int, stop: int) -> None:
            candidates = listed[start * WIDTH : min(stop * WIDTH, count)]
            moves.append(_best_among(tallies, self._nearest, this_round, candidates))

        cost = WIDTH * self._n * (self._cell_cost + 0.1 * min(count, len(medoids)))
        in_blocks(judge, padded(count) // WIDTH, cost, "pam")
        change, rank, _, place = min(moves)
        return change, abs(rank), place


@tight_kernel
def _beyond(greatest: float, fusion: Fusion) -> float:
    """What R takes for the distance to a medoid where there is none."""
    return multiply_add(1.1, greatest, 1.0, fusion)  # type: ignore[no-any-return]


@kernel
def _assign(
    tallies: Tallies, medoids: Ints, first: int, stop: int, rows: Floats, old: Nearest, far: float
) -> tuple[tuple[Floats, Floats, Ints], Ints, float]:
    """The parts of a new `Nearest`, the observations for which it differs, and its cost."""
    n = len(old.near)
    near, second = np.empty(n), np.empty(n)
    owner, moved = np.empty(n, np.int64), np.empty(n, np.int64)
    for place in range(first, stop):
        distances_from(tallies, medoids[place], 0, n, rows[place])
    for point in range(n):
        near[point], second[point], owner[point] = far, far, 0
    for place in range(len(medoids)):
        for point in range(n):
            d = rows[place, point]
            owner[point] = place if d < near[point] else owner[point]
            second[point] = min(second[point], max(near[point], d))
            near[point] = min(near[point], d)
    count, cost = 0, 0.0
    for point in range(n):
        cost += near[point]
        moved[count] = point
        is_as_near = near[point] == old.near[point] and second[point] == old.next[point]
        count += not (is_as_near and owner[point] == old.owner[point])
    return (near, second, owner), moved[:count], cost


@kernel
def _best_among(
    tallies: Tallies, nearest: Nearest, this_round: _Contest, candidates: Ints
) -> tuple[float, int, int, int]:
    """The best move: its change in cost, two keys that break ties, and the place that it fills.

    The build takes the last candidate. A swap takes the first, and then the lowest medoid.
    """
    (medoids, is_swap, limit), points = this_round, tallies.reader.points
    n, width = points.shape
    columns, tile = np.empty((1, width, WIDTH)), np.empty(n * WIDTH)
    best = (math.inf, 0, 0, 0)
    for first in range(0, len(candidates), WIDTH):
        group = candidates[first : first + WIDTH]
        for at in range(WIDTH):
            for coordinate in range(width):
                columns[0, coordinate, at] = points[group[min(at, len(group) - 1)], coordinate]
        measure_block(tallies.reader, columns, Block(0, n, 0, WIDTH), pointer(tile, 0), WIDTH)
        for at in range(len(group)):
            tile[group[at] * WIDTH + at] = 0.0
        for place in range(len(medoids) if is_swap else 1):
            could_win = False
            for candidate in group:
                could_win |= estimate(tallies, place, candidate, is_swap) <= limit
            if not could_win:
                continue
            changes = _changes(tile, nearest, place if is_swap else -1)
            for at in range(len(group)):
                rank, medoid = (group[at], medoids[place]) if is_swap else (-group[at], 0)
                if (lane(changes, at), rank, medoid, place) < best:
                    best = (lane(changes, at), rank, medoid, place)
    return best


@inline
def _changes(tile: Floats, nearest: Nearest, leaving: int) -> Lanes:
    """The change in cost for sixteen candidates, summed in R's order.

    If two medoids are equally near, `next` equals `near`, so it does not matter which is the owner.
    """
    total = like(load(tile, 0), 0.0)
    for point in range(len(nearest.near)):
        near = nearest.near[point]
        rest = nearest.next[point] if nearest.owner[point] == leaving else near
        total = total + (min(load(tile, point * WIDTH), rest) - near)
    return total
