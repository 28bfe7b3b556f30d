"""Samples of positions, from 0, in which each is as likely as any other."""

import numpy as np

from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tables.random.stream import BATCH, Stream

_LARGEST_SHUFFLED = 1e7


def even_sample(stream: Stream, n: float, size: int, replace: bool = False) -> Ints:
    if n > _LARGEST_SHUFFLED and size <= n / 2 and not replace:
        return _skipping_repeats(stream, n, size)
    if replace or size < 2:
        return stream.indexes(size, n if stream.rounds else int(n))  # Old R keeps a fraction.
    return _shuffled(stream, int(n), size, 1).ravel()


def even_samples(stream: Stream, n: int, size: int, count: int) -> Ints:
    """A row for each of `count` samples without replacement."""
    if n > _LARGEST_SHUFFLED:
        return np.array([even_sample(stream, n, size) for _ in range(count)])
    return _shuffled(stream, n, size, count)


def _shuffled(stream: Stream, n: int, size: int, count: int) -> Ints:
    memory.require(8 * (n + size), f"sampling from {n:,} values")
    chosen, pool = stream.indexes(count * size, n, period=size).reshape(count, size), np.arange(n)
    if count > 1:
        _take_from_each(pool, chosen)
    else:
        for start in range(0, size, BATCH):  # Ctrl-C can stop a long one.
            _take_from(pool[: n - start], chosen[0, start : start + BATCH])
    return chosen


def _skipping_repeats(stream: Stream, n: float, size: int) -> Ints:
    slots = 2 ** (size.bit_length() + 1)
    memory.require(8 * (slots + size), f"sampling {size:,} values")
    chosen, seen, done = np.empty(size, np.int64), np.full(slots, -1), 0
    while done < size:
        done += _keep_new(stream.indexes(min(size - done, BATCH), n), seen, chosen[done:])
    return chosen


@tight_kernel
def _take_from(pool: Ints, chosen: Ints) -> None:
    """Turn places in a pool into its values. The last value of the pool fills each gap."""
    for i in range(len(chosen)):
        place = chosen[i]
        chosen[i] = pool[place]
        pool[place] = pool[len(pool) - 1 - i]


@tight_kernel
def _take_from_each(pool: Ints, samples: Ints) -> None:
    """`_take_from` for each sample. The values drawn are the places to restore in the pool."""
    for sample in samples:
        _take_from(pool, sample)
        for value in sample:
            pool[value] = value


@tight_kernel
def _keep_new(draws: Ints, seen: Ints, kept: Ints) -> int:
    """Count the draws that are not in the hash table `seen`, and add them to that and `kept`."""
    count = 0
    for draw in draws:
        slot = draw & (len(seen) - 1)  # It is random already.
        while seen[slot] != draw and seen[slot] >= 0:
            slot = (slot + 1) & (len(seen) - 1)
        if seen[slot] < 0:
            seen[slot] = kept[count] = draw
            count += 1
    return count
