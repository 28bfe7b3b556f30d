"""The total sum of squares: R's 80-bit sum over a whole table, at the speed of integers.

While a sum stays between two powers of two, its 64 bits count a fixed unit, and adding a term is
rounding it to whole units. Only the terms that cross a power of two need general arithmetic.
"""

import math

from pyhclust._arithmetic.extended import ZERO, Extended, add, from_float, subtract, to_float
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import helper, kernel

_SMALLEST_COUNTED = 2.0**-900
_MARGIN = 2.0**13  # In units: more than a double's rounding of any count.


@kernel
def total_squares(x: Floats, means: Floats) -> float:
    """Sums the squared deviations column after column."""
    total = ZERO
    base, count, per_unit, room = _in_units(total)
    for column in range(x.shape[1]):
        for row in range(len(x)):
            deviation = x[row, column] - means[column]
            units = deviation * deviation * per_unit
            if units + count < room:
                whole = int(units)
                count += whole
                count += (units - whole > 0.5) | ((units - whole == 0.5) & (count & 1))
            else:
                total = total if room < 0 else _from_units(base, count, per_unit)
                total = add(total, from_float(deviation * deviation))
                base, count, per_unit, room = _in_units(total)
    return to_float(total if room < 0 else _from_units(base, count, per_unit))


@helper
def _in_units(total: Extended) -> tuple[float, int, float, float]:
    """A double, the units beyond it, their scale, and the units to the next power of two.

    The double is an even number of units, so the count alone settles a tie. The room is negative
    where units will not do.
    """
    base = to_float(total)
    fraction, exponent = math.frexp(base)
    excess = to_float(subtract(total, from_float(base)))
    if base < _SMALLEST_COUNTED or (fraction == 0.5 and excess < 0):
        return base, 0, 0.0, -1.0
    per_unit = math.ldexp(1.0, 64 - exponent)
    return base, int(excess * per_unit), per_unit, (1 - fraction) * 2.0**64 - _MARGIN


@helper
def _from_units(base: float, count: int, per_unit: float) -> Extended:
    low = count & 0xFFFF  # Each part fits a double, so both sums are exact.
    beyond = add(from_float((count - low) / per_unit), from_float(low / per_unit))
    return add(from_float(base), beyond)
