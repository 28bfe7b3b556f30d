"""The algorithm of Hartigan and Wong (1979), AS 136, as R runs it.

A row moves when that lowers the total sum of squares. Passes that try every cluster (optimal
transfer) alternate with passes that try only each row's runner-up (quick transfer).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.jit import helper, inline, kernel
from pyhclust._stats.kmeans.centres import (
    ROWS,
    Fit,
    after_move,
    arrive,
    move_to_means,
    nearest,
    plus_squared_distance,
    publish,
)
from pyhclust._stats.kmeans.vectors import LANES, add_squared_gap, load, regrouped_sum, repeat

# R's `ifault`.
CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS = 0, 1, 2, 4
_EPSILON = 2.0**-52
_UNDERFLOW = 1e-300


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


def hartigan_wong(x: Floats, fit: Fit, iter_max: int, halt: Bools) -> tuple[int, int]:
    """Returns R's `iter` and `ifault`."""
    n, k = len(x), len(fit.centres)
    live_until, quick_until = np.full(k, n + 1, np.int64), np.empty(k, np.int64)
    state = _State(np.empty(n, np.int64), np.empty(k), np.empty(k), live_until, quick_until)
    return _run(x, fit, state, iter_max, most_quick_steps(n), halt)


@kernel
def _run(
    x: Floats, fit: Fit, state: _State, iter_max: int, most_steps: int, halt: Bools
) -> tuple[int, int]:
    _assign_two_nearest(x, fit, state.runner_up, halt)
    if halt[0]:
        return 0, OUT_OF_ITERATIONS
    move_to_means(x, fit)
    for centre in range(len(fit.size)):
        if fit.size[centre] == 0:
            return 0, EMPTY_CLUSTER
        _set_factors(centre, fit.size[centre], state.saving, state.cost)

    iteration, fault, idle = 1, OUT_OF_ITERATIONS, len(x) * 0
    while iteration <= iter_max and not halt[0]:
        idle = _optimal_transfer(x, fit, state, idle, halt)
        if idle == len(x):
            fault = CONVERGED
            break
        moves = _quick_transfer(x, fit, state, most_steps, halt)
        if moves < 0 or len(fit.size) == 2:  # Of two clusters, the runner-up is the only other.
            fault = OUT_OF_QUICK_STEPS if moves < 0 else CONVERGED
            break
        idle *= moves == 0
        iteration += 1
    if not halt[0]:
        move_to_means(x, fit)
        _sum_squares_by_column(x, fit.centres, fit.cluster, fit.withinss)
    return iteration, fault


@helper
def _assign_two_nearest(x: Floats, fit: Fit, runner_up: Ints, halt: Bools) -> None:
    cluster, panels, distances = fit.cluster, fit.panels, fit.distances
    publish(fit.centres, panels, 0, len(fit.centres))
    for row in range(len(x)):
        if halt[0]:
            break
        arrive(x, row, panels, distances)
        cluster[row] = nearest(distances, row)
        distances[row % ROWS, cluster[row]] = math.inf
        runner_up[row] = nearest(distances, row)


@helper
def _optimal_transfer(x: Floats, fit: Fit, state: _State, idle: int, halt: Bools) -> int:
    """One pass. `idle` counts the steps since the last move, and the pass ends if it reaches n."""
    _, cluster, size, _, panels, distances = fit
    runner_up, saving, cost, live_until, quick_until = state
    n = len(x)
    publish(fit.centres, panels, 0, len(size))
    quick_until.fill(0)
    for row in range(n):
        arrive(x, row, panels, distances)
        idle += 1
        step, at, source = row + 1, row % ROWS, cluster[row]
        if size[source] > 1:
            target = runner_up[row]
            least = distances[at, target] * cost[target]
            for other in range(len(size)):
                # The product is cheap and rules out most; R decides by the quotient.
                if (
                    distances[at, other] * cost[other] <= _surely_above(least, 0)
                    and other != source
                    and other != runner_up[row]
                    and step < max(live_until[source], live_until[other])
                    and distances[at, other] < least / cost[other]
                ):
                    target, least = other, distances[at, other] * cost[other]
            runner_up[row] = target
            if least < distances[at, source] * saving[source]:
                _move(x, row, fit, state)
                after_move(x, row, source, target, fit)
                live_until[source] = live_until[target] = step + n
                quick_until[source] = quick_until[target] = step
                idle = 0
        if idle == n or halt[0]:
            break
    for centre in range(len(size)):
        live_until[centre] -= n
    return idle


