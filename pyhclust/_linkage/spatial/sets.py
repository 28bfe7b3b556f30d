"""Two structures for whole numbers: disjoint sets, and a queue that gives the lowest first."""

import numpy as np

from pyhclust._runtime.arrays import Int32s, Ints
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import first_lane

_WORD = 64


@inline
def find(parent: Ints | Int32s, member: int) -> int:
    """The root of a member's set. It halves the path on the way."""
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


def new_queue(limit: int) -> Ints:
    """For numbers below `limit`, each held once.

    It is a tree of words. Bit `b`, counted through them all, says whether word `b + 1` has any
    set. The numbers are the bits past those, and the last word says where they start.
    """
    first_word = 0
    while (first_word * (_WORD - 1) + 1) * _WORD < limit:
        first_word = first_word * _WORD + 1
    queue = np.zeros(first_word + limit // _WORD + 2, np.int64)
    queue[-1] = first_word
    return queue


@inline
def push(queue: Ints, number: int) -> None:
    bit = queue[-1] * _WORD + number
    while bit >= 0:
        word = bit // _WORD
        before, queue[word] = queue[word], queue[word] | 1 << bit % _WORD
        bit = -1 if before else word - 1


@inline
def holds_any(queue: Ints) -> bool:
    return bool(queue[0])


@inline
def pop(queue: Ints) -> int:
    """The lowest number."""
    word = 0
    while word < queue[-1]:
        word = word * _WORD + first_lane(queue[word]) + 1
    number = (word - queue[-1]) * _WORD + first_lane(queue[word])
    while True:
        queue[word] &= queue[word] - 1
        if queue[word] or not word:
            return number  # type: ignore[no-any-return]
        word = (word - 1) // _WORD
