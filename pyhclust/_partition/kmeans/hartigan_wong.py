"""The algorithm of Hartigan and Wong (1979), AS 136, as R runs it.

A row moves when that lowers the total sum of squares. Passes that try every cluster (optimal
transfer) alternate with passes that try only each row's runner-up (quick transfer).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._partition.kmeans.centres import (
    Clustering,
    Points,
    find_nearest,
    measure,
    measure_all,
    move_to_means,
    one_of,
    plus_squared_distance,
)
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, lane_numbers, like, load, regrouped_sum, where
from pyhclust._runtime.threads import STOP

# R's `ifault`.
CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS = 0, 1, 2, 4
_EPSILON = 2.0**-52
_UNDERFLOW = 1e-300
_WORTH_LANES = 5


class _State(NamedTuple):
    runner_up: Ints
    saving: Floats
    """Times a row's squared distance, what its cluster saves by losing it."""
    cost: Floats
    """Times a row's squared distance, what another cluster pays for gaining it."""
    live_until: Ints
    """The step of optimal transfer from which the cluster has been unchanged for a whole pass."""
    quick_until: Ints
    """The same for quick transfer."""


def most_quick_steps(n: int) -> int:
    return min(50 * n, 2**31 - 1)


def hartigan_wong(points: Points, fits: Clustering, iter_max: int, pulse: Ints) -> Ints:
    """Returns two rows: R's `iter` and `ifault` for each run of the stack."""
    n, (runs, k) = len(points.x), fits.size.shape
    live_until, quick_until = np.empty(k, np.int64), np.empty(k, np.int64)
    state = _State(np.empty(n, np.int64), np.empty(k), np.empty(k), live_until, quick_until)
    endings = np.zeros((2, runs), np.int64)
    _run_each(points, fits, state, iter_max, most_quick_steps(n), pulse, endings)
    return endings


@tight_kernel
def _run_each(
    points: Points,
    fits: Clustering,
    state: _State,
    iter_max: int,
    most_steps: int,
    pulse: Ints,
    endings: Ints,
) -> None:
    x, tiles = points
    for run in range(endings.shape[1]):
        fit = one_of(fits, run)
        _assign_two_nearest(tiles, fit, state.runner_up, pulse)
        if pulse[STOP]:
            return
        move_to_means(x, fit)
        for centre in range(len(fit.size)):
            if fit.size[centre] == 0:
                endings[1, run] = EMPTY_CLUSTER
                return
            _set_factors(centre, fit.size[centre], state.saving, state.cost)
            state.live_until[centre] = len(x) + 1

        iteration, fault, idle = 1, OUT_OF_ITERATIONS, 0
        while iteration <= iter_max and not pulse[STOP]:
            idle = _optimal_transfer(points, fit, state, idle, pulse)
            if idle == len(x):
                fault = CONVERGED
                break
            moves = _quick_transfer(x, fit, state, most_steps, pulse)
            if moves < 0 or len(fit.size) == 2:  # Of two, the runner-up is the only other.
                fault = OUT_OF_QUICK_STEPS if moves < 0 else CONVERGED
                break
            idle *= moves == 0
            iteration += 1
        if not pulse[STOP]:
            move_to_means(x, fit)
            _sum_squares_by_column(x, fit)
        endings[0, run], endings[1, run] = iteration, fault


@helper
def _assign_two_nearest(tiles: Floats, fit: Clustering, runner_up: Ints, pulse: Ints) -> None:
    for tile in range(len(tiles)):
        if pulse[STOP]:
            break
        measure_all(tiles, tile, fit)
        for chosen in fit.cluster, runner_up:
            find_nearest(fit)
            for lane in range(min(WIDTH, len(chosen) - tile * WIDTH)):
                chosen[tile * WIDTH + lane] = centre = int(fit.nearest[lane])
                fit.distances[centre, lane] = math.inf


@helper
def _optimal_transfer(
    points: Points, fit: Clustering, state: _State, idle: int, pulse: Ints
) -> int:
    """One pass. `idle` counts the steps since the last move, and the pass ends if it reaches n."""
    x, tiles = points
    cluster, size, distances = fit.cluster, fit.size, fit.distances
    runner_up, saving, cost, live_until, quick_until = state
    n = len(x)
    for centre in range(len(size)):
        quick_until[centre] = 0
    for row in range(n):
        tile, lane = row // WIDTH, row % WIDTH
        if lane == 0:
            measure_all(tiles, tile, fit)
        idle += 1
        step, source = row + 1, cluster[row]
        if size[source] > 1:
            target = runner_up[row]
            least = distances[target, lane] * cost[target]
            for other in range(len(size)):
                # The product is cheap and rules out most; R decides by the quotient.
                if (
                    distances[other, lane] * cost[other] <= _surely_above(least, 0)
                    and other != source
                    and other != runner_up[row]
                    and step < max(live_until[source], live_until[other])
                    and distances[other, lane] < least / cost[other]
                ):
                    target, least = other, distances[other, lane] * cost[other]
            runner_up[row] = target
            if least < distances[source, lane] * saving[source]:
                _move(x, row, fit, state)
                measure(tiles, tile, fit, source, target)
                live_until[source] = live_until[target] = step + n
                quick_until[source] = quick_until[target] = step
                idle = 0
        if idle == n or pulse[STOP]:
            break
    for centre in range(len(size)):
        live_until[centre] -= n
    return idle


