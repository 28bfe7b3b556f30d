"""Choose how to merge. Every route gives R's result; they differ in time and memory."""

from dataclasses import replace

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import condensed
from pyhclust._linkage.stepwise import merge_stepwise
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, Ints

STEPWISE = 600
STORE = 1.0


def prepared(source: Source) -> Source:
    """The source with its distances stored, if computing them again would cost more."""
    size = 8 * pair_count(source.n)
    if (
        source.cost < STORE
        or (source.n * source.n * source.cost < 3e5)
        or not memory.fits(2 * size)
    ):
        return source
    return replace(Source.stored(condensed(source), source.n), is_tame=source.is_tame)


def merge_all(source: Source, formula: int, members: Floats) -> tuple[Ints, Floats]:
    if source.n <= STEPWISE:
        return merge_stepwise(source, formula, members)
    from pyhclust._linkage.engine import merge_large

    return merge_large(source, formula, members, memory.available() * 0.8)
