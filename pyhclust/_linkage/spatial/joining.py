"""R's merges of single linkage, from edges between the points.

Each edge is as long as the height that joins its ends. Where several clusters join at one height,
the order is R's only if the edges include every such pair of their points.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from pyhclust._linkage.engine.edges import Edges
from pyhclust._linkage.spatial.sets import find, holds_any, new_queue, pop, push
from pyhclust._linkage.tie_rule import FIRST, TieRule
from pyhclust._runtime.arrays import Floats, Int32s, Ints
from pyhclust._runtime.jit import helper, inline, tight_kernel
from pyhclust._runtime.threads import DONE, STOP, watched


class Joining(NamedTuple):
    """For each step, the kept and the absorbed slot, and the sizes of their clusters."""

    slots: Ints
    sizes: Ints
    height: Floats


class _Growth(NamedTuple):
    joins: Joining
    pulse: Ints
    parent: Int32s  # For `find`, whose roots are slots.
    size: Int32s
    node: Int32s
    node_above: Int32s  # By node, or -1.


class _Contacts(NamedTuple):
    """The edges of one height. End `e` is on edge `e // 2`, whose other end is `e ^ 1`."""

    point: Int32s  # By end, as is the next.
    next_end: Int32s
    first_end: Int32s  # By slot, or -1.
    rule: TieRule
    waiting: Ints  # Queues of slots, with the preferred first.
    touched: Ints
    events: Ints  # A queue of nodes.


def join_along(edges: Edges, n: int, rule: TieRule) -> Joining:
    """`edges` are sorted by length, and join `n` points."""
    slots, sizes = np.empty((2, n - 1, 2), np.int64)
    joins = Joining(slots, sizes, np.empty(n - 1))
    # Merges come in no order of place, so all that one reads of a slot shares a cache line.
    parent, size, node, first_end = np.empty((n, 4), np.int32).T
    parent[:], size[:], node[:], first_end[:] = np.arange(n), 1, np.arange(n), -1
    above = np.full(2 * n, -1, np.int32)
    growth = _Growth(joins, np.zeros(2, np.int64), parent, size, node, above)
    ends, queues = edges.ends.view(np.int32).ravel(), (new_queue(n), new_queue(n), new_queue(2 * n))
    contacts = _Contacts(ends, np.empty(len(ends), np.int32), first_end, rule, *queues)
    work = partial(_join_all, growth, contacts, edges.distance)
    watched(work, growth.pulse, n - 1, 50 * len(ends), "hclust")
    return joins


@tight_kernel
def _join_all(growth: _Growth, contacts: _Contacts, lengths: Floats) -> None:
    first = 0
    while first < len(lengths) and not growth.pulse[STOP]:
        d, stop = lengths[first], first + 1
        while stop < len(lengths) and lengths[stop] == d:
            stop += 1
        if stop == first + 1:
            u = find(growth.parent, contacts.point[2 * first])
            v = find(growth.parent, contacts.point[2 * first + 1])
            _join(growth, min(u, v), max(u, v), d)
        else:
            _join_tied(growth, contacts, first, stop, d)
        first = stop


@inline
def _join_tied(growth: _Growth, contacts: _Contacts, first: int, stop: int, d: float) -> None:
    """Slots take turns, and each takes in the later ones that it touches.

    Under `FIRST` it goes on to those that they touch. Under `LAST` those have had their turn.
    """
    for end in range(2 * first, 2 * stop):
        slot = find(growth.parent, contacts.point[end])
        contacts.next_end[end], contacts.first_end[slot] = contacts.first_end[slot], end
        push(contacts.waiting, _turn(contacts, slot))
    while holds_any(contacts.waiting) and not growth.pulse[STOP]:
        own = _turn(contacts, pop(contacts.waiting))
        if growth.parent[own] == own:
            is_contested = _touch(growth, contacts, own, own) and contacts.rule == FIRST
            if is_contested:
                other = _remembered(growth, contacts, own)
                _join(growth, own, other, d)
                _touch(growth, contacts, own, other)
            while holds_any(contacts.touched):
                other = _turn(contacts, pop(contacts.touched))
                if growth.parent[other] == other:
                    _join(growth, own, other, d)
                    if contacts.rule == FIRST:
                        _touch(growth, contacts, own, other)
        contacts.first_end[own] = -1


@inline
def _turn(contacts: _Contacts, slot: int) -> int:
    """A slot's number in the queues, and the reverse."""
    return slot if contacts.rule == FIRST else len(contacts.first_end) - 1 - slot


@helper
def _touch(growth: _Growth, contacts: _Contacts, own: int, part: int) -> bool:
    """Queue the slots after `own` that a `part` of it touches.

    Returns whether the lowest of them is newer than `own` and than another, so that R's choice
    depends on history.
    """
    end, lowest, oldest = contacts.first_end[part], len(growth.parent), len(growth.node_above)
    while end >= 0:
        other = find(growth.parent, contacts.point[end ^ 1])
        if other > own:
            push(contacts.touched, _turn(contacts, other))
            lowest, oldest = min(lowest, other), min(oldest, growth.node[other])
        end = contacts.next_end[end]
    last_leaf = len(growth.parent) - 1
    return lowest <= last_leaf and growth.node[lowest] > max(growth.node[own], oldest, last_leaf)


@inline
def _remembered(growth: _Growth, contacts: _Contacts, own: int) -> int:
    """Replay the merges of the points that `own` touches. Nothing was ever nearer to it.

    It took the lowest of their slots when it was made, and again whenever that one merged.
    """
    n, end = len(growth.parent), contacts.first_end[own]
    while end >= 0:
        push(contacts.events, contacts.point[end ^ 1])
        end = contacts.next_end[end]
    lowest = remembered = n
    while holds_any(contacts.events):
        kept = absorbed = node = pop(contacts.events)
        if node >= n:
            kept, absorbed = growth.joins.slots[node - n, 0], growth.joins.slots[node - n, 1]
        lowest = min(lowest, kept)
        if node < max(growth.node[own], n) or remembered == kept or remembered == absorbed:  # noqa: SIM109
            remembered = lowest
        if growth.node_above[node] >= 0:
            push(contacts.events, growth.node_above[node])
    return remembered


@helper
def _join(growth: _Growth, kept: int, absorbed: int, d: float) -> None:
    (slots, sizes, height), pulse, parent, size, node, node_above = growth
    step = pulse[DONE]
    slots[step, 0], slots[step, 1], height[step] = kept, absorbed, d
    sizes[step, 0], sizes[step, 1] = size[kept], size[absorbed]
    node_above[node[kept]] = node_above[node[absorbed]] = len(parent) + step
    node[kept], parent[absorbed], pulse[DONE] = len(parent) + step, kept, step + 1
    size[kept] += size[absorbed]
