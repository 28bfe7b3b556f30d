"""R's `set.seed`, `runif`, `rnorm` and `sample`."""

import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.target import Fusion, target_r
from pyhclust._inputs.labels import labels_of
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_vector
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tables.random.normal import normals
from pyhclust._tables.random.sampling import even_sample
from pyhclust._tables.random.stream import Stream
from pyhclust._tables.random.weighted import weighted_sample

_LARGEST_POPULATION = 4.5e15
_lent: ContextVar[Stream | None] = ContextVar("pyhclust stream", default=None)


class OutOfTurn(BaseException):
    """Work on a `lent` stream drew from another. `except Exception` must not hide it."""


class Generator:
    """R's random numbers after `set.seed(seed)`, with no global state.

    `r_version` before "3.6" gives the `sample`, and so the `kmeans`, of those versions. With no
    seed, the system provides one.

    >>> Generator(1).sample(5)
    array([1, 4, 3, 5, 2])
    >>> Generator(1, r_version="3.5").sample(5)
    array([2, 5, 4, 3, 1])
    """

    def __init__(self, seed: int | None = None, *, r_version: str | None = None) -> None:
        if seed is not None and not abs(_number(seed, "seed")) < 2**31:
            raise ValueError(f"seed must be between -2147483647 and 2147483647, not {seed}")
        target_r(r_version)  # Refuses a bad one now.
        self._stream = Stream(None if seed is None else int(seed), r_version)

    def runif(self, n: Any, min: Any = 0, max: Any = 1) -> Floats:
        """`n` uniform numbers from this generator. See the function `runif`."""
        count = _count(n)
        low, high = _recycled(min, count, "min"), _recycled(max, count, "max")
        valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
        with np.errstate(all="ignore"):
            return _stretched(stream_of(self).uniforms, count, low, high - low, valid)

    def rnorm(self, n: Any, mean: Any = 0, sd: Any = 1) -> Floats:
        """`n` normal numbers from this generator. See the function `rnorm`."""
        count = _count(n)
        mean, sd = _recycled(mean, count, "mean"), _recycled(sd, count, "sd")
        valid = ~np.isnan(mean) & np.isfinite(sd) & (sd >= 0)
        with np.errstate(all="ignore"):
            return _stretched(partial(normals, stream_of(self)), count, mean, sd, valid)

    def sample(
        self, x: Any, size: int | None = None, replace: bool = False, prob: Any = None
    ) -> Any:
        """A random sample of `x` from this generator. See the function `sample`."""
        if isinstance(x, pd.DataFrame):
            require_same_order(prob, "prob", labels_of(x.columns), "x.columns")
            return x.iloc[:, self._positions(x.shape[1], size, replace, prob)]
        if isinstance(x, pd.Series):
            require_same_order(prob, "prob", labels_of(x.index), "x.index")
        polars = sys.modules.get("polars")
        if polars is not None and isinstance(x, polars.DataFrame):
            return x[:, self._positions(x.width, size, replace, prob).tolist()]
        if not isinstance(x, pd.Series | pd.Index | pd.Categorical):
            if isinstance(x, set | frozenset | dict) or (np.iterable(x) and iter(x) is x):
                raise TypeError(f"x must be a number or a sequence, not {type(x).__name__}")
            x = np.asanyarray(x).ravel("F")
        if len(x) == 1 and x.dtype.kind in "iuf" and 1 <= (n := as_vector(x, "x")[0]) < math.inf:
            return self._positions(float(n), size, replace, prob) + 1
        return x.take(self._positions(len(x), size, replace, prob))

    def _positions(self, n: float, size: int | None, replace: bool, prob: Any) -> Ints:
        if n > _LARGEST_POPULATION:
            raise ValueError(f"x must be at most {_LARGEST_POPULATION:g}, not {n:g}")
        if replace not in (True, False):
            raise TypeError(f"replace must be True or False, not {replace!r}")
        size = _length(n if size is None else size, "size")
        if size > n and not (replace and n):
            advice = " without replace=True" if n else ""
            raise ValueError(f"size is {size}, but {int(n)} values are too few for that{advice}")
        if prob is None:
            return even_sample(stream_of(self), n, size, replace)
        weights = as_vector(prob, "prob")
        if len(weights) != int(n):
            raise ValueError(f"prob has {len(weights)} probabilities for {int(n)} values")
        return weighted_sample(stream_of(self), weights, size, replace)


_shared = Generator()


