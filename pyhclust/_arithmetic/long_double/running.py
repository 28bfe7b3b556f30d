"""One long sum, from first to last, in any of the `forms`."""

from pyhclust._arithmetic.long_double import pair_runs
from pyhclust._arithmetic.long_double.forms import Number, add, plus_product, subtract, widen
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline


@inline
def sum_values(x: Floats, start: Number) -> Number:
    """`start` plus the values of `x`."""
    if len(start) == 2:
        return pair_runs.sum_values(x, start)
    total = start
    for value in x:
        total = add(total, widen(value, start))
    return total


@inline
def sum_deviations(x: Floats, centre: Number) -> Number:
    return plus_deviations(widen(0.0, centre), x, centre)


@inline
def sum_products(x: Floats, x_centre: Number, y: Floats, y_centre: Number) -> Number:
    """The sum of `(x - x_centre) * (y - y_centre)`."""
    return plus_products(widen(0.0, x_centre), x, x_centre, y, y_centre)


@inline
def plus_deviations(total: Number, x: Floats, centre: Number) -> Number:
    """`total` plus each `x - centre`."""
    if len(centre) == 2:
        return pair_runs.plus_deviations(total, x, centre)
    for value in x:
        total = add(total, subtract(widen(value, centre), centre))
    return total


@inline
def plus_products(
    total: Number, x: Floats, x_centre: Number, y: Floats, y_centre: Number
) -> Number:
    """`total` plus each `(x - x_centre) * (y - y_centre)`."""
    if len(x_centre) == 2:
        return pair_runs.plus_products(total, x, x_centre, y, y_centre)
    for i in range(len(x)):
        dx, dy = subtract(widen(x[i], total), x_centre), subtract(widen(y[i], total), y_centre)
        total = plus_product(total, dx, dy)
    return total
