"""Every metric, and what else is made from distances: `diana`, `silhouette` and `reorder`."""

import sys
from functools import partial
from itertools import product

import numpy as np

from pyhclust import as_dist, diana, dist, hclust, reorder, silhouette
from tests.cases import METRICS
from tests.recorded.case import Case, draws, one_of, reals, with_gaps

_EXTREMES = [0, 5e-324, -2.2e-308, 1e-162, 1, -1, 1e154, -sys.float_info.max, np.inf, np.nan]
_DIANA = "as.hclust(cluster::diana({}))"


def _dist(metric, x, p):
    return dist(x, metric, p=p, r_version="4.5")


def _reorder(function, x, weights):
    return reorder(hclust(dist(x)), weights, function).order


def _silhouette(x, clusters):
    return silhouette(clusters, dist(x))


def cases():
    plain, tenths = reals(1, 70, 7), (draws(2, 9, 70, 5) - 4) / 10
    finite = {
        "plain": plain,
        "tenths": tenths,
        "wide": reals(3, 40, 300),
        "gaps": with_gaps(plain),
        "tenths with gaps": with_gaps(tenths),
        "far from zero": 1e9 + plain,
        "squares underflow": plain * 1e-160,
        "huge": plain * 1e140,
    }
    tables = finite | {"overflow": plain * 7e153, "extremes": one_of(4, _EXTREMES, 40, 3)}
    for (name, x), metric in product(tables.items(), METRICS):
        code, python = f"dist(x, '{metric}', p = p)", partial(_dist, metric)
        if metric != "minkowski":
            yield Case(f"dist/{metric}, {name}", code, python, {"x": x, "p": 2})
            continue
        for p in 1, 2, 3, 1.5, 0.5:
            yield Case(f"minkowski/{p}, {name}", code, python, {"x": x, "p": p}, ("pow",))

    vectors = {
        "plain": 1 + reals(5, 1770),
        "tenths": draws(6, 20, 1770) / 10,
        "near ties": 1 + draws(7, 7, 1770) * 2.0**-52,
        "subnormal": draws(8, 50, 1770) * 1e-320,
        "huge": draws(9, 50, 1770) * 1e140,
    }
    for name, d in vectors.items():
        code = _DIANA.format("structure(d, Size = 60L, class = 'dist')")
        yield Case(f"diana/ready, {name}", code, lambda d: diana(as_dist(d)), {"d": d})

    for name, x in finite.items():
        for metric, stand in product(("euclidean", "manhattan"), (False, True)):
            code = _DIANA.format(f"x, metric = '{metric}', stand = stand")
            label = f"diana/{metric}, {name}{', stand' * stand}"
            yield Case(label, code, partial(diana, metric=metric), {"x": x, "stand": stand})
        inputs = {"x": x, "clusters": 1 + draws(11, 4, len(x))}
        code = "cluster::silhouette(clusters, dist(x))"
        yield Case(f"silhouette/{name}", code, _silhouette, inputs)

    # Weights whose sums and means depend on whether they are rounded once or twice.
    weights = one_of(12, [1, 1, 0.5, 2.0**-53 + 2.0**-70, 2.0**-53 + 2.0**-105], 400)
    for function in "sum", "mean":
        tree = f"reorder(as.dendrogram(hclust(dist(x))), weights, {function})"
        python, inputs = (
            partial(_reorder, function),
            {"x": draws(13, 999, 400, 2), "weights": weights},
        )
        yield Case(f"reorder/{function}", f"order.dendrogram({tree})", python, inputs)
