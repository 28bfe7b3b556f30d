"""The next pair to merge: least distance first, then the slots that the tie rule prefers.

Each place enters one pair that it answers for. An entry may be out of date, but never too high,
so it need only be checked when it wins.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from pyhclust._linkage.tie_rule import TieRule
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import WIDTH, load, smallest, where

_BITS = 26  # For a place. Two of them and a flag fit a double exactly.


class Tournament(NamedTuple):
    """A tree with 16 children to a node. Each node holds the winner among them."""

    distance: Floats
    pair: Floats
    first_leaf: int
    rule: TieRule

    @classmethod
    def for_places(cls, count: int, rule: TieRule) -> Self:
        first_leaf = count // (WIDTH - 1) + 1
        size = first_leaf * WIDTH + 1
        return cls(np.full(size, math.inf), np.zeros(size), first_leaf, rule)


@inline
def enter(tournament: Tournament, owner: int, other: int, distance: float) -> None:
    code = (min(owner, other) << _BITS | max(owner, other)) << 1 | (owner > other)
    pair, at = float(code * tournament.rule), tournament.first_leaf + owner
    while tournament.distance[at] != distance or tournament.pair[at] != pair:
        tournament.distance[at], tournament.pair[at] = distance, pair
        if at == 0:
            return
        at = (at - 1) // WIDTH
        distances = load(tournament.distance, at * WIDTH + 1)
        distance = smallest(distances)
        pairs = load(tournament.pair, at * WIDTH + 1)
        pair = smallest(where(distances == distance, pairs, math.inf))


@inline
def withdraw(tournament: Tournament, owner: int) -> None:
    enter(tournament, owner, owner, math.inf)


@inline
def winner(tournament: Tournament) -> tuple[float, int, int]:
    """The distance, the place that entered it and the other place."""
    code = int(tournament.pair[0]) * tournament.rule
    low, high = code >> (_BITS + 1), code >> 1 & (2**_BITS - 1)
    return (tournament.distance[0], high, low) if code & 1 else (tournament.distance[0], low, high)
