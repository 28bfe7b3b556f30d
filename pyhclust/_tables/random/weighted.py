"""Samples of positions, from 0, with given weights."""

import numpy as np

from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import inline, kernel
from pyhclust._tables.random.stream import Stream

_MOST_LIKELY_VALUES_WITHOUT_ALIASES = 200
_STEPS_BETWEEN_INTERRUPTS = 10**8


def weighted_sample(stream: Stream, weights: Floats, size: int, replace: bool) -> Ints:
    p = _probabilities(weights, 1 if replace else size)
    n = len(p)
    if replace and np.count_nonzero(n * p > 0.1) > _MOST_LIKELY_VALUES_WITHOUT_ALIASES:
        return _by_aliases(stream, p, size)
    positions = np.arange(n)
    _sort_downwards(p, positions)
    draws = stream.uniforms(size)
    if replace:
        return positions[np.searchsorted(p.cumsum()[:-1], draws)]
    chosen, sums, mass = np.empty(size, np.int64), np.zeros(n + 1), 1.0
    batch = max(1, _STEPS_BETWEEN_INTERRUPTS // n)
    for start in range(0, size, batch):
        some = slice(start, start + batch)
        mass = _take_in_turn(p[: n - start], positions, sums, mass, draws[some], chosen[some])
    return chosen


def _probabilities(weights: Floats, needed: int) -> Floats:
    unusable = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if unusable.size:
        raise ValueError(
            f"prob must be finite and not negative, but value {unusable[0] + 1} is "
            f"{weights[unusable[0]]}"
        )
    if (positive := np.count_nonzero(weights)) < max(1, needed):
        raise ValueError(f"{max(1, needed)} of prob must be above zero, but only {positive} are")
    with np.errstate(over="ignore"):
        total = weights.cumsum()[-1]  # np.sum regroups.
    if np.isinf(total):
        raise ValueError("the sum of prob overflows; scale it down")
    return weights / float(total)


def _by_aliases(stream: Stream, p: Floats, size: int) -> Ints:
    """Walker's (1977) method: n cells of equal chance, each shared by a value and its alias."""
    n = len(p)
    share, alias = p * n, np.arange(n)
    donors = np.flatnonzero(share >= 1)[::-1].copy()
    _top_up(share, donors, np.resize(np.flatnonzero(share < 1), n), alias)
    cells, places = stream.cells(size, n)
    return np.where(places < (share + np.arange(n))[cells], cells, alias[cells])


@kernel
def _top_up(share: Floats, donors: Ints, short: Ints, alias: Ints) -> None:
    """Each donor fills the cells that are short, oldest first, until it is short itself.

    `short` is a queue with room for all. Any order gives the right chances; this gives R's draws.
    """
    served, waiting = 0, len(share) - len(donors)
    for donor in donors:
        while served < waiting and share[donor] >= 1:
            alias[short[served]] = donor
            share[donor] += share[short[served]] - 1
            served += 1
        if share[donor] < 1:
            short[waiting], waiting = donor, waiting + 1


@kernel
def _take_in_turn(
    p: Floats, positions: Ints, sums: Floats, mass: float, draws: Floats, chosen: Ints
) -> float:
    """Remove a value for each draw. Running sums up to the last gap still hold, and are reused."""
    known = 0
    for turn in range(len(draws)):
        last, target = len(p) - 1 - turn, mass * draws[turn]
        total = sums[known]
        while known < last and total < target:
            total += p[known]
            known += 1
            sums[known] = total
        known = np.searchsorted(sums[1 : min(known, last) + 1], target)
        chosen[turn] = positions[known]
        mass -= p[known]
        later_p, later_positions = p[known:], positions[known:]
        for i in range(last - known):
            later_p[i], later_positions[i] = later_p[i + 1], later_positions[i + 1]
    return mass


@kernel
def _sort_downwards(p: Floats, positions: Ints) -> None:
    """Heapsort, since the order in which it leaves equal weights decides what is drawn."""
    for root in range(len(p) // 2 - 1, -1, -1):
        _sift_down(p, positions, root, len(p))
    for end in range(len(p) - 1, 0, -1):
        _swap(p, positions, 0, end)
        _sift_down(p, positions, 0, end)


@inline
def _sift_down(p: Floats, positions: Ints, parent: int, end: int) -> None:
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        child += p[min(child + 1, end - 1)] < p[child]
        if p[parent] <= p[child]:
            break
        _swap(p, positions, parent, child)
        parent = child


@inline
def _swap(p: Floats, positions: Ints, i: int, j: int) -> None:
    p[i], p[j] = p[j], p[i]
    positions[i], positions[j] = positions[j], positions[i]
