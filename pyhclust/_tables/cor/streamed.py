"""R's `cor(x, y)` of two vectors that are too long to store, and are made a stretch at a time."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.long_double.forms import (
    Centred,
    Number,
    add,
    divide,
    sqrt,
    to_float,
    widen,
)
from pyhclust._arithmetic.long_double.running import (
    plus_deviations,
    plus_products,
    plus_two_products,
)
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.progress import Progress
from pyhclust._tables.cor.tiles import normalise

_PASSES = 3


class Streams(NamedTuple):
    """Each call of `stretches` goes once through x and y, which have `length` finite values."""

    stretches: Callable[[], Iterable[tuple[Floats, Floats]]]
    length: int


def streamed_pearson(streams: Streams, zero: Number, title: str) -> float:
    """The correlation, which is NaN if x or y is constant."""
    length, done = float(streams.length), 0
    with Progress(title, _PASSES * streams.length) as progress:

        def one_pass() -> Iterable[tuple[Floats, Floats]]:
            nonlocal done
            for x, y in streams.stretches():
                yield x, y
                progress.report(done := done + len(x))

        x_mean = y_mean = zero
        for is_last in (False, True):  # A first estimate, and then the mean of what is left.
            x_sum = y_sum = zero
            for x, y in one_pass():
                x_sum, y_sum = _deviations(x_sum, x, x_mean), _deviations(y_sum, y, y_mean)
            x_mean = _moved(x_mean, x_sum, length, is_last)
            y_mean = _moved(y_mean, y_sum, length, is_last)
        xy = xx = yy = zero
        for x, y in one_pass():
            xy, xx, yy = _products(xy, xx, yy, (x, x_mean), (y, y_mean))
    if length < 2:
        return math.nan
    parts = np.array([_spreads(xy, xx, yy, length - 1)])
    return float(normalise(*parts.T).values[0])


@tight_kernel
def _deviations(total: Number, x: Floats, centre: Number) -> Number:
    return plus_deviations(total, x, centre)


@tight_kernel
def _products(xy: Number, xx: Number, yy: Number, x: Centred, y: Centred) -> tuple[Number, ...]:
    xy, xx = plus_two_products(xy, xx, x, y, x)
    return xy, xx, plus_products(yy, y, y)


@tight_kernel
def _moved(centre: Number, deviations: Number, count: float, rounds: bool) -> Number:
    mean = add(centre, divide(deviations, widen(count, centre)))
    return widen(to_float(mean), mean) if rounds else mean


@tight_kernel
def _spreads(xy: Number, xx: Number, yy: Number, degrees: float) -> tuple[float, float, float]:
    """The covariance and both standard deviations."""
    divisor = widen(degrees, xy)
    x_sd, y_sd = sqrt(divide(xx, divisor)), sqrt(divide(yy, divisor))
    return to_float(divide(xy, divisor)), to_float(x_sd), to_float(y_sd)
