"""The forms of `long double`: 64 bits against the x87 itself, and 113 against exact fractions."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from pyhclust._arithmetic.long_double import forms, software
from pyhclust._runtime.jit import kernel
from tests.exact import assert_same_bits

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
needs_x87 = pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="this CPU has no x87")

COUNT = 200_000


@kernel
def _outcomes(x, y):
    return (
        forms.add(x, y),
        forms.subtract(x, y),
        forms.multiply(x, y),
        forms.divide(x, y),
        forms.sqrt(x),
    )


@kernel
def _in_software(signs, words, results, doubles):
    """`words` has the rest of both operands, and `results` gets that of each outcome."""
    for i in range(len(signs)):
        a, b = words[i, 0], words[i, 1]
        x, y = (signs[i, 0], a[0], a[1], a[2], a[3]), (signs[i, 1], b[0], b[1], b[2], b[3])
        for k, outcome in enumerate(_outcomes(x, y)):
            doubles[0, k, i], results[k, i, 0], results[k, i, 1], results[k, i, 2], _ = outcome
            doubles[1, k, i] = forms.to_float(outcome)


@kernel
def _in_pairs(pairs, results):
    for i in range(len(pairs)):
        x, y = (pairs[i, 0, 0], pairs[i, 0, 1]), (pairs[i, 1, 0], pairs[i, 1, 1])
        for k, outcome in enumerate(_outcomes(x, y)):
            results[k, i, 0], results[k, i, 1] = outcome


def in_software(signs, words):
    results, doubles = np.empty((5, len(signs), 3), np.int64), np.empty((2, 5, len(signs)))
    _in_software(signs, words, results, doubles)
    return doubles[0], results, doubles[1]


def assert_matches_x87(a, b):
    expected = np.array([a + b, a - b, a * b, a / b, np.sqrt(a)])
    both = np.column_stack([a, b])
    fraction, exponent = np.frexp(both)
    is_ordinary = np.isfinite(both) & (both != 0)
    digits = np.where(is_ordinary, np.ldexp(abs(fraction), 64), 0).astype(np.uint64).view(np.int64)
    words = np.stack([0 * digits, digits, exponent - 64, 0 * digits + 64], axis=2)
    signs, results, doubles = in_software(
        np.where(is_ordinary, np.sign(both), both).astype(float), words
    )
    sizes = np.ldexp(results[..., 1].view(np.uint64).astype(np.longdouble), results[..., 2])
    np.testing.assert_array_equal(np.where(abs(signs) == 1, signs * sizes, signs), expected)
    assert_same_bits(doubles, expected.astype(float))

    in_range = (is_ordinary & (abs(exponent) < 400)).all(axis=1)
    high = both[in_range].astype(float)
    pairs = np.empty((5, len(high), 2))
    _in_pairs(np.stack([high, (both[in_range] - high).astype(float)], axis=2), pairs)
    np.testing.assert_array_equal(pairs.astype(np.longdouble).sum(axis=2), expected[:, in_range])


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
@needs_x87
def test_operations_round_as_the_x87_does(first, second):
    rng = np.random.default_rng(1)
    a, b = (np.ldexp(significands(rng), rng.integers(*r, COUNT) - 63) for r in (first, second))
    assert_matches_x87(a, b)


@needs_x87
def test_quotients_and_roots_next_to_a_tie():
    rng = np.random.default_rng(2)
    a, b = significands(rng), significands(rng)
    assert_matches_x87(a * b + b / 2, b)
    assert_matches_x87(a * (a + 1), b)


@needs_x87
def test_products_that_miss_a_tie_by_their_last_bit():
    odd = [int(n) | 2**63 | 1 for n in np.random.default_rng(3).integers(0, 2**63, 2000)]
    cases = [
        (n, pow(n, -1, 2**64) * (tie + miss) % 2**64)
        for n, tie, miss in itertools.product(odd, [2**62, 2**63], [-1, 1])
    ]
    assert_matches_x87(*np.array(cases, np.uint64).astype(np.longdouble).T)


@needs_x87
def test_zeros_infinities_and_nan():
    values = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 5e-324, -1.7e308]
    assert_matches_x87(*np.array(list(itertools.product(values, values)), np.longdouble).T)


def to_113_bits(exact):
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length() - 113
    unit = Fraction(2) ** (exponent + (abs(exact) >= Fraction(2) ** (exponent + 113)))
    return round(exact / unit) * unit


def test_operations_on_113_bits_are_rounded_to_even():
    rng = random.Random(1)

    def draw():
        runs = (2**113 - 1) >> rng.randrange(113) ^ (2**113 - 1) >> rng.randrange(113)
        digits = rng.choice([runs, runs, rng.getrandbits(113), rng.getrandbits(56) << 57]) | 2**112
        return rng.choice([-1, 1]), digits, rng.choice([0, 1, rng.randint(-130, 130)]) - 112

    cases = [(draw(), draw()) for _ in range(5000)]
    words = [[(d >> 64, (d + 2**63) % 2**64 - 2**63, e, 113) for _, d, e in case] for case in cases]
    signs = np.array([[a[0], b[0]] for a, b in cases], float)
    signs, results, doubles = in_software(signs, np.array(words))
    for i, case in enumerate(cases):
        a, b = (sign * digits * Fraction(2) ** exponent for sign, digits, exponent in case)
        root = Fraction(math.isqrt(int(abs(a) * 2**1200)), 2**600)
        for k, exact in enumerate([a + b, a - b, a * b, a / b, root][: 4 + (a > 0)]):
            high, low, exponent = results[k, i].tolist()
            ours = int(signs[k, i]) * (high << 64 | low % 2**64) * Fraction(2) ** exponent
            assert ours == to_113_bits(exact)
            assert doubles[k, i] == float(ours)


@kernel
def _there_and_back(values, zero):
    return np.array([forms.to_float(forms.widen(value, zero)) for value in values])


@pytest.mark.parametrize("bits", [64, 113])
def test_every_double_is_held_exactly(bits):
    values = np.random.default_rng(1).integers(-(2**63), 2**63, 50_000).view(float)
    values = np.append(values, [0.0, -0.0, 5e-324, 2.0**-1022, -np.inf, *values[:999] * 1e-310])
    assert_same_bits(_there_and_back(values, software.zero(bits)), values)
