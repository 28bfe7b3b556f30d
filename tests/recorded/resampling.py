"""`clusGap`, and the counts of `pvclust`.

The Rs of ARM have no pvclust, so its counts come from their `sample`, `cor`, `dist` and `hclust`.
tests/resampling holds the package itself to the same results on x86-64.
"""

from functools import partial

import numpy as np

from pyhclust import clusGap, cutree, dist, hclust, kmeans, pam, pvclust, runif, set_seed
from tests.recorded.case import Case, draws, reals, with_gaps

_COUNTS = """
    clusters <- function(x) {
        d <- %s
        if (!all(is.finite(d))) return(NULL)
        merge <- hclust(d, "%s")$merge
        bits <- function(i) if (i < 0) 2^(-i) else bits(merge[i, 1]) + bits(merge[i, 2])
        sapply(seq_len(nrow(merge)), bits)
    }
    set.seed(1)
    edges <- clusters(x)
    resampled <- function(size) clusters(x[sample(nrow(x), size, replace = TRUE), ])
    sapply(nrow(x) * 1:3, function(size) rowSums(replicate(40, edges %%in%% resampled(size))))
"""
_DISTANCES = {
    "correlation": "as.dist(1 - cor(x, use = 'pairwise'))",
    "abscor": "as.dist(1 - abs(cor(x, use = 'pairwise')))",
    "euclidean": "dist(t(x))",
}
_FUNCTIONS = {
    "kmeans": (kmeans, "kmeans"),
    "pam": (pam, "cluster::pam"),
    "cut": (
        lambda x, k: cutree(hclust(dist(x), "average"), k),
        "function(x, k) list(cluster = cutree(hclust(dist(x), 'average'), k))",
    ),
}


def _counts(distance, linkage, x):
    return pvclust(x, linkage, distance, nboot=40, r=[1, 2, 3], iseed=1).count.to_numpy()


def _gap(function, x, power):
    set_seed(1)
    return clusGap(x, function, 4, 8, power, "original").Tab.to_numpy(), runif(1)


def cases():
    base = reals(1, 20, 3)
    tables = {
        "plain": reals(2, 30, 9),
        "tenths with gaps": with_gaps(draws(3, 3, 16, 8) / 10),
        "copies": np.column_stack([base, 3 * base + 0.1, base / 7]),
    }
    for name, x in tables.items():
        for distance, linkage in zip(_DISTANCES, ("average", "centroid", "ward.D2"), strict=True):
            code, python = (
                _COUNTS % (_DISTANCES[distance], linkage),
                partial(_counts, distance, linkage),
            )
            yield Case(f"pvclust/{name}, {distance}, {linkage}", code, python, {"x": x})

    for name, (function, in_r) in _FUNCTIONS.items():
        code = (
            f"set.seed(1); list(cluster::clusGap(x, {in_r}, 4, 8, power, 'original')$Tab, runif(1))"
        )
        for kind, x, power in (
            ("plain", reals(4, 150, 3), 1),
            ("tenths", draws(5, 6, 60, 4) / 10, 2),
        ):
            inputs = {"x": x, "power": power}
            yield Case(f"clusGap/{name}, {kind}", code, partial(_gap, function), inputs, ("log",))
