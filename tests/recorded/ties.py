"""Small inputs whose trees hang on a tie or a last bit. The tests force them down every route."""

import numpy as np

from pyhclust import as_dist
from tests.recorded.case import draws, one_of, reals, with_gaps
from tests.recorded.trees import trees_of_a_matrix, trees_of_points

_SIZES = [1, 1, 2, 3, 10, 0.5, 0.1]


def _in_groups(seed, values, size=7, count=30):
    """Far-apart groups, in which a merge often brings a cluster as near as the one remembered."""
    group = draws(seed, 2**62, size * count).argsort() % count
    first, second = np.triu_indices(len(group), 1)
    near, far = one_of(seed + 100, values, len(first)), 100 + draws(seed + 200, 100, len(first))
    return np.where(group[first] == group[second], near, far)


def _at_the_limit(seed):
    """Nearly all pairs are at a round's limit, and a mean of them may come out below it."""
    return one_of(seed, [0.1, np.nextafter(0.7, 0), *[0.7] * 80], 4950)


def _tables():
    tenths = draws(1, 20, 150, 3) / 10
    return {
        "integers": draws(2, 5, 150, 3),
        "tenths": tenths,
        "duplicates": reals(3, 40, 3)[draws(4, 40, 150)],
        "near ties": (1 + draws(5, 3, 150, 3)) * (1 + 2.0**-52 * (draws(6, 5, 150, 3) - 2)),
        "gaps": with_gaps(tenths),
        "far from zero": 1e9 + tenths,
        "squares underflow": tenths * 1e-160,
        "huge": tenths * 1e140,
    }


def _matrices():
    yield "plain", 1 + reals(7, 1770)
    yield "negative tenths", (draws(8, 20, 1770) - 5) / 10
    yield "near ties", 1 + draws(9, 7, 1770) * 2.0**-52
    yield "subnormal", draws(10, 50, 1770) * 1e-320
    yield "huge", draws(11, 50, 1770) * 1e140
    yield "all equal", np.full(11_175, 0.1)
    for seed in range(3):
        yield f"at the limit {seed}", _at_the_limit(20 + seed)
        yield f"history of medians {seed}", _in_groups(30 + seed, [2, 4, 5, 5, 6, 6])
        yield f"history of centroids {seed}", _in_groups(40 + seed, [4, 4, 5, 6, 7, 8])
        rounded = [0.5, 1.7, 1.7, 1.7 + 2.0**-52, 1.7 + 2.0**-52]
        yield f"history of roundings {seed}", _in_groups(50 + seed, rounded)


def cases():
    for name, x in _tables().items():
        yield from trees_of_points(f"hclust/points, {name}", x)
    for name, d in _matrices():
        n = as_dist(d).n
        yield from trees_of_a_matrix(f"hclust/matrix, {name}", d, np.ones(n))
        yield from trees_of_a_matrix(f"hclust/members, {name}", d, one_of(12, _SIZES, n))
