"""Long sums against the x87 itself, through `np.longdouble`."""

from functools import cache

import numpy as np
import pytest
from numba import njit

from pyhclust._arithmetic.long_double import pair_runs, x87
from pyhclust._arithmetic.long_double.running import plus_two_products, sum_values

pytestmark = pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="this CPU has no x87")

COUNT = 3001
TERMS = {
    "wandering": lambda rng: rng.normal(size=COUNT),
    "falling": lambda rng: -rng.random(COUNT),
    "of every size": lambda rng: np.ldexp(rng.normal(size=COUNT), rng.integers(-70, 1, COUNT)),
    "tied": lambda rng: np.append(1.5, rng.integers(-8, 8, COUNT) * 2.0**-65),
    "seldom tied": lambda rng: np.append(-1.5, rng.integers(-9999, 9999, COUNT) * 2.0**-70),
    "about a power of two": lambda rng: np.append(1, rng.normal(size=COUNT) * 2.0**-58),
    "towards one": lambda rng: np.append(1 + 2.0**-30, rng.random(COUNT) * -(2.0**-40)),
}


@cache
def _sums_by(way):
    @njit
    def sums(x, centre):
        zero, centred, sizes = (0.0, 0.0), (x, centre), (np.abs(x), (1.0, 0.0))
        return (
            sum_values(x, zero),
            way.plus_deviations(zero, x, centre),
            way.plus_products(zero, centred, sizes),
            *plus_two_products(zero, zero, centred, sizes, centred),
        )

    return sums


@pytest.mark.parametrize("way", [pair_runs, x87])
@pytest.mark.parametrize("kind", TERMS)
def test_all_64_bits_are_those_of_the_x87(way, kind):
    assert x87.HAS_X87
    rng = np.random.default_rng(1)
    for turn in range(200):
        x = TERMS[kind](rng)
        centre = np.longdouble(x[-1]) / (3 if turn % 2 else 2)
        high = float(centre)
        wide = x.astype(np.longdouble)
        products = (wide - centre) * (np.abs(wide) - 1)
        terms = [wide, wide - centre, products, products, (wide - centre) * (wide - centre)]
        sums = np.array(_sums_by(way)(x, (high, float(centre - high))), np.longdouble).sum(axis=1)
        np.testing.assert_array_equal(sums, np.cumsum(terms, axis=1)[:, -1])