@helper
def _quick_transfer(x: Floats, fit: Clustering, state: _State, most_steps: int, pulse: Ints) -> int:
    """Go round until n steps move nothing. Returns the number of moves, or -1 if out of steps."""
    cluster, size = fit.cluster, fit.size
    runner_up, saving, cost, live_until, quick_until = state
    n = len(x)
    moves = last_move = step = 0
    while True:
        for row in range(n):
            step += 1
            if step >= most_steps or pulse[STOP]:
                return -1
            source, target = np.uint64(cluster[row]), np.uint64(runner_up[row])
            if (
                step < max(quick_until[source], quick_until[target])
                and size[source] > 1
                and _gains(x, row, fit, source, target, saving[source], cost[target])
            ):
                _move(x, row, fit, state)
                live_until[source] = live_until[target] = n + 1
                quick_until[source] = quick_until[target] = step + n
                moves, last_move = moves + 1, step
            if step - last_move == n:
                return moves


@inline
def _gains(
    x: Floats, row: int, fit: Clustering, source: Any, target: Any, saving: float, cost: float
) -> bool:
    """Whether the move pays. Regrouped sums decide unless it is close, and then R's sums do."""
    width, centres, fusion = x.shape[1], fit.centres, fit.fusion
    # Lanes reach past the row, so others must follow it.
    if width >= _WORTH_LANES and (len(x) - 1 - row) * width >= WIDTH:
        here = there = like(lane_numbers(), 0.0)
        for group in range((width + WIDTH - 1) // WIDTH):
            j = group * WIDTH
            point, in_row = load(x, row * width + j), lane_numbers() < float(width - j)
            gap = where(in_row, point - load(centres, np.int64(source) * width + j), 0.0)
            other_gap = where(in_row, point - load(centres, np.int64(target) * width + j), 0.0)
            here, there = here + gap * gap, there + other_gap * other_gap
        saved, paid = regrouped_sum(here) * saving, regrouped_sum(there) * cost
        if max(saved, paid) > _surely_above(min(saved, paid), width):
            return bool(paid < saved)
    saved = plus_squared_distance(0.0, x, row, centres[source], fusion) * saving
    return plus_squared_distance(0.0, x, row, centres[target], fusion) < saved / cost


@inline
def _surely_above(value: float, terms: int) -> float:
    """A bound past which no rounding can reverse a comparison with `value`.

    A sum of `terms` squares, however grouped or fused, is within `terms / 2` epsilons of the true
    one. Two sums, each in two groupings, and a few products and quotients stay well inside this.
    """
    return value * (1 + 4 * (terms + 2) * _EPSILON) + _UNDERFLOW


@helper
def _move(x: Floats, row: int, fit: Clustering, state: _State) -> None:
    """Swap a row's cluster and its runner-up."""
    centres, size = fit.centres, fit.size
    source, target = fit.cluster[row], state.runner_up[row]
    for change in range(-1, 2, 2):
        centre = source if change < 0 else target
        before = float(size[centre])
        for j in range(x.shape[1]):
            total = multiply_add(centres[centre, j], before, change * x[row, j], fit.fusion)
            centres[centre, j] = total / (before + change)
        size[centre] += change
        _set_factors(centre, size[centre], state.saving, state.cost)
    fit.cluster[row], state.runner_up[row] = target, source


@inline
def _set_factors(centre: int, size: int, saving: Floats, cost: Floats) -> None:
    saving[centre] = size / (size - 1.0)  # Never used for a cluster of one.
    cost[centre] = size / (size + 1.0)


@helper
def _sum_squares_by_column(x: Floats, fit: Clustering) -> None:
    centres, cluster, withinss = fit.centres, fit.cluster, fit.withinss
    for j in range(x.shape[1]):
        for row in range(len(x)):
            own = np.uint64(cluster[row])
            gap = x[row, j] - centres[own, j]
            withinss[own] = multiply_add(gap, gap, withinss[own], fit.fusion)