def set_seed(seed: int | None, *, r_version: str | None = None) -> None:
    """Seed `runif`, `rnorm`, `sample` and `kmeans`, which then draw what R draws.

    `r_version` before "3.6" gives the `sample`, and so the `kmeans`, of those versions.

    >>> set_seed(42)
    >>> runif(2)
    array([0.91480604, 0.93707541])
    """
    share(Generator(seed, r_version=r_version))


def share(generator: Generator) -> Stream:
    """Make `generator` the one that `runif` and the others draw from, and return its stream."""
    global _shared
    if _lent.get() is not None:
        raise OutOfTurn
    _shared = generator
    return generator._stream


def runif(n: Any, min: Any = 0, max: Any = 1) -> Floats:
    """`n` uniform numbers. `min` and `max` may be vectors, which are recycled.

    >>> set_seed(1)
    >>> runif(3, max=10)
    array([2.65508663, 3.721239  , 5.72853363])
    """
    return _shared.runif(n, min, max)


def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Floats:
    """`n` normal numbers. `mean` and `sd` may be vectors, which are recycled.

    >>> set_seed(1)
    >>> rnorm(3)
    array([-0.62645381,  0.18364332, -0.83562861])
    """
    return _shared.rnorm(n, mean, sd)


def sample(x: Any, size: int | None = None, replace: bool = False, prob: Any = None) -> Any:
    """Draw `size` of the values in `x`, or shuffle them all. `prob` gives each a weight.

    As in R, a single number `x` stands for 1 to `x`, a matrix is read by column, and the values
    of a DataFrame are its columns. A Series keeps its labels.

    >>> set_seed(1)
    >>> sample(100, 3)
    array([68, 39,  1])
    """
    return _shared.sample(x, size, replace, prob)


def stream_of(generator: Generator | None) -> Stream:
    """The stream of a generator, or else the one that `set_seed` seeds."""
    if not isinstance(generator, Generator | None):
        raise TypeError(f"generator must be a pyhclust.Generator, not {type(generator)}")
    if (stream := _lent.get()) is None:
        return (generator or _shared)._stream
    if generator not in (None, _shared):
        raise OutOfTurn
    return stream


@contextmanager
def lent(stream: Stream) -> Iterator[None]:
    """In this thread, `stream` stands for the one that `set_seed` seeds, and no other is open."""
    token = _lent.set(stream)
    try:
        yield
    finally:
        _lent.reset(token)


def _number(given: Any, name: str) -> float:
    if not isinstance(given, Real | Decimal):
        raise TypeError(f"{name} must be a number, not {given!r}")
    return float(given)


def _length(given: Any, name: str) -> int:
    if not 0 <= _number(given, name) < math.inf:
        raise ValueError(f"{name} must be a count of 0 or more, not {given}")
    memory.require(8 * int(given), f"drawing {int(given):,} values")
    return int(given)


def _count(n: Any) -> int:
    """How many numbers to draw. As in R, a vector stands for its length."""
    values = np.ravel(n)
    return _length(values.item(), "n") if len(values) == 1 else len(values)


def _recycled(given: Any, count: int, name: str) -> Any:
    """A number, or a vector of `count` numbers."""
    if isinstance(given, int | float):
        return np.float64(given)
    values = as_vector(given, name)
    return np.resize(values, count) if len(values) else np.float64("nan")


def _stretched(
    draw: Callable[[int], Floats], count: int, origin: Floats, spread: Floats, valid: Bools
) -> Floats:
    """`origin + spread * draw`. R makes no draw for a value that is certain or invalid."""
    varies = valid & (spread != 0) & np.isfinite(origin)
    if varies.all():
        return _stretch(draw(count), origin, spread)
    origin, spread, valid, varies, _ = np.broadcast_arrays(
        origin, spread, valid, varies, np.empty(count, bool)
    )
    if not valid.all():
        warnings.warn("a parameter is missing or out of range, so its draws are NaN", stacklevel=4)
    values = np.where(valid, origin, np.nan)
    values[varies] = _stretch(draw(int(varies.sum())), origin[varies], spread[varies])
    return values


def _stretch(draws: Floats, origin: Floats, spread: Floats) -> Floats:
    _multiply_and_add(draws, np.atleast_1d(spread), np.atleast_1d(origin), target_r().fusion)
    return draws


@tight_kernel
def _multiply_and_add(values: Floats, factors: Floats, terms: Floats, fusion: Fusion) -> None:
    """`factors` and `terms` each have one number, or one for each value."""
    for i in range(len(values)):
        factor, term = factors[0 if len(factors) == 1 else i], terms[0 if len(terms) == 1 else i]
        values[i] = multiply_add(factor, values[i], term, fusion)
