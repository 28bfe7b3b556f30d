"""vegan's distances and standardisations, and covariances.

The Rs with ARM's arithmetic have vegan 2.6-10. These tables have no empty or constant row or
column, and `clr` meets no gap, since later versions treat those otherwise.
"""

from functools import partial
from itertools import product

import numpy as np

from pyhclust import cov, cov2cor, decostand, hclust, vegdist, wisconsin
from tests.communities import METHODS, STANDARDISATIONS
from tests.recorded.case import Case, draws, one_of, reals, with_gaps

_WITH_LOGS = ("binomial", "cao", "aitchison", "clr", "log")


def _vegdist(method, x):
    return vegdist(x, method, na_rm=True, pseudocount=1)


def _tree(method, x):
    return hclust(_vegdist(method, x), "average")


def _decostand(method, margin, x):
    return decostand(x, method, margin, pseudocount=1)


def cases():
    counts = one_of(1, [0, 0, 0, 1, 1, 2, 3, 8, 77], 40, 12)
    counts[:, 0] = 2 + draws(2, 5, 40)
    dense = 5 * np.abs(reals(3, 40, 12))
    whole = {"counts": counts, "cover": counts * dense, "dense": dense, "huge": counts * 987654321}
    tables = whole | {"gaps": with_gaps(counts), "dense with gaps": with_gaps(dense)}
    for method, (name, x) in product(METHODS, tables.items()):
        if name in whole or method not in ("morisita", "aitchison"):
            code = f"vegan::vegdist(x, '{method}', na.rm = TRUE, pseudocount = 1)"
            needs, python = ("log",) * (method in _WITH_LOGS), partial(_vegdist, method)
            yield Case(f"{method}/{name}", code, python, {"x": x}, needs)
            if name == "counts":
                tree = f"hclust({code}, 'average')"
                yield Case(f"{method}/tree", tree, partial(_tree, method), {"x": x}, needs)

    for name, x in whole.items():
        for method, margin in product(STANDARDISATIONS, (1, 2)):
            code = f"vegan::decostand(x, '{method}', {margin}, pseudocount = 1)"
            family, needs = (
                ("logarithms", ("log", "log2")) if method in _WITH_LOGS else ("decostand", ())
            )
            python = partial(_decostand, method, margin)
            yield Case(f"{family}/{method} by {margin}, {name}", code, python, {"x": x}, needs)
        yield Case(f"decostand/wisconsin, {name}", "vegan::wisconsin(x)", wisconsin, {"x": x})

    shapes = {"short": reals(4, 20, 150), "tall": reals(5, 600, 20), "narrow": reals(6, 1500, 3)}
    for name, x in shapes.items():
        yield Case(f"cov/{name}", "cov(x)", cov, {"x": x})
        yield Case(f"cov/{name}, two tables", "cov(x, y)", cov, {"x": x[:, :2], "y": x[:, 2:]})
        pairwise = partial(cov, use="pairwise")
        yield Case(f"cov/{name}, gaps", "cov(x, use = 'pairwise')", pairwise, {"x": with_gaps(x)})
        yield Case(f"cov/{name}, cov2cor", "cov2cor(cov(x))", lambda x: cov2cor(cov(x)), {"x": x})
    for method in "spearman", "kendall":
        python = partial(cov, method=method)
        yield Case(f"cov/{method}", f"cov(x, method = '{method}')", python, {"x": counts})
