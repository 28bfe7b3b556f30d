"""Tables of thousands of rows, rich in ties, for every route of the merge engine."""

from functools import partial

import numpy as np

from pyhclust import as_dist, dist, hclust
from tests.cases import LINKAGES
from tests.recorded.case import Case, draws, one_of, with_gaps


def _grid_of_tenths(side):
    points = np.indices((side,) * 3).reshape(3, -1).T
    return points[draws(1, 2**62, len(points)).argsort()] * 0.1


def _from_points(method, metric, x):
    return hclust(dist(x, metric), method)


def _from_squares(method, x):
    return hclust(dist(x) ** 2, method)


def _from_a_matrix(method, d, members):
    return hclust(as_dist(d), method, members)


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
    squared = {"x": draws(9, 25, 3000, 3) / 10}
    points = draws(10, 12, 3000, 4) / 10
    first, second = np.triu_indices(len(points), 1)
    matrices = {
        "ready city blocks": (sum(np.abs(x[first] - x[second]) for x in points.T), np.ones(3000)),
        "ready draws with members": (
            draws(11, 5000, 2000 * 1999 // 2) / 10,
            one_of(12, [1, 1, 2, 3, 10, 0.5, 0.1], 2000),
        ),
    }
    for method in LINKAGES:
        for name, (x, metric) in tables.items():
            code = f"hclust(dist(x, '{metric}'), '{method}')"
            yield Case(f"{name}/{method}", code, partial(_from_points, method, metric), {"x": x})
        code = f"hclust(dist(x)^2, '{method}')"
        yield Case(f"squared tenths/{method}", code, partial(_from_squares, method), squared)
        for name, (d, members) in matrices.items():
            code = f"hclust(structure(d, Size = length(members)), '{method}', members)"
            inputs = {"d": d, "members": members}
            yield Case(f"{name}/{method}", code, partial(_from_a_matrix, method), inputs)
