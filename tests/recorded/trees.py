"""The cases for `hclust`, which several groups share."""

from functools import partial

from pyhclust import as_dist, dist, hclust, scale
from tests.cases import LINKAGES
from tests.recorded.case import Case


def trees_of_points(name, x, metric="euclidean"):
    return _each_linkage(name, f"dist(x, '{metric}')", partial(dist, method=metric), x)


def trees_of_scaled_points(name, x):
    return _each_linkage(name, "dist(scale(x))", lambda x: dist(scale(x)), x)


def trees_of_squares(name, x):
    return _each_linkage(name, "dist(x)^2", lambda x: dist(x) ** 2, x)


def trees_of_a_matrix(name, vector, members):
    return _each_linkage(name, "structure(x, Size = length(members))", as_dist, vector, members)


def _each_linkage(name, r_distances, distances, x, members=None):
    def tree(method, x, members=None):
        return hclust(distances(x), method, members)

    inputs = {"x": x} if members is None else {"x": x, "members": members}
    for method in LINKAGES:
        code = f"hclust({r_distances}, '{method}'{', members' * (members is not None)})"
        yield Case(f"{name}/{method}", code, partial(tree, method), inputs)
