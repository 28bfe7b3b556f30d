"""Every metric, and what else is made from distances: small trees, `diana` and `silhouette`."""

import sys
from functools import partial
from itertools import product

import numpy as np

from pyhclust import as_dist, diana, dist, hclust, silhouette
from tests.cases import LINKAGES, METRICS
from tests.recorded.case import Case, draws, one_of, reals, with_gaps

_EXTREMES = [0, 5e-324, -2.2e-308, 1e-162, 1, -1, 1e154, -sys.float_info.max, np.inf, np.nan]
_DIANA = "as.hclust(cluster::diana({}))"


def _dist(metric, x, p):
    return dist(x, metric, p=p, r_version="4.5")


def _hclust(method, d, members):
    return hclust(as_dist(d), method, members)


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
        "negative tenths": (draws(6, 20, 1770) - 5) / 10,
        "near ties": 1 + draws(7, 7, 1770) * 2.0**-52,
        "subnormal": draws(8, 50, 1770) * 1e-320,
        "huge": draws(9, 50, 1770) * 1e140,
    }
    members = one_of(10, [1, 2, 3, 7, 0.1, 0.5, 1e6], 60)
    for name, d in vectors.items():
        given = "structure(d, Size = 60L, class = 'dist')"
        for method in LINKAGES:
            code, inputs = f"hclust({given}, '{method}', members)", {"d": d, "members": members}
            yield Case(f"hclust/{method}, {name}", code, partial(_hclust, method), inputs)
        if d.min() >= 0:
            code = _DIANA.format(given)
            yield Case(f"diana/ready, {name}", code, lambda d: diana(as_dist(d)), {"d": d})

    for name, x in finite.items():
        for metric, stand in product(("euclidean", "manhattan"), (False, True)):
            code = _DIANA.format(f"x, metric = '{metric}', stand = stand")
            label = f"diana/{metric}, {name}{', stand' * stand}"
            yield Case(label, code, partial(diana, metric=metric), {"x": x, "stand": stand})
        inputs = {"x": x, "clusters": 1 + draws(11, 4, len(x))}
        code = "cluster::silhouette(clusters, dist(x))"
        yield Case(f"silhouette/{name}", code, _silhouette, inputs)
