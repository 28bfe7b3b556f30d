"""One question, put in R and in Python, and inputs that are the same on every system."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np


class Case(NamedTuple):
    """`name` is "family/detail". `r` and `python` both get the `inputs`, by name.

    Fractions and powers of ten must be among the inputs, since each R reads literals its own way.
    """

    name: str
    r: str
    python: Callable
    inputs: Mapping
    c_functions: tuple[str, ...] = ()

    @property
    def family(self):
        return self.name.partition("/")[0]


def draws(seed, levels, *shape):
    """Whole numbers below `levels`, by SplitMix64. NumPy's generators may change their streams."""
    state = np.arange(1, np.prod(shape) + 1, dtype=np.uint64) + np.uint64(seed << 32)
    state *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return (state % np.uint64(levels)).astype(np.int64).reshape(shape)


def reals(seed, *shape):
    """From -1 to 1, with every bit in use."""
    return (draws(seed, 2**53, *shape) - 2**52) / (2**52 - 12345678901)


def one_of(seed, values, *shape):
    return np.array(values, float)[draws(seed, len(values), *shape)]


def with_gaps(x, seed=0):
    """The first column stays whole, so that every pair of rows has a distance."""
    is_missing = draws(seed + 1000, 6, *x.shape) == 0
    is_missing[:, 0] = False
    return np.where(is_missing, np.nan, x)
