"""Logarithms in lanes are the C library's, bit for bit."""

import numpy as np

from pyhclust import base
from pyhclust._arithmetic.wide_log import library_log
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.lanes import WIDTH, load, store
from tests.exact import assert_same_bits


@tight_kernel
def logs_in_lanes(x, is_wanted, out):
    for at in range(0, len(x), WIDTH):
        store(out, at, library_log(load(x, at), load(is_wanted, at) > 0.0))


def test_all_sizes_and_numbers_near_one():
    rng, n = np.random.default_rng(0), 2**20
    x = np.concatenate(
        [
            rng.uniform(0.5, 2, n),
            np.exp(rng.uniform(-110, 110, n)),
            1 + rng.normal(size=n) * 2.0 ** rng.integers(-53, -3, n),
            np.exp(2.0 ** rng.integers(-9, 7, n)) * (1 + 2.0**-52 * rng.integers(-99, 99, n)),
            rng.choice([0, 5e-324, 1, 2, 1.7e308, np.inf, np.nan], 64),
        ]
    )
    for share in 1, 0.2:
        is_wanted, out = rng.random(len(x)) < share, np.empty(len(x))
        logs_in_lanes(x, is_wanted.astype(float), out)
        assert_same_bits(out[is_wanted], base.log(x[is_wanted]))
