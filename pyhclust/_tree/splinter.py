"""Divisive clustering by splinter groups (Kaufman and Rousseeuw 1990, chapter 6).

R sums every observation's distances afresh before each move, which takes cubic time. Here running
sums, with a bound on their error, rule out all but the contenders, and only these get R's sums.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.halting import run_haltable
from pyhclust._runtime.jit import helper, inline, kernel

_EPSILON = 2.0**-52
_UNDERFLOW = 1e-320


class _Ledger(NamedTuple):
    """What is known of each observation, within its present cluster."""

    to_rest: Floats
    to_splinter: Floats
    magnitude: Floats
    """A sum of absolute distances that neither running sum has exceeded."""
    has_left: Bools
    twin: Ints
    """The first observation with the very same distances. Twins always tie."""
    twin_tried: Bools


def divide(d: Floats, n: int) -> tuple[Ints, Floats]:
    """The observations from left to right, and the diameter of the cluster split at each gap."""
    order, diameters = np.arange(n), np.empty(n - 1)
    to_rest, to_splinter, magnitude = np.zeros((3, n))
    has_left, twin_tried = np.zeros((2, n), np.bool_)
    ledger = _Ledger(to_rest, to_splinter, magnitude, has_left, np.arange(n), twin_tried)
    run_haltable(lambda halt: _divide(d, ledger, order, diameters, halt), n**3)
    return order, diameters


@kernel
def _divide(d: Floats, ledger: _Ledger, order: Ints, diameters: Floats, halt: Bools) -> None:
    n = len(order)
    _open_ledger(d, ledger, halt)
    clusters = [(0, n, 0)]  # Its places in `order`, and the gap at which its parent was split.
    gaps, spare = np.empty(n - 1, np.int64), np.empty(n, np.int64)
    for turn in range(n - 1):
        start, stop, _ = clusters[turn]
        reach = _split(d, order[start:stop], ledger, halt)
        if halt[0]:
            return
        middle = start + _separate(order[start:stop], ledger, spare)
        gaps[turn], diameters[middle - 1] = middle - 1, reach
        for begin, end in (start, middle), (middle, stop):
            if end - begin > 1:
                clusters.append((begin, end, middle - 1))
    for turn in range(n - 2, 0, -1):
        parent = clusters[turn][2]
        diameters[parent] = max(diameters[parent], diameters[gaps[turn]])


@helper
def _open_ledger(d: Floats, ledger: _Ledger, halt: Bools) -> None:
    to_rest, _, magnitude, _, twin, _ = ledger
    n = len(twin)
    for i in range(n):
        if halt[0]:
            return
        for j in range(i + 1, n):
            distance = _between(d, n, i, j)
            to_rest[i] += distance
            to_rest[j] += distance
            magnitude[i] += abs(distance)
            magnitude[j] += abs(distance)
            if distance == 0 and twin[i] == i and twin[j] == j and _are_twins(d, n, i, j):
                twin[j] = i


@helper
def _are_twins(d: Floats, n: int, i: int, j: int) -> bool:
    other = 0
    while other < n and _between(d, n, i, other) == _between(d, n, j, other):
        other += 1
    return other == n


@helper
def _split(d: Floats, members: Ints, ledger: _Ledger, halt: Bools) -> float:
    """Mark the splinter group, and return the largest distance from it to any member."""
    to_rest, to_splinter, _, has_left, twin, _ = ledger
    reach = 0.0 if len(members) > 2 else -math.inf  # In R, only a pair's can be negative.
    for gone in range(len(members) - 1):
        leaver, urge = _next_to_leave(d, members, gone, ledger, halt)
        if halt[0] or (gone > 0 and urge <= 0):
            break
        has_left[leaver] = True
        for member in members:
            if member != leaver:
                distance = _between(d, len(twin), leaver, member)
                to_rest[member] -= distance
                to_splinter[member] += distance
                reach = max(reach, distance)
    return reach


@helper
def _next_to_leave(
    d: Floats, members: Ints, gone: int, ledger: _Ledger, halt: Bools
) -> tuple[int, float]:
    """The first member with the greatest urge to leave, and that urge.

    The urge is the mean distance to the rest less that to the splinter group or, before there is
    one, the sum of distances. A running sum has had at most 2n roundings and R's sum n, each of at
    most half an epsilon of `magnitude`; `doubt` allows for more than that.
    """
    to_rest, to_splinter, magnitude, has_left, twin, twin_tried = ledger
    rest, splinter = (len(members) - gone - 1, gone) if gone else (1, 1)
    per_rest, per_splinter = 1 / rest, 1 / splinter
    doubt = 2 * (len(twin) + 2) * _EPSILON * (per_rest + per_splinter)
    floor = -math.inf
    for member in members:
        twin_tried[twin[member]] = False
        estimate = to_rest[member] * per_rest - to_splinter[member] * per_splinter
        floor = max(floor, -math.inf if has_left[member] else estimate - doubt * magnitude[member])

    leaver, greatest = members[0], -math.inf
    for member in members:
        estimate = to_rest[member] * per_rest - to_splinter[member] * per_splinter
        contends = estimate + doubt * magnitude[member] + _UNDERFLOW >= floor
        if contends and not (has_left[member] or twin_tried[twin[member]] or halt[0]):
            twin_tried[twin[member]] = True
            _sum_afresh(d, members, member, ledger)
            urge = to_rest[member] / rest - to_splinter[member] / splinter
            if urge > greatest:
                leaver, greatest = member, urge
    return leaver, greatest


@inline
def _sum_afresh(d: Floats, members: Ints, member: int, ledger: _Ledger) -> None:
    to_rest = to_splinter = magnitude = 0.0
    for other in members:
        distance = _between(d, len(ledger.twin), member, other)
        to_rest += 0.0 if ledger.has_left[other] else distance
        to_splinter += distance if ledger.has_left[other] else 0.0
        magnitude += abs(distance)
    ledger.to_rest[member], ledger.to_splinter[member] = to_rest, to_splinter
    ledger.magnitude[member] = magnitude


@helper
def _separate(members: Ints, ledger: _Ledger, spare: Ints) -> int:
    """Put the part with the lowest member first, each part in order. Returns the first's size."""
    to_rest, to_splinter, _, has_left, _, _ = ledger
    first_side, kept, moved = has_left[members[0]], 0, 0
    for member in members:
        if has_left[member] == first_side:
            members[kept] = member
            kept += 1
        else:
            spare[moved] = member
            moved += 1
        if has_left[member]:
            to_rest[member] = to_splinter[member]
        to_splinter[member], has_left[member] = 0.0, False
    for i in range(moved):
        members[kept + i] = spare[i]
    return kept


@inline
def _between(d: Floats, n: int, i: int, j: int) -> float:
    low, high = min(i, j), max(i, j)
    return 0.0 if i == j else d[np.uint64(row_start(n, low) + high - low - 1)]
