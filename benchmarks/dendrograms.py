"""Taking trees apart, comparing them and drawing them, beside R and SciPy."""

import io
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.stats import spearmanr

import pyhclust as ph
from benchmarks.timing import Row, in_r, race
from tests.exact import assert_same_bits

_FIGURES_GROUP = "Dendrograms to PNG"
_SETUP = "suppressMessages({ library(dendextend); loadNamespace('ape') })"
_FIRST_CALL = """
import pickle, sys, time
from benchmarks.dendrograms import FIGURES, FUNCTIONS, Trees
trees = Trees(*pickle.load(sys.stdin.buffer))
start = time.perf_counter()
(FIGURES | FUNCTIONS)[sys.argv[1]].ours(trees)
print(time.perf_counter() - start)
"""


class Trees(NamedTuple):
    """Two trees of the same points, and what the peers are given ready."""

    a: ph.Hclust
    b: ph.Hclust
    Za: np.ndarray
    Zb: np.ndarray
    h: float
    leaves: list[str]
    colours: np.ndarray
    widths: pd.DataFrame


class Job(NamedTuple):
    """R is timed up to `most_in_r` leaves. There `result`, of its `value`, must equal `ours`."""

    ours: Callable[[Trees], Any]
    r: str
    most_in_r: int
    scipy: Callable[[Trees], Any] | None = None
    result: str = "value"


