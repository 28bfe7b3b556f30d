"""Tables of thousands of rows, rich in ties, for every route of the merge engine."""

import numpy as np

from tests.recorded.case import draws, one_of, with_gaps
from tests.recorded.trees import trees_of_a_matrix, trees_of_points, trees_of_squares


def _grid_of_tenths(side):
    points = np.indices((side,) * 3).reshape(3, -1).T
    return points[draws(1, 2**62, len(points)).argsort()] * 0.1


def cases():
    tables = {
        "a thousand ratings": (draws(2, 5, 1000, 4), "euclidean"),
        "ratings": (draws(3, 5, 4000, 6), "euclidean"),
        "tenths": (draws(4, 40, 5000, 3) / 10, "euclidean"),
        "grid of tenths": (_grid_of_tenths(14), "euclidean"),
        "duplicates": (draws(5, 9, 2000, 2) / 10, "euclidean"),
        "wide tenths": (draws(6, 3, 2000, 80) / 10, "euclidean"),
        "tenths with gaps": (with_gaps(draws(7, 30, 2000, 5) / 10), "euclidean"),
        "manhattan tenths": (draws(8, 20, 3000, 4) / 10, "manhattan"),
    }
    points = draws(10, 12, 3000, 4) / 10
    first, second = np.triu_indices(len(points), 1)
    matrices = {
        "ready city blocks": (sum(np.abs(x[first] - x[second]) for x in points.T), np.ones(3000)),
        "ready draws with members": (
            draws(11, 5000, 2000 * 1999 // 2) / 10,
            one_of(12, [1, 1, 2, 3, 10, 0.5, 0.1], 2000),
        ),
    }
    for name, (x, metric) in tables.items():
        yield from trees_of_points(name, x, metric)
    yield from trees_of_squares("squared tenths", draws(9, 25, 3000, 3) / 10)
    for name, (d, members) in matrices.items():
        yield from trees_of_a_matrix(name, d, members)
