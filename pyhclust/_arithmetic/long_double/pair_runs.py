"""One long sum of `pairs`, at the speed of doubles. Each term must be in their range.

While a sum stays between two powers of two, its 64th bit is a fixed unit. One double, `high`, adds
up the terms, and is always an even number of units. A second collects what the first loses, on top
of a shifter whose last bit is that unit, so the processor rounds it just as the x87 rounds the
whole, ties included. Only a term that takes the sum near a power of two needs `pairs.add`.

Ties apart, that rounding does not depend on the sum so far, so most runs of terms go in any order.
"""

import math

from pyhclust._arithmetic.instructions import binade
from pyhclust._arithmetic.long_double import pairs
from pyhclust._arithmetic.long_double.forms import Centred
from pyhclust._arithmetic.long_double.pairs import HALF_UNIT, SHIFTER, Pair, split_sum
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.lanes import WIDTH, bits, lane_numbers, like, load, regrouped_sum
from pyhclust._runtime.routine import Pointer, pointer, scratch

_RUN = 64
# As shares of the lower power of two. Each term takes `high` at most 2**-52 further from the sum.
_MIDDLE, _REACH = 1.5, 0.5 - 2.0**-40


@helper
def sum_values(x: Floats, total: Pair) -> Pair:
    zeros = scratch(_RUN)
    for i in range(_RUN):
        zeros[i] = 0.0
    for start in range(0, len(x), _RUN):
        total = _add_run(total, pointer(x, start), zeros, len(x) - start)
    return total


@helper
def plus_deviations(total: Pair, x: Floats, centre: Pair) -> Pair:
    highs, lows = scratch(_RUN), scratch(_RUN)
    for start in range(0, len(x), _RUN):
        count = _deviate(x[start : start + _RUN], centre, highs, lows)
        total = _add_run(total, highs, lows, count)
    return total


@helper
def plus_products(total: Pair, left: Centred, right: Centred) -> Pair:
    (x, x_centre), (y, y_centre) = left, right
    highs, lows = scratch(_RUN), scratch(_RUN)
    y_highs, y_lows = scratch(_RUN), scratch(_RUN)
    for start in range(0, len(x), _RUN):
        count = _deviate(x[start : start + _RUN], x_centre, highs, lows)
        _deviate(y[start : start + _RUN], y_centre, y_highs, y_lows)
        for i in range(count):
            highs[i], lows[i] = pairs.multiply((highs[i], lows[i]), (y_highs[i], y_lows[i]))
        total = _add_run(total, highs, lows, count)
    return total


@inline
def _deviate(x: Floats, centre: Pair, highs: Pointer, lows: Pointer) -> int:
    for i in range(len(x)):
        if centre[1] == 0.0:
            highs[i], lows[i] = pairs.difference(x[i], centre[0])
        else:
            highs[i], lows[i] = pairs.add((x[i], 0.0), (-centre[0], -centre[1]))
    return len(x)


@inline
def _add_run(total: Pair, highs: Pointer, lows: Pointer, count: int) -> Pair:
    """Add `count` terms, or the first `_RUN` of them."""
    if count >= _RUN:
        high, low = _in_any_order(total, highs, lows)
        if not math.isnan(high):
            return high, low
        count = _RUN
    return _in_order(total, highs, lows, count)


@inline
def _in_any_order(total: Pair, highs: Pointer, lows: Pointer) -> Pair:
    """Add a whole run. NaN if the sum might reach a power of two, or a tie needs the `lows`."""
    size = binade(*total)
    middle, shifter = math.copysign(_MIDDLE * size, total[0]), SHIFTER * size
    coarse_sum = fine_sum = travel = like(lane_numbers(), 0.0)
    ties = has_low = 0
    for at in range(0, _RUN, WIDTH):
        term = load(highs, at)
        coarse = (term + middle) - middle
        lost = (term - coarse) + load(lows, at)  # It may round onto a tie, but never across one.
        fine = (lost + shifter) - shifter
        ties |= bits(abs(lost - fine) == HALF_UNIT * size)
        has_low |= bits(load(lows, at) != 0.0)
        coarse_sum, fine_sum, travel = coarse_sum + coarse, fine_sum + fine, travel + abs(term)
    if (ties and has_low) or not abs(total[0] - middle) + regrouped_sum(travel) < _REACH * size:
        return math.nan, math.nan
    low = total[1] + regrouped_sum(fine_sum)
    if ties:  # What is lost is exact, and only its sum needs R's order.
        shifted = shifter + total[1]
        for at in range(_RUN):
            shifted += highs[at] - ((highs[at] + middle) - middle)
        low = shifted - shifter
    return split_sum(total[0] + regrouped_sum(coarse_sum), low)


@helper
def _in_order(total: Pair, highs: Pointer, lows: Pointer, count: int) -> Pair:
    at = 0
    while at < count:
        high, low = total
        size = binade(high, low)
        middle, shifter = math.copysign(_MIDDLE * size, high), SHIFTER * size
        if abs(high - middle) < _REACH * size:
            shifted = shifter + low
            while at < count:
                following, lost = split_sum(high, highs[at])
                lost, error = split_sum(lost, lows[at])
                if error != 0.0 or not abs(following - middle) < _REACH * size:
                    break
                high, shifted, at = following, shifted + lost, at + 1
            total = split_sum(high, shifted - shifter)
        if at < count:
            total, at = pairs.add(total, (highs[at], lows[at])), at + 1
    return total
