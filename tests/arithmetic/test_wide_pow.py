import numpy as np
import pytest
from numba import njit

from pyhclust._arithmetic import wide_pow
from pyhclust._runtime.lanes import WIDTH, load, store
from tests.exact import assert_same_bits


@pytest.mark.parametrize("way", [wide_pow._wide_pow, wide_pow._lane_by_lane])
def test_each_way_has_the_bits_of_the_c_library(r, way):
    of_lanes = njit(way)

    @njit
    def powers(x, p):
        out = np.empty_like(x)
        for at in range(0, len(x), WIDTH):
            store(out, at, of_lanes(load(x, at), p))
        return out

    noise = abs(np.random.default_rng(1).normal(size=15_996))
    beside_powers_of_two = np.outer(2.0 ** np.arange(-160, 160), 1 + np.arange(-8, 8) * 2.0**-53)
    scaled = np.outer([1e-42, 1e42], noise[:8000])
    x = np.r_[noise, 0, np.inf, np.nan, 1e-300, beside_powers_of_two.ravel(), scaled.ravel()]
    for p in (0.5, 1.5, 17.0):
        assert_same_bits(powers(x, p), r("x^p", x=x, p=p))