def trees_of(n: int) -> Trees:
    x = pd.DataFrame(np.random.default_rng(n).normal(size=(n, 4)), [f"s{at}" for at in range(n)])
    d = ph.dist(x)
    a, b = ph.hclust(d, "average"), ph.hclust(d, "complete")
    clusters = ph.cutree(a, 8)
    colours = np.asarray(ph.labels2colors(clusters))
    h, leaves = a.height[-8], list(x.index[:: n // 5])
    widths = ph.silhouette(clusters, d)
    return Trees(a, b, a.to_linkage(), b.to_linkage(), h, leaves, colours, widths)


def _of_pairs(correlate: Callable[..., Any]) -> Callable[[Trees], Any]:
    return lambda t: correlate(hierarchy.cophenet(t.Za), hierarchy.cophenet(t.Zb))


def _shifts(t: Trees) -> float:
    places, line = np.argsort(hierarchy.leaves_list(t.Za)), np.arange(t.a.n)
    shifts = line - places[hierarchy.leaves_list(t.Zb)]
    return np.sum(np.abs(shifts) ** 1.5) / np.sum(np.abs(line - line[::-1]) ** 1.5)


FUNCTIONS = {
    "cut": Job(
        lambda t: [branch.n for branch in ph.cut(t.a, t.h).lower],
        "cut(as.dendrogram(a), h)",
        20_000,
        lambda t: hierarchy.to_tree(t.Za),
        "sapply(value$lower, nleaves)",
    ),
    "prune": Job(lambda t: ph.prune(t.a, t.leaves).merge, "prune(a, leaves)$merge", 3000),
    "cutree from the left": Job(
        lambda t: ph.cutree(t.a, 8, order_clusters_as_data=False),
        "dendextend::cutree(a, 8, order_clusters_as_data = FALSE)",
        20_000,
        lambda t: hierarchy.fcluster(t.Za, 8, "maxclust")[hierarchy.leaves_list(t.Za)],
    ),
    "cor_cophenetic": Job(
        lambda t: [ph.cor_cophenetic(t.a, t.b)],
        "cor_cophenetic(a, b)",
        3000,
        _of_pairs(np.corrcoef),
    ),
    "cor_bakers_gamma": Job(
        lambda t: [ph.cor_bakers_gamma(t.a, t.b)],
        "cor_bakers_gamma(a, b)",
        50,
        _of_pairs(spearmanr),
    ),
    "entanglement": Job(lambda t: [ph.entanglement(t.a, t.b)], "entanglement(a, b)", 3000, _shifts),
    "reorder by mean": Job(
        lambda t: ph.reorder(t.a, t.widths["sil_width"].to_numpy(), "mean").order,
        "order.dendrogram(reorder(as.dendrogram(a), widths[, 'sil_width'], mean))",
        20_000,
    ),
    # WGCNA is not in the test R, so a plain cut stands in.
    "cutreeStatic": Job(
        lambda t: ph.cutreeStatic(t.a, t.h, 1) > 0,
        "stats::cutree(a, h = h) > 0",
        20_000,
        lambda t: hierarchy.fcluster(t.Za, t.h, "distance"),
    ),
    "to_newick": Job(
        lambda t: [len(t.a.to_newick())], "nchar(ape::write.tree(ape::as.phylo(a)))", 20_000
    ),
    # SciPy has no conversion, so finding the order of the leaves stands in.
    "to_linkage and from_linkage": Job(
        lambda t: ph.Hclust.from_linkage(t.a.to_linkage()),
        "",
        0,
        lambda t: hierarchy.leaves_list(t.Za),
    ),
}
_COLD = {"cut", "cor_cophenetic", "plot"}  # Also timed in a new process.


def _png(draw: Callable[[Trees], Any]) -> Callable[[Trees], None]:
    def saved(t: Trees) -> None:
        draw(t)
        plt.gcf().savefig(io.BytesIO(), dpi=100)  # `plt.savefig` would draw it once more.
        plt.close("all")

    return saved


def _dendrogram(t: Trees, Z: Any = None, **options: Any) -> None:
    labels = {"labels": list(t.a.labels)} if t.a.n <= 100 else {"no_labels": True}
    hierarchy.dendrogram(t.Za if Z is None else Z, **labels, **options)


def _scipy_plot(t: Trees) -> None:
    _dendrogram(t, ax=plt.figure(figsize=(8, 6), layout="constrained").subplots())


def _scipy_pair(t: Trees) -> None:
    left, lines, right = plt.figure(figsize=(9, 8), layout="constrained").subplots(1, 3)
    _dendrogram(t, ax=left, orientation="left")
    _dendrogram(t, t.Zb, ax=right, orientation="right")
    ends = np.column_stack([np.argsort(t.a.order), np.argsort(t.b.order), np.full(t.a.n, np.nan)])
    lines.plot(np.resize([0, 1, np.nan], ends.size), ends.ravel())


def _in_png(code: str) -> str:
    return f"png(tempfile(), 800, 600); {code}; dev.off()"


FIGURES = {
    "plot": Job(_png(lambda t: ph.plot(t.a)), _in_png("plot(a)"), 20_000, _png(_scipy_plot)),
    "plot with bars": Job(
        _png(lambda t: ph.plot(t.a, bars=t.colours)),
        _in_png("d <- as.dendrogram(a); plot(d); colored_bars(colours, d)"),
        3000,
        _png(_scipy_plot),
    ),
    "circular plot": Job(_png(lambda t: ph.plot(t.a, circular=True)), "", 0, _png(_scipy_plot)),
    "tanglegram": Job(
        _png(lambda t: ph.tanglegram(t.a, t.b)), _in_png("tanglegram(a, b)"), 50, _png(_scipy_pair)
    ),
    "silhouette plot": Job(
        _png(lambda t: ph.plot(t.widths)),
        _in_png("plot(structure(as.matrix(widths), class = 'silhouette', Ordered = FALSE))"),
        20_000,
    ),
}


def functions() -> Iterator[Row]:
    return _rows("Working with trees", FUNCTIONS, (50, 3000))


def figures() -> Iterator[Row]:
    plt.switch_backend("agg")
    yield from _rows(_FIGURES_GROUP, FIGURES, (50, 3000))
    yield from _resampled(np.random.default_rng(0).normal(size=(60, 30)))


def _resampled(x: np.ndarray) -> Iterator[Row]:
    def p_values(result: ph.Pvclust) -> None:
        ph.plot(result)
        ph.pvrect(result)

    for case, draw, code, result in [
        (
            "pvclust plot and pvrect, 30 leaves",
            p_values,
            "plot(x); pvrect(x)",
            ph.pvclust(x, nboot=50, iseed=1),
        ),
        ("clusGap plot, 8 k", ph.plot, "plot(x, main = 'Gap')", ph.clusGap(x, ph.pam, 8, B=10)),
    ]:
        row = race(_FIGURES_GROUP, case, partial(_png(draw), result), {}, id)
        row.peers["R"] = in_r(_in_png(code), "library(pvclust); library(cluster)", x=result)[0]
        yield row


def _rows(group: str, jobs: dict[str, Job], sizes: tuple[int, ...]) -> Iterator[Row]:
    for n in sizes:
        trees = trees_of(n)
        for name, job in jobs.items():
            has_scipy = job.scipy is not None
            if has_scipy or n <= job.most_in_r:
                row = _row(group, f"{name}, {n:,} leaves", job, trees, has_scipy)
                if n == sizes[0] and name in _COLD:
                    row.others["first call"] = _first_call(name, trees)
                yield row


def _row(group: str, case: str, job: Job, trees: Trees, has_scipy: bool) -> Row:
    in_python = {"SciPy": partial(job.scipy, trees)} if has_scipy else {}
    times, expected = {}, None
    if trees.a.n <= job.most_in_r:
        given = {name: value for name, value in trees._asdict().items() if name[0] != "Z"}
        times["R"], expected = in_r(job.r, _SETUP, job.result, **given)

    def check(ours: Any) -> None:
        if ours is not None and expected is not None:
            assert_same_bits(ours, expected)

    row = race(group, case, partial(job.ours, trees), in_python, check)
    row.peers |= times
    slowest = max(row.peers, key=row.peers.__getitem__)
    if len(row.peers) > 1:
        row.others[slowest] = row.peers[slowest]
    return row


def _first_call(name: str, trees: Trees) -> float:
    """In a new process that has compiled nothing."""
    with tempfile.TemporaryDirectory() as empty:
        variables = os.environ | {"NUMBA_CACHE_DIR": empty, "MPLBACKEND": "agg"}
        command = [sys.executable, "-c", _FIRST_CALL, name]
        return float(
            subprocess.check_output(command, input=pickle.dumps(tuple(trees)), env=variables)
        )
