"""vegan's functions, `cov` and the ordinations, beside R and their substitutes in Python."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA, KernelPCA

import pyhclust as ph
from benchmarks.timing import Row, Work, in_r, race
from tests.cases import table
from tests.communities import METHODS
from tests.exact import assert_same_bits
from tests.ordination.near import distance_from

_LOAD_VEGAN = "invisible(loadNamespace('vegan'))"
# SciPy's canberra is a sum where vegan's is a mean, but the work is the same.
_IN_SCIPY = {
    "bray": "braycurtis",
    "canberra": "canberra",
    "euclidean": "euclidean",
    "manhattan": "cityblock",
}


def _community(n: int, species: int, kind: str = "counts") -> Any:
    """Species with bell-shaped responses to a gradient: a few abundant, and most of them rare."""
    rng = np.random.default_rng(n + species)
    gaps = (rng.random((n, 1)) - rng.random(species)) / rng.uniform(0.03, 0.3, species)
    expected = rng.lognormal(0, 1.5, species) * np.exp(-(gaps**2) / 2)
    counts = rng.poisson(expected).astype(float)
    counts[:, 0] += 2
    sizes = rng.lognormal(0, 1, counts.shape)
    return {"counts": counts, "biomass": counts * sizes, "no zeros": sizes}[kind]


def _shape(x: Any) -> str:
    return " x ".join(f"{size:,}" for size in x.shape)


def _beside(
    group: str,
    case: str,
    ours: Work,
    peers: Mapping[str, Work],
    code: str,
    check: Callable[..., object] = assert_same_bits,
    **values: Any,
) -> Iterator[Row]:
    """One row for R, and one for the substitutes if there are any."""
    r_seconds, expected = in_r(f"suppressWarnings({code})", _LOAD_VEGAN, **values)
    row = race(group, case, ours, peers, lambda result: check(result, expected))
    yield Row(group, case, row.ours, row.peak_bytes, {"R": r_seconds})
    if peers:
        yield row


def _vegdist(x: Any, kind: str, method: str) -> Iterator[Row]:
    peers = {"SciPy": partial(pdist, x, _IN_SCIPY[method])} if method in _IN_SCIPY else {}
    return _beside(
        "vegdist",
        f"{method}, {_shape(x)}, {kind}",
        lambda: np.asarray(ph.vegdist(x, method, pseudocount=1)),
        peers,
        "vegan::vegdist(x, method, pseudocount = 1)",
        x=x,
        method=method,
    )


def distances() -> Iterator[Row]:
    for n, species, kind, methods in [
        (70, 35, "counts", _IN_SCIPY),
        (1_500, 120, "counts", METHODS),
        (1_500, 60, "biomass", ("bray", "binomial", "cao")),
        (1_500, 40, "no zeros", ("canberra", "hellinger", "chao", "binomial", "cao")),
        (5_000, 20, "counts", ("bray",)),
    ]:
        x = _community(n, species, kind)
        for method in methods:
            yield from _vegdist(x, kind, method)


def _near(ours: Any, theirs: Any) -> None:
    assert distance_from(ours, theirs) < 1e-10


def _principal_coordinates(d: Any) -> Any:
    return KernelPCA(2, kernel="precomputed").fit_transform(-0.5 * squareform(d) ** 2)


def tables() -> Iterator[Row]:
    beside = partial(_beside, "Around vegdist")
    for x in _community(70, 35), _community(5_000, 400):
        for method, substitute in [
            ("hellinger", lambda x: np.sqrt(x / x.sum(axis=1, keepdims=True))),
            ("max", lambda x: x / x.max(axis=0)),
            ("log", lambda x: np.where(x > 0, np.log2(x) + 1, 0)),
        ]:
            ours, peers = partial(ph.decostand, x, method), {"NumPy": partial(substitute, x)}
            code = f"vegan::decostand(x, '{method}')"
            yield from beside(f"decostand, {method}, {_shape(x)}", ours, peers, code, x=x)
        x = x[:, x.any(axis=0)]  # An empty column would make it all NaN.
        ours = partial(ph.wisconsin, x)
        yield from beside(f"wisconsin, {_shape(x)}", ours, {}, "vegan::wisconsin(x)", x=x)
    for x in table("one_decimal", 150, 4), table("gaussian", 2_000, 200):
        peers = {"NumPy": partial(np.cov, x, rowvar=False)}
        yield from beside(f"cov, {_shape(x)}", partial(ph.cov, x), peers, "cov(x)", x=x)
        v = ph.cov(x)
        yield from beside(f"cov2cor, {_shape(v)}", partial(ph.cov2cor, v), {}, "cov2cor(v)", v=v)
    for x in (
        table("one_decimal", 150, 4),
        table("clustered", 10_000, 100),
        table("clustered", 64, 6_830),
    ):
        yield from beside(
            f"prcomp, {_shape(x)}",
            lambda x=x: ph.prcomp(x).x[:, :3],
            {"scikit-learn": partial(PCA(svd_solver="full").fit_transform, x)},
            "prcomp(x)$x[, 1:3]",
            _near,
            x=x,
        )
    for n in 70, 1_200:
        d = ph.as_dist(np.asarray(ph.vegdist(_community(n, 50))))
        peers = {"scikit-learn": partial(_principal_coordinates, np.asarray(d))}
        ours = partial(ph.cmdscale, d)
        yield from beside(f"cmdscale, {n:,} rows", ours, peers, "cmdscale(d)", _near, d=d)