@helper
def _quick_transfer(x: Floats, fit: Fit, state: _State, most_steps: int, halt: Bools) -> int:
    """Go round until n steps move nothing. Returns the number of moves, or -1 if out of steps."""
    centres, cluster, size, _, _, _ = fit
    runner_up, saving, cost, live_until, quick_until = state
    n = len(x)
    moves = last_move = step = 0
    while True:
        for row in range(n):
            step += 1
            if step >= most_steps or halt[0]:
                return -1
            source, target = np.uint64(cluster[row]), np.uint64(runner_up[row])
            if (
                step < max(quick_until[source], quick_until[target])
                and size[source] > 1
                and _gains(x, row, centres, source, target, saving[source], cost[target])
            ):
                _move(x, row, fit, state)
                live_until[source] = live_until[target] = n + 1
                quick_until[source] = quick_until[target] = step + n
                moves, last_move = moves + 1, step
            if step - last_move == n:
                return moves


@inline
def _gains(
    x: Floats, row: int, centres: Floats, source: Any, target: Any, saving: float, cost: float
) -> bool:
    """Whether the move pays. Regrouped sums decide unless it is close, and then R's sums do."""
    width = x.shape[1]
    here_lanes = there_lanes = repeat(0.0)
    for group in range(width // LANES):
        j = group * LANES
        point = load(x, row * width + j)
        here_lanes = add_squared_gap(here_lanes, point, load(centres, np.int64(source) * width + j))
        there_lanes = add_squared_gap(
            there_lanes, point, load(centres, np.int64(target) * width + j)
        )
    rest = width - width % LANES
    here = plus_squared_distance(regrouped_sum(here_lanes), x, row, centres, source, rest)
    there = plus_squared_distance(regrouped_sum(there_lanes), x, row, centres, target, rest)
    if there * cost > _surely_above(here * saving, width):
        return False
    if here * saving > _surely_above(there * cost, width):
        return True
    here = plus_squared_distance(0.0, x, row, centres, source, 0)
    return plus_squared_distance(0.0, x, row, centres, target, 0) < here * saving / cost


@inline
def _surely_above(value: float, terms: int) -> float:
    """A bound past which no rounding can reverse a comparison with `value`.

    A sum of `terms` squares, however grouped, is within `terms / 2` epsilons of the true one. Two
    sums, each in two groupings, and a few products and quotients stay well inside this margin.
    """
    return value * (1 + 4 * (terms + 2) * _EPSILON) + _UNDERFLOW


@helper
def _move(x: Floats, row: int, fit: Fit, state: _State) -> None:
    """Swap a row's cluster and its runner-up."""
    centres, size = fit.centres, fit.size
    source, target = fit.cluster[row], state.runner_up[row]
    losing, gaining = float(size[source]), float(size[target])
    for j in range(x.shape[1]):
        centres[source, j] = (centres[source, j] * losing - x[row, j]) / (losing - 1)
    for j in range(x.shape[1]):
        centres[target, j] = (centres[target, j] * gaining + x[row, j]) / (gaining + 1)
    size[source] -= 1
    size[target] += 1
    _set_factors(source, size[source], state.saving, state.cost)
    _set_factors(target, size[target], state.saving, state.cost)
    fit.cluster[row], state.runner_up[row] = target, source


@inline
def _set_factors(centre: int, size: int, saving: Floats, cost: Floats) -> None:
    saving[centre] = size / (size - 1.0)  # Never used for a cluster of one.
    cost[centre] = size / (size + 1.0)


@helper
def _sum_squares_by_column(x: Floats, centres: Floats, cluster: Ints, withinss: Floats) -> None:
    for j in range(x.shape[1]):
        for row in range(len(x)):
            own = np.uint64(cluster[row])
            gap = x[row, j] - centres[own, j]
            withinss[own] += gap * gap
