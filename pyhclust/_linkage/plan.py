"""Choose how to merge. Every route gives R's result; they differ in time and memory."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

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


Merges = tuple[Ints, Floats]  # The kept and the absorbed slot of each step, and its height.


class _Task(NamedTuple):
    source: Source
    linkage: Linkage
    fusion: Fusion
    members: Floats

    @property
    def least_bytes(self) -> int:
        """What a large route takes before it keeps any distance."""
        return _BYTES_PER_OBSERVATION * self.source.n + 2 * int(self.source.points.nbytes)


class _Route(NamedTuple):
    """`merge` gives `None` if the task turns out to suit a later route."""

    suits: Callable[[_Task], bool]
    merge: Callable[[_Task], Merges | None]


def merge_all(source: Source, linkage: Linkage, fusion: Fusion, members: Floats) -> Merges:
    """After an overflow, a height is infinite."""
    global _cells_spent
    n, task = source.n, _Task(source, linkage, fusion, members)
    if n <= _MOST_FOR_STEPWISE and memory.fits(8 * n * n):
        return merge_stepwise(*task)
    may_wait = n <= _MOST_WHILE_UNCOMPILED and _cells_spent < _CELLS_WHILE_UNCOMPILED
    if not (may_wait and memory.fits(8 * n * n)):
        return _merge_large(task)
    with suppress(NotCompiledError), compiling(is_allowed=False):
        return _merge_large(task)
    _cells_spent += n * n
    return merge_stepwise(*task)


def _merge_large(task: _Task) -> Merges:
    memory.require(task.least_bytes, f"a tree of {task.source.n:,} leaves")
    outcomes = (route.merge(task) for route in _LARGE_ROUTES if route.suits(task))
    return next(filter(None, outcomes))


def _suits_an_index(task: _Task) -> bool:
    source, width = task.source, task.source.points.shape[1]
    if not (source.grows_with_gaps and width <= MOST_COLUMNS):
        return False
    if task.linkage.is_minimum:
        fewest = _ROWS_FOR_SINGLE * _COLUMN_FOR_SINGLE**width
    elif task.linkage.is_maximum:  # The chain runs on one thread, and rounds on all.
        fewest = _ROWS_FOR_COMPLETE * _COLUMN_FOR_COMPLETE**width * thread_count()
    else:
        return False
    return source.n >= fewest and memory.fits(2 * task.least_bytes)


# Each route imports its own code. That takes as long as a small job, which needs none of them.
def _by_index(task: _Task) -> Merges | None:
    from pyhclust._linkage.spatial.merging import merge_spatially

    return merge_spatially(task.source, task.linkage)


def _by_spanning_tree(task: _Task) -> Merges:
    from pyhclust._linkage.engine.forest import Forest
    from pyhclust._linkage.single.merging import merge_single

    forest = Forest.of_leaves(task.linkage, task.fusion, task.members)
    merge_single(forest, task.source)
    return forest.steps()


def _by_rounds_and_rows(task: _Task) -> Merges:
    from pyhclust._linkage.engine.forest import Forest
    from pyhclust._linkage.rounds.schedule import Rounds

    forest = Forest.of_leaves(task.linkage, task.fusion, task.members)
    Rounds(forest, task.source, task.linkage, _budget(task.source, task.least_bytes)).merge_all()
    return forest.steps()


_LARGE_ROUTES = (
    _Route(_suits_an_index, _by_index),
    _Route(lambda task: task.linkage.is_minimum, _by_spanning_tree),
    _Route(lambda task: True, _by_rounds_and_rows),
)


def _budget(source: Source, reserved: int) -> float:
    """The bytes for distances: less than a second matrix, and modest for points of any number."""
    matrix = 8 * pair_count(source.n)
    wish = 0.9 * matrix if source.is_stored else min(1.25 * matrix, _MODEST_BUDGET)
    wish = min(wish, memory.allowance(matrix))
    return wish if memory.fits(1.5 * wish + reserved) else (memory.available() - reserved) / 1.5
