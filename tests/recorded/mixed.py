"""`daisy`, `agnes` and `pam`, whose compiled code R fuses on ARM."""

from functools import partial

import numpy as np
import pandas as pd

from pyhclust import agnes, as_dist, daisy, diana, pam
from tests.recorded.case import Case, draws, one_of, reals, with_gaps

_READY = "structure(d, Size = (1 + sqrt(1 + 8 * length(d))) / 2, class = 'dist')"
_MIXED = "data.frame(x[, 1:4], factor(x[, 5], 0:3), ordered(x[, 6], 0:5), x[, 7] > 0)"
_TYPES = {
    "plain": ({}, "list()"),
    "declared": ({"symm": 7, "ordratio": [2, 3]}, "list(symm = 7, ordratio = 2:3)"),
}
_METHODS = [
    *[(name, [0.0]) for name in ("average", "single", "complete", "ward", "weighted")],
    ("flexible", [0.625]),
    ("flexible", [0.3]),
    ("flexible", [0.45, 0.6, -0.1, 0.15]),
    ("gaverage", [-0.1]),
    ("gaverage", [1.3, 0.9, -0.1, 0.1]),
]


def cases():
    yield from _daisies()
    yield from _trees()
    yield from _partitions()


def _daisies():
    def gower(x, w, types):
        frame = pd.DataFrame(x).astype({4: "category", 6: "boolean"})
        frame[5] = pd.Categorical(x[:, 5], np.arange(6.0), ordered=True)
        return daisy(frame, type=types, weights=w)

    whole = np.column_stack([reals(1, 40, 4), draws(2, 4, 40, 2), draws(3, 2, 40)])
    for name, x in ("whole", whole), ("gaps", with_gaps(whole)):
        for label, (types, in_r) in _TYPES.items():
            code = f"x[is.na(x)] <- NA; cluster::daisy({_MIXED}, type = {in_r}, weights = w)"
            inputs = {"x": x, "w": 1 + reals(4, 7)}
            yield Case(f"daisy/{name}, {label}", code, partial(gower, types=types), inputs)
        for metric in ("euclidean", "manhattan"):
            code = f"cluster::daisy(x, '{metric}', TRUE)"
            ours = partial(daisy, metric=metric, stand=True)
            yield Case(f"daisy/{name}, {metric}", code, ours, {"x": x})


def _trees():
    def tree(x, par, method):
        built = agnes(x, method=method, par_method=par)
        return built, built.ac

    tables = {"reals": with_gaps(reals(5, 90, 4)), "tenths": draws(6, 5, 120, 3) / 10}
    for name, x in tables.items():
        for method, par in _METHODS:
            code = (
                f"a <- cluster::agnes(x, method = '{method}', par.method = par); "
                "list(a$merge, sort(a$height), a$order, a$ac)"
            )
            inputs = {"x": x, "par": np.array(par)}
            yield Case(f"agnes/{name}, {method} {par}", code, partial(tree, method=method), inputs)
        yield Case(f"dc/{name}", "cluster::diana(x)$dc", lambda x: diana(x).dc, {"x": x})


def _partitions():
    def parts(fit):
        found = fit.id_med, fit.clustering, fit.objective, fit.clusinfo
        return found + (() if fit.silinfo is None else tuple(vars(fit.silinfo).values()))

    fields = "[c('id.med', 'clustering', 'objective', 'clusinfo', 'silinfo')]"
    inputs = {"x": with_gaps(reals(7, 150, 4))}
    code = f"cluster::pam(x, 5, stand = TRUE){fields}"
    yield Case("pam/table", code, lambda x: parts(pam(x, 5, stand=True)), inputs)

    # Many rows tie for the first medoid, so the last bit of R's "no medoid" distance decides.
    def first_medoids(ds):
        return [pam(as_dist(d), 1).id_med[0] for d in ds]

    ds = one_of(8, [1, 2, 3], 400, 45) * (1.5 + reals(9, 400, 1))
    code = f"apply(ds, 1, function(d) cluster::pam({_READY}, 1)$id.med)"
    yield Case("pam/first medoids", code, first_medoids, {"ds": ds})
    for k in (2, 4, 9):
        inputs = {"d": one_of(k, [0.1, 0.2, 0.3, 0.7], 780), "k": k}
        code = f"cluster::pam({_READY}, k){fields}"
        yield Case(f"pam/ties, {k}", code, lambda d, k: parts(pam(as_dist(d), k)), inputs)
