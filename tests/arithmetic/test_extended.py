"""The 80-bit operations against the x87 itself, through `np.longdouble`."""

import itertools

import numpy as np
import pytest

from pyhclust._arithmetic.long_double import extended
from pyhclust._runtime.jit import kernel
from tests.exact import assert_same_bits

pytestmark = [
    pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="this CPU has no x87"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

COUNT = 200_000


@kernel
def _operate(a, b, results, doubles):
    for i in range(len(a)):
        x, y = (a[i, 0], a[i, 1], int(a[i, 2])), (b[i, 0], b[i, 1], int(b[i, 2]))
        outcomes = (
            extended.add(x, y),
            extended.subtract(x, y),
            extended.multiply(x, y),
            extended.divide(x, y),
            extended.sqrt(x),
        )
        for k, outcome in enumerate(outcomes):
            results[k, i, 0], results[k, i, 1], results[k, i, 2] = outcome
            doubles[k, i] = extended.to_float(outcome)


def parts(values):
    fraction, exponent = np.frexp(values)
    high = fraction.astype(float)
    return np.stack([high, np.nan_to_num(fraction - high), exponent], axis=1).astype(float)


def assert_matches_x87(a, b):
    results, doubles = np.empty((5, len(a), 3)), np.empty((5, len(a)))
    _operate(parts(a), parts(b), results, doubles)
    expected = np.array([a + b, a - b, a * b, a / b, np.sqrt(a)])
    high, low, exponent = np.moveaxis(results.astype(np.longdouble), 2, 0)
    np.testing.assert_array_equal(np.ldexp(high + low, exponent.astype(int)), expected)
    assert_same_bits(doubles, expected.astype(float))


def significands(rng):
    """Whole numbers of 64 bits: random, or made of a few runs of ones, which round to ties."""
    runs = np.zeros(COUNT, np.uint64)
    for _ in range(4):
        ones = np.uint64(2**64 - 1) >> rng.integers(0, 64, COUNT, np.uint64)
        runs ^= ones * rng.integers(0, 2, COUNT, np.uint64)
    noise = rng.integers(0, 2**64, COUNT, np.uint64)
    short = noise << rng.integers(0, 64, COUNT, np.uint64)
    bits = np.choose(rng.integers(0, 4, COUNT), [runs, runs, noise, short]) | np.uint64(2**63)
    return bits.astype(np.longdouble) * rng.choice([-1, 1], COUNT)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((0, 2), (0, 2)),
        ((0, 1), (-70, 70)),
        ((-1200, 1200), (-1200, 1200)),
        ((-1080, -1015), (-3, 3)),
        ((1020, 1026), (-3, 3)),
        ((16380, 16384), (-3, 3)),
    ],
    ids=["cancelling", "overlapping", "far apart", "subnormal", "largest double", "overflow"],
)
def test_operations_round_as_the_x87_does(first, second):
    rng = np.random.default_rng(1)
    a, b = (np.ldexp(significands(rng), rng.integers(*r, COUNT) - 63) for r in (first, second))
    assert_matches_x87(a, b)


def test_quotients_and_roots_next_to_a_tie():
    rng = np.random.default_rng(2)
    a, b = significands(rng), significands(rng)
    assert_matches_x87(a * b + b / 2, b)
    assert_matches_x87(a * (a + 1), b)


def test_products_that_miss_a_tie_by_their_last_bit():
    odd = [int(n) | 2**63 | 1 for n in np.random.default_rng(3).integers(0, 2**63, 2000)]
    cases = [
        (n, pow(n, -1, 2**64) * (tie + miss) % 2**64)
        for n, tie, miss in itertools.product(odd, [2**62, 2**63], [-1, 1])
    ]
    assert_matches_x87(*np.array(cases, np.uint64).astype(np.longdouble).T)


def test_zeros_infinities_and_nan():
    values = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 5e-324, -1.7e308]
    assert_matches_x87(*np.array(list(itertools.product(values, values)), np.longdouble).T)
