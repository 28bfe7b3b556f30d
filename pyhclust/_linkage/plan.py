"""Choose how to merge. Every route gives R's result; they differ in time and memory."""

import math
from contextlib import suppress

import numpy as np

from pyhclust._arithmetic.target import Fusion
from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Source
from pyhclust._linkage.methods import Linkage
from pyhclust._linkage.spatial import MOST_COLUMNS
from pyhclust._linkage.stepwise import merge_stepwise
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.cache import NotCompiledError, compiling
from pyhclust._runtime.threads import thread_count

_MOST_FOR_STEPWISE = 1024
_MODEST_BUDGET = 2.5 * 2**30
_BYTES_PER_OBSERVATION = 500
# The large routes take seconds to compile. Until they have been, R's loop takes trees up to this
# size, and so many cells in one process: a second or two of work.
_MOST_WHILE_UNCOMPILED, _CELLS_WHILE_UNCOMPILED = 6000, 1.5e8
_cells_spent = 0
# A spatial index pays from so many rows, times so much for each column.
_ROWS_FOR_SINGLE, _COLUMN_FOR_SINGLE = 1550, 1.21
_ROWS_FOR_COMPLETE, _COLUMN_FOR_COMPLETE = 700, 2.0


def merge_all(
    source: Source, linkage: Linkage, fusion: Fusion, members: Floats
) -> tuple[Ints, Floats]:
    """The kept and the absorbed slot of each step, and its height: infinite after an overflow."""
    global _cells_spent
    n, job = source.n, (source, linkage, fusion, members)
    if n <= _MOST_FOR_STEPWISE and memory.fits(8 * n * n):
        return merge_stepwise(*job)
    may_wait = n <= _MOST_WHILE_UNCOMPILED and _cells_spent < _CELLS_WHILE_UNCOMPILED
    if not (may_wait and memory.fits(8 * n * n)):
        return _merge_large(*job)
    with suppress(NotCompiledError), compiling(is_allowed=False):
        return _merge_large(*job)
    _cells_spent += n * n
    return merge_stepwise(*job)


def _merge_large(
    source: Source, linkage: Linkage, fusion: Fusion, members: Floats
) -> tuple[Ints, Floats]:
    n = source.n
    least = _BYTES_PER_OBSERVATION * n + 2 * source.points.nbytes
    memory.require(least, f"a tree of {n:,} leaves")
    # Small tables never need these routes, and importing them takes as long as such a job.
    if _suits_an_index(source, linkage) and memory.fits(2 * least):
        from pyhclust._linkage.spatial.merging import merge_spatially

        if merged := merge_spatially(source, linkage):
            return merged

    from pyhclust._linkage.engine.forest import Forest
    from pyhclust._linkage.rounds.schedule import Rounds
    from pyhclust._linkage.single.merging import merge_single

    forest = Forest.of_leaves(linkage, fusion, members)
    if linkage.is_minimum:
        merge_single(forest, source)
    else:
        Rounds(forest, source, linkage, _budget(source, least)).merge_all()
    if forest.merges < n - 1:
        return np.empty((0, 2), np.int64), np.array([math.inf])
    return forest.slot[forest.children[n:-1]], forest.height[n:-1].copy()


def _suits_an_index(source: Source, linkage: Linkage) -> bool:
    width: int = source.points.shape[1]
    if not (source.grows_with_gaps and width <= MOST_COLUMNS):
        return False
    if linkage.is_minimum:
        return source.n >= _ROWS_FOR_SINGLE * _COLUMN_FOR_SINGLE**width
    # The chain runs on one thread, and rounds on all.
    fewest = _ROWS_FOR_COMPLETE * _COLUMN_FOR_COMPLETE**width * thread_count()
    return linkage.is_maximum and source.n >= fewest


def _budget(source: Source, reserved: int) -> float:
    """The bytes for distances: less than a second matrix, and modest for points of any number."""
    matrix = 8 * pair_count(source.n)
    wish = 0.9 * matrix if source.is_stored else min(1.25 * matrix, _MODEST_BUDGET)
    wish = min(wish, memory.allowance(matrix))
    return wish if memory.fits(1.5 * wish + reserved) else (memory.available() - reserved) / 1.5
