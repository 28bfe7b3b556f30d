"""Inputs on which implementations part: ties, duplicates, gaps and extreme sizes.

`table(kind, n, width, seed)` makes a seeded table of any size. The Hypothesis strategies make
small inputs that shrink to a readable counterexample.
"""

import sys

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
LINKAGES = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")


def _grid(rng, n, width):
    side = max(2, int(np.ceil(n ** (1 / width))))
    x, rest = np.empty((n, width)), rng.permutation(n)
    for column in range(width):
        rest, x[:, column] = np.divmod(rest, side)
    return x


def _duplicates(rng, n, width):
    distinct = rng.normal(size=(max(2, n // 4), width))
    return distinct[rng.integers(len(distinct), size=n)]


def _clustered(rng, n, width):
    centres = 10 * rng.normal(size=(5, width))
    return centres[rng.integers(5, size=n)] + rng.normal(size=(n, width))


def _hub(rng, n, width):
    """Rows on a sphere around the last row, which is then the nearest neighbour of many."""
    x = rng.normal(size=(n, width))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    x[-1] = 0
    return x


def _near_ties(rng, n, width):
    return rng.integers(1, 4, (n, width)) * (1 + 2.0**-52 * rng.integers(-2, 3, (n, width)))


def _far_row(rng, n, width):
    x = rng.normal(size=(n, width)).round(1)
    x[rng.integers(n)] = 1e12
    return x


def _missing(rng, n, width):
    """The first column is complete, so that every pair has a distance."""
    x = rng.normal(size=(n, width)).round(1)
    x[:, 1:][rng.random((n, width - 1)) < 0.2] = np.nan
    return x


KINDS = {
    "gaussian": lambda rng, n, width: rng.normal(size=(n, width)),
    "clustered": _clustered,
    "heavy_tailed": lambda rng, n, width: rng.standard_cauchy((n, width)),
    "binary": lambda rng, n, width: rng.integers(0, 2, (n, width)),
    "small_integers": lambda rng, n, width: rng.integers(-2, 3, (n, width)),
    "one_decimal": lambda rng, n, width: rng.normal(size=(n, width)).round(1),
    "grid": _grid,
    "grid_of_tenths": lambda rng, n, width: _grid(rng, n, width) * 0.1,
    "duplicates": _duplicates,
    "identical": lambda rng, n, width: np.tile(rng.normal(size=width), (n, 1)),
    "chain": lambda rng, n, width: np.outer(np.arange(1, n + 1) ** 2, np.ones(width)),
    "hub": _hub,
    "near_ties": _near_ties,
    "far_from_zero": lambda rng, n, width: 1e9 + rng.normal(size=(n, width)).round(1),
    "far_row": _far_row,
    "mixed_scales": lambda rng, n, width: (
        rng.integers(-9, 10, (n, width)) * 10.0 ** rng.integers(-12, 13, width)
    ),
    "huge": lambda rng, n, width: rng.integers(-3, 4, (n, width)) * 1e140,
    "tiny": lambda rng, n, width: rng.integers(-30, 31, (n, width)) * 1e-162,  # Squares underflow.
    "missing": _missing,
}


def table(kind, n, width, seed=0):
    """A table of one of the `KINDS`. All of its Euclidean distances are finite."""
    return np.asarray(KINDS[kind](np.random.default_rng(seed), n, width), dtype=float)


def members(n, seed=0):
    """Starting sizes for `hclust`, whole and not."""
    return np.random.default_rng(seed).choice([1, 1, 2, 3, 10, 0.5, 0.1], n)


_SMALLEST_NORMAL, _LARGEST = sys.float_info.min, sys.float_info.max
_EXTREMES = [0.0, 5e-324, _SMALLEST_NORMAL / 2, _SMALLEST_NORMAL, 1e-162, 1, 1e154, _LARGEST]

_INTEGERS = st.integers(-2, 3).map(float)
_TENTHS = st.integers(-30, 30).map(lambda tenths: tenths / 10)
_NEAR_ONE = st.integers(-3, 3).map(lambda steps: 1 + steps * 2.0**-52)
_ZEROS = st.sampled_from([0.0, -0.0, 1.0])
_ORDINARY = st.floats(-1e3, 1e3)
_MISSING = st.just(np.nan)
_INFINITE = st.sampled_from([np.inf, -np.inf])
_EXTREME = st.sampled_from([sign * float(size) for size in _EXTREMES for sign in (1, -1)])

# Each input draws all of its values from one of these, so that they tie.
TAME_VALUES = (_INTEGERS, _TENTHS, _NEAR_ONE, _ZEROS, _ORDINARY)
WILD_VALUES = (
    st.one_of(_INTEGERS, _TENTHS, _ORDINARY, _MISSING),
    st.one_of(_INTEGERS, _TENTHS, _MISSING, _INFINITE),
    st.one_of(_EXTREME, _MISSING, _INFINITE),
    _EXTREME,
    st.floats(),
)


def _filled(shape, values):
    return arrays(float, shape, elements=values, fill=st.nothing())


@st.composite
def tables(draw, values=TAME_VALUES + WILD_VALUES, max_rows=12, max_columns=5):
    """Tables of two or more rows, often with repeated rows."""
    n, width = draw(st.integers(2, max_rows)), draw(st.integers(1, max_columns))
    x = draw(_filled((n, width), draw(st.sampled_from(values))))
    return x[draw(_positions(n))] if draw(st.booleans()) else x


def _positions(n):
    return st.lists(st.integers(0, n - 1), min_size=n, max_size=n)


@st.composite
def distance_vectors(draw, max_rows=10):
    """Finite input for `as_dist` that need be no metric: tied, negative, tiny or huge."""
    n = draw(st.integers(2, max_rows))
    vector = draw(_filled(n * (n - 1) // 2, draw(st.sampled_from(TAME_VALUES))))
    return vector * draw(st.sampled_from([1, 1, 1, 1e-162, 1e-320, 1e140]))


def member_counts(n):
    """The `members` of `hclust` for `n` observations."""
    sizes = st.sampled_from([1.0, 2.0, 3.0, 7.0, 0.1, 0.5, 1e6])
    return st.none() | _filled(n, sizes)
