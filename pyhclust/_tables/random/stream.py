"""R's uniform numbers and indexes, from NumPy's Mersenne Twister."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import anywhere, inline, tight_kernel

# R fills the state from the sequence s -> 69069 s + 1, after this many steps.
_WARM_UP = 51
_STATE_WORDS = 624
_IN_PLACE_OF_ZERO = 1.1641532185403984e-10
_LARGEST_R_INTEGER = 2**31 - 1
# Enough to make the call cheap, and few enough to stay in the cache.
BATCH = 2**15

# A draw, which `draw(stream)` makes again from any stream.
Draw: TypeAlias = Callable[["Stream"], object]


class Stream:
    """R's random stream. It takes from the Twister only the words that R would take."""

    _notes: list[Draw] | None = None

    def __init__(self, seed: int | None, r_version: str | None) -> None:
        self._twister = np.random.MT19937()
        self._r_version = r_version
        if seed is not None:
            powers = np.full(_WARM_UP + _STATE_WORDS, 69069, np.uint32).cumprod(dtype=np.uint32)
            offsets = powers.cumsum(dtype=np.uint32) - powers + np.uint32(1)
            key = (powers * np.uint32(seed % 2**32) + offsets)[_WARM_UP:]
            state: Any = {"key": key.tolist(), "pos": _STATE_WORDS}
            self._twister.state = {"bit_generator": "MT19937", "state": state}

    @property
    def rounds(self) -> bool:
        """Whether indexes are rounded from uniform numbers, as before R 3.6."""
        return not target_r(self._r_version).samples_by_rejection

    def is_level_with(self, other: "Stream") -> bool:
        """Whether both will give the same numbers from here on."""
        own, others = self._twister.state["state"], other._twister.state["state"]
        return own["pos"] == others["pos"] and np.array_equal(own["key"], others["key"])

    def move_to(self, other: "Stream") -> None:
        self._twister.state = other._twister.state

    def copy(self) -> "Stream":
        twin = Stream(None, self._r_version)
        twin.move_to(self)
        return twin

    @contextmanager
    def noting(self) -> Iterator[list[Draw]]:
        """Collect the draws that are made meanwhile."""
        notes: list[Draw] = []
        self._notes = notes
        try:
            yield notes
        finally:
            self._notes = None

    def uniforms(self, count: int) -> Floats:
        """Numbers strictly between 0 and 1."""
        if self._notes is not None:
            self._notes.append(lambda stream: stream._twister.random_raw(count, output=False))
        values = np.empty(count)
        for start in range(0, count, BATCH):
            batch = values[start : start + BATCH]
            _to_uniforms(self._twister.random_raw(len(batch)), batch)
        return values

    def fine_uniforms(self, count: int, steps: float) -> Floats:
        """Numbers made of two draws: one picks among `steps` steps, and one a place within it."""
        draws = self.uniforms(2 * count)
        return (np.floor(steps * draws[::2]) + draws[1::2]) / steps

    def indexes(self, count: int, limit: float, period: int = 1) -> Ints:
        """Whole numbers from 0 to below `limit`, which drops by 1 after each within a `period`."""
        if self.rounds:
            is_large = limit > _LARGEST_R_INTEGER
            draws = self.fine_uniforms(count, 2.0**25) if is_large else self.uniforms(count)
            return (draws * (limit - np.arange(count) % period)).astype(np.int64)
        return self._by_rejection(count, math.ceil(limit), period, np.empty(0))

    def cells(self, count: int, limit: int) -> tuple[Ints, Floats]:
        """Whole numbers from 0 to below `limit`, each with a uniform place in its cell."""
        if self.rounds:
            places = self.uniforms(count) * limit
            return places.astype(np.int64), places
        places = np.empty(count)
        return self._by_rejection(count, limit, 1, places), places

    def _by_rejection(self, count: int, limit: int, period: int, places: Floats) -> Ints:
        if self._notes is not None:
            request = count, limit, period, places.copy()
            self._notes.append(lambda stream: stream._by_rejection(*request))
        found, done, words = np.empty(count, np.int64), 0, np.empty(0, np.uint64)
        while done < count:
            words_per_try = _bits_for(limit - done % period) // 16 + 1 + (len(places) > 0)
            tries = min(count - done, BATCH)
            sure_to_be_used = max(words_per_try, tries * (1 if period > 1 else words_per_try))
            fresh = self._twister.random_raw(sure_to_be_used - len(words))
            words = np.concatenate([words, fresh]) if len(words) else fresh
            done, used = _accept(words, limit, period, done, found, places)
            words = words[used:]
        return found


@inline
def _uniform(word: np.uint64) -> float:
    return max(float(word) * 2.0**-32, _IN_PLACE_OF_ZERO)


@tight_kernel
def _to_uniforms(words: NDArray[np.uint64], values: Floats) -> None:
    for i in range(len(words)):
        values[i] = _uniform(words[i])


@anywhere
def _bits_for(limit: int) -> int:
    return math.ceil(math.log2(limit))


@tight_kernel
def _accept(
    words: NDArray[np.uint64], most: int, period: int, done: int, found: Ints, places: Floats
) -> tuple[int, int]:
    """Draw indexes by rejection: join the upper halves of words, and keep what is below the limit.

    Returns how many are `done` now, and how many words were used.
    """
    limit, used = most - done % period, 0
    bits, most_bits = _bits_for(limit), _bits_for(most)
    while used + bits // 16 + (len(places) > 0) < len(words):
        value = 0
        for _ in range(bits // 16 + 1):
            value = value << 16 | int(np.int64(words[used])) >> 16
            used += 1
        found[done] = value = value & ((1 << bits) - 1)
        fits = value < limit
        if len(places) and fits:
            places[done] = value + _uniform(words[used])
            used += 1
        done += fits
        if period > 1:
            limit -= fits
            bits -= bits > 0 and 2 * limit == 1 << bits
            if limit == most - period:
                limit, bits = most, most_bits
    return done, used
