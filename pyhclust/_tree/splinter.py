"""Divisive clustering by splinter groups (Kaufman and Rousseeuw 1990, chapter 6).

R sums every observation's distances afresh before each move, which takes cubic time. Here running
sums, with a bound on their error, rule out all but the contenders, and only these get R's sums.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.threads import DONE, STOP, watched

_EPSILON = 2.0**-52
_UNDERFLOW = 1e-320
_START, _END, _PARENT_GAP, _GAP = range(4)


class _Ledger(NamedTuple):
    """What is known of each observation, within its present cluster."""

    to_rest: Floats
    to_splinter: Floats
    magnitude: Floats
    """A sum of absolute distances that neither running sum has exceeded."""
    has_left: Bools
    twin: Ints
    """The first observation whose sums always have the same terms in the same order."""
    twin_tried: Bools


def divide(d: Floats, n: int) -> tuple[Ints, Floats]:
    """The observations from left to right, and the diameter of the cluster split at each gap."""
    order, diameters = np.arange(n), np.empty(n - 1)
    to_rest, to_splinter, magnitude = np.zeros((3, n))
    has_left, twin_tried = np.zeros((2, n), np.bool_)
    ledger = _Ledger(to_rest, to_splinter, magnitude, has_left, np.arange(n), twin_tried)
    clusters, pulse = np.empty((n - 1, 4), np.int64), np.zeros(2, np.int64)
    work = partial(_divide, d, ledger, clusters, np.empty_like(order), order, diameters, pulse)
    watched(work, pulse, n - 1, n**3, "diana")
    return order, diameters


@tight_kernel
def _divide(
    d: Floats,
    ledger: _Ledger,
    clusters: Ints,
    spare: Ints,
    order: Ints,
    diameters: Floats,
    pulse: Ints,
) -> None:
    """`clusters` is a queue: the places of each in `order`, its parent's gap, and its own."""
    n = len(order)
    _open_ledger(d, ledger, pulse)
    clusters[0, _START], clusters[0, _END], queued = 0, n, 1
    for turn in range(n - 1):
        start, end = clusters[turn, _START], clusters[turn, _END]
        reach = _split(d, order[start:end], ledger, pulse)
        if pulse[STOP]:
            return
        middle = start + _separate(order[start:end], ledger, spare)
        clusters[turn, _GAP], diameters[middle - 1], pulse[DONE] = middle - 1, reach, turn
        for first, stop in (start, middle), (middle, end):
            if stop - first > 1:
                part = clusters[queued]
                part[_START], part[_END], part[_PARENT_GAP] = first, stop, middle - 1
                queued += 1
    for turn in range(n - 2, 0, -1):  # Pairs that a split did not read lie within its parts.
        parent, gap = clusters[turn, _PARENT_GAP], clusters[turn, _GAP]
        diameters[parent] = max(diameters[parent], diameters[gap])


@helper
def _open_ledger(d: Floats, ledger: _Ledger, pulse: Ints) -> None:
    to_rest, _, magnitude, _, twin, _ = ledger
    n = len(twin)
    for i in range(n):
        if pulse[STOP]:
            return
        for j in range(i + 1, n):
            distance = _between(d, n, i, j)
            to_rest[i] += distance
            to_rest[j] += distance
            magnitude[i] += abs(distance)
            magnitude[j] += abs(distance)
            may_be_twins = twin[j] == j and (j == i + 1 or (distance == 0 and twin[i] == i))
            if may_be_twins and _see_others_alike(d, n, i, j):
                twin[j] = twin[i]


@helper
def _see_others_alike(d: Floats, n: int, i: int, j: int) -> bool:
    for other in range(n):
        if other != i and other != j and _between(d, n, i, other) != _between(d, n, j, other):
            return False
    return True


@helper
def _split(d: Floats, members: Ints, ledger: _Ledger, pulse: Ints) -> float:
    """Mark the splinter group, and return the largest distance from it to any member."""
    to_rest, to_splinter, _, has_left, twin, _ = ledger
    reach = 0.0 if len(members) > 2 else -math.inf  # In R, only a pair's can be negative.
    for gone in range(len(members) - 1):
        leaver, urge = _next_to_leave(d, members, gone, ledger, pulse)
        if pulse[STOP] or (gone > 0 and urge <= 0):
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
    d: Floats, members: Ints, gone: int, ledger: _Ledger, pulse: Ints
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
        if contends and not (has_left[member] or twin_tried[twin[member]] or pulse[STOP]):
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
