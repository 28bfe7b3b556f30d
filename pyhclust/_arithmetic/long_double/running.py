"""One long sum, from first to last, in any of the `forms`."""

from pyhclust._arithmetic.long_double import pair_runs, x87
from pyhclust._arithmetic.long_double.forms import (
    Centred,
    Number,
    add,
    plus_product,
    subtract,
    to_float,
    widen,
)
from pyhclust._arithmetic.long_double.x87 import HAS_X87
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline, tight_kernel

_FOR_PAIRS = x87 if HAS_X87 else pair_runs


@inline
def sum_values(x: Floats, start: Number) -> Number:
    """`start` plus the values of `x`. If they are of one sign, `pair_runs` outruns the x87."""
    if len(start) == 2:
        return pair_runs.sum_values(x, start)
    total = start
    for value in x:
        total = add(total, widen(value, start))
    return total


@tight_kernel
def write_running_sums(x: Floats, zero: Number, totals: Floats) -> None:
    if HAS_X87 and len(zero) == 2:
        x87.write_running_sums(x, totals)
        return
    total = zero
    for i in range(len(x)):
        total = add(total, widen(x[i], zero))
        totals[i] = to_float(total)


@inline
def plus_deviations(start: Number, x: Floats, centre: Number) -> Number:
    """`start` plus each `x - centre`."""
    if len(start) == 2:
        return _FOR_PAIRS.plus_deviations(start, x, centre)
    total = start
    for value in x:
        total = add(total, subtract(widen(value, centre), centre))
    return total


@inline
def plus_products(start: Number, x: Centred, y: Centred) -> Number:
    """`start` plus each product of the deviations of `x` and `y`."""
    if len(start) == 2:
        return _FOR_PAIRS.plus_products(start, x, y)
    total = start
    for i in range(len(x[0])):
        dx, dy = subtract(widen(x[0][i], total), x[1]), subtract(widen(y[0][i], total), y[1])
        total = plus_product(total, dx, dy)
    return total


@inline
def plus_two_products(
    xy: Number, xz: Number, x: Centred, y: Centred, z: Centred
) -> tuple[Number, Number]:
    """`plus_products` of `x` with `y`, and of `x` with `z`."""
    if HAS_X87 and len(xy) == 2:
        return x87.plus_two_products(xy, xz, x, y, z)
    return plus_products(xy, x, y), plus_products(xz, x, z)
