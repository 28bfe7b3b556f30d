"""The measures of two trees' agreement. The ARM Rs have no dendextend, so base R spells them out.

`tests/tree/test_agreement.py` holds the same measures to dendextend itself.
"""

from functools import partial

from pyhclust import cor_bakers_gamma, cor_cophenetic, dist, entanglement, hclust
from tests.recorded.case import Case, draws, reals

_TREES = "a <- hclust(dist(x), 'average'); b <- hclust(dist(x, 'manhattan'))"
_MEASURES = {
    "cor_cophenetic": (cor_cophenetic, "cor(cophenetic(a), cophenetic(b))"),
    "cor_bakers_gamma": (
        cor_bakers_gamma,
        "a$height <- b$height <- rev(seq_along(a$height)) + 0; "
        "cor(cophenetic(a), cophenetic(b), method = 'spearman')",
    ),
    "entanglement": (
        partial(entanglement, L=2),
        "i <- seq_along(a$order); sum((i - match(b$order, a$order))^2) / sum((i - rev(i))^2)",
    ),
}


def cases():
    def measured(measure, x):
        return measure(hclust(dist(x), "average"), hclust(dist(x, "manhattan")))

    tables = {"few": reals(1, 12, 3), "tenths": draws(2, 5, 90, 3) / 10, "many": reals(3, 400, 2)}
    for name, (measure, code) in _MEASURES.items():
        for kind, x in tables.items():
            yield Case(f"{name}/{kind}", f"{_TREES}; {code}", partial(measured, measure), {"x": x})
