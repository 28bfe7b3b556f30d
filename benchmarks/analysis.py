"""Every other function beside R, on a small and a large input."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import pyhclust as ph
from benchmarks.small import clusters_from
from benchmarks.timing import Row, in_r, race, race_r
from tests.cases import table
from tests.exact import assert_same_bits

_beside_r = partial(race_r, "Beside R")


def _with_gaps(x: Any, share: float) -> Any:
    return np.where(np.random.default_rng(1).random(x.shape) < share, np.nan, x)


def _shape(x: Any) -> str:
    return " x ".join(f"{size:,}" for size in x.shape)


def _scaled_tree(x: Any) -> Row:
    return _beside_r(
        f"scale, dist and hclust, {_shape(x)}" + (", 5% missing" if np.isnan(x).any() else ""),
        lambda: ph.hclust(ph.dist(ph.scale(x))).height,
        "hclust(dist(scale(x)))$height",
        x=x,
    )


def _correlations(x: Any, use: str = "everything", method: str = "pearson") -> Row:
    x = _with_gaps(x, 0.01) if use == "pairwise" else x
    code = "cor(x, use = use, method = method)"
    ours = partial(ph.cor, x, use=use, method=method)
    case = f"cor, {method}, {_shape(x)}" + (", pairwise" if use == "pairwise" else "")
    return _beside_r(case, ours, code, x=x, use=use, method=method)


def _kmeans(x: Any, k: int, algorithm: str) -> Row:
    return _beside_r(
        f"kmeans, {algorithm}, {_shape(x)}, k = {k}",
        lambda: ph.kmeans(x, k, 30, algorithm=algorithm, generator=ph.Generator(1)).centers,
        "set.seed(1); kmeans(x, k, 30, algorithm = algorithm)$centers",
        x=x,
        k=k,
        algorithm=algorithm,
    )


def _on_trees(n: int) -> Iterator[Row]:
    x = table("clustered", n, 10)
    d = ph.as_dist(np.asarray(ph.dist(x)))
    tree, weights, counts = ph.hclust(d), x[:, 0], np.arange(1, 101)
    clusters, square = ph.cutree(tree, 4), ph.as_matrix(d)
    cases: list[tuple[str, Callable[[], Any], str]] = [
        ("cutree, one k", lambda: ph.cutree(tree, 4), "cutree(tree, 4)"),
        ("cutree, 100 k", lambda: ph.cutree(tree, counts), "cutree(tree, 1:100)"),
        ("cophenetic", lambda: ph.cophenetic(tree), "cophenetic(tree)"),
        ("as_matrix", lambda: ph.as_matrix(d), "as.matrix(d)"),
        ("as_dist", lambda: ph.as_dist(square), "as.dist(square)"),
        ("arithmetic on a Dist", lambda: 1 - d**0.7, "1 - d^0.7"),
        (
            "reorder",
            lambda: ph.reorder(tree, weights).order,
            "order.dendrogram(reorder(as.dendrogram(tree), x[, 1]))",
        ),
        ("rev", lambda: ph.rev(tree).order, "order.dendrogram(rev(as.dendrogram(tree)))"),
        ("silhouette", lambda: ph.silhouette(clusters, d), "cluster::silhouette(clusters, d)"),
    ]
    values = {"x": x, "d": d, "tree": tree, "clusters": clusters, "square": square}
    for name, ours, code in cases:
        used = {key: value for key, value in values.items() if re.search(rf"\b{key}\b", code)}
        yield _beside_r(f"{name}, {n:,} leaves", ours, code, **used)


def _diana(x: Any) -> Row:
    code = "as.hclust(cluster::diana(x))$height"
    return _beside_r(f"diana, {_shape(x)}", lambda: ph.diana(x).height, code, x=x)


def _draws(n: int) -> Iterator[Row]:
    for name in ("runif", "rnorm", "sample"):

        def ours(name: str = name) -> Any:
            return getattr(ph.Generator(1), name)(n)

        yield _beside_r(f"set_seed and {name}, {n:,}", ours, f"set.seed(1); {name}(n)", n=n)
    p = np.random.default_rng(n).random(min(n, 5_000))
    yield _beside_r(
        f"set_seed and sample by {len(p):,} weights, {n:,}",
        lambda: ph.Generator(1).sample(len(p), n, True, p),
        "set.seed(1); sample(length(p), n, TRUE, p)",
        n=n,
        p=p,
    )


def _command(x: Any, folder: Path) -> Row:
    csv = folder / "table.csv"
    in_r("write.csv(x, csv)", x=x, csv=csv)
    script = "x <- read.csv(commandArgs(TRUE), row.names = 1); "
    script += "write.csv(cutree(hclust(dist(scale(x))), 4))"
    in_rscript = partial(clusters_from, ["Rscript", "-e", script, csv])
    ours = partial(
        clusters_from, [sys.executable, "-m", "pyhclust", "cluster", csv, "--scale", "-k", "4"]
    )
    check = partial(assert_same_bits, expected=in_rscript())
    row = race("Beside R", f"pyhclust cluster, {_shape(x)}", ours, {"Rscript": in_rscript}, check)
    row.peak_bytes = None
    return row


def _files(x: Any, folder: Path) -> Iterator[Row]:
    csv, rds = folder / "table.csv", folder / "table.rds"
    rda = folder / "table.rda"
    saving = "write.csv(x, csv); x <- as.data.frame(x); saveRDS(x, rds); save(x, file = rda)"
    in_r("NULL", saving, x=x, csv=csv, rds=rds, rda=rda)
    for name, ours, code in [
        ("read_csv", partial(ph.read_csv, csv, row_names=1), "read.csv(csv, row.names = 1)"),
        ("read_rds", partial(ph.read_rds, rds), "readRDS(rds)"),
        ("read_rdata", lambda: ph.read_rdata(rda)["x"], "load(rda); x"),
    ]:
        yield _beside_r(
            f"{name}, {_shape(x)}", ours, code, "", "as.matrix(value)", csv=csv, rds=rds, rda=rda
        )
    frame = ph.read_rds(rds)
    r_seconds, _ = in_r("saveRDS(x, rds)", "x <- readRDS(rds)", rds=rds)

    def check(_: None) -> None:
        assert_same_bits(in_r("as.matrix(readRDS(rds))", rds=rds)[1], x)

    row = race("Beside R", f"write_rds, {_shape(x)}", partial(ph.write_rds, frame, rds), {}, check)
    row.peers["R"] = r_seconds
    yield row


def _saved_tree(n: int, folder: Path) -> Row:
    x, rds = table("clustered", n, 2), folder / "tree.rds"
    tree = ph.hclust(ph.dist(x), "single")
    setup = "tree$labels <- paste0('gene', seq_along(tree$order)); saveRDS(tree, rds)"
    case = f"read_rds, a labelled tree of {n:,} leaves"
    return _beside_r(
        case, lambda: ph.read_rds(rds).height, "readRDS(rds)$height", setup, tree=tree, rds=rds
    )


def _saved_dendrogram(n: int, folder: Path) -> Row:
    tree, rds = ph.hclust(ph.dist(table("clustered", n, 2))), folder / "dendrogram.rds"
    return _beside_r(
        f"read_rds, a dendrogram of {n:,} leaves",
        lambda: ph.read_rds(rds).order,
        "readRDS(rds)",
        "saveRDS(as.dendrogram(tree), rds)",
        "order.dendrogram(value)",
        tree=tree,
        rds=rds,
    )


def _tables(x: Any) -> Iterator[Row]:
    a, b = x[:, :2].round().T
    yield _beside_r(f"scale, {_shape(x)}", partial(ph.scale, x), "scale(x)", x=x)
    centres = "attr(scale(x), 'scaled:center')"
    yield _beside_r(f"scaling, {_shape(x)}", lambda: ph.scaling(x).center, centres, x=x)
    cells, filled = x.ravel(), "matrix(cells, n)"
    yield _beside_r(
        f"matrix, {_shape(x)}", partial(ph.matrix, cells, len(x)), filled, cells=cells, n=len(x)
    )
    yield _beside_r(f"table, {len(x):,} rows", partial(ph.table, a, b), "table(a, b)", a=a, b=b)


def _pictures(n: int, folder: Path) -> Iterator[Row]:
    x, png = table("clustered", n, 10), folder / "picture.png"
    tree = ph.hclust(ph.dist(x))

    def dendrogram() -> Any:
        ax = ph.plot(tree)
        boxes = ph.rect_hclust(tree, 4, ax=ax)
        ax.figure.savefig(png)
        plt.close()
        return np.concatenate(boxes)

    def heatmap() -> Any:
        drawn = ph.heatmap(x)
        drawn.figure.savefig(png)
        plt.close()
        return drawn.row_ind

    for name, ours, code in [
        ("plot and rect_hclust", dendrogram, "plot(tree); drawn <- unlist(rect.hclust(tree, 4))"),
        ("heatmap", heatmap, "drawn <- heatmap(x)$rowInd"),
    ]:
        code = f"png(file); {code}; dev.off(); drawn"
        yield _beside_r(f"{name} to PNG, {n:,} rows", ours, code, x=x, tree=tree, file=png)


def beside_r() -> Iterator[Row]:
    small, wide = table("one_decimal", 150, 4), table("gaussian", 64, 6_830)
    for x in (small, wide, _with_gaps(wide, 0.05), _with_gaps(table("gaussian", 4_000, 30), 0.05)):
        yield _scaled_tree(x)
    for x in (small, table("gaussian", 100, 1_500), table("gaussian", 200_000, 10)):
        yield _correlations(x)
        yield _correlations(x, "pairwise")
    yield _correlations(table("one_decimal", 1_000_000, 2))
    yield _correlations(table("clustered", 20_000, 40))
    yield _correlations(table("one_decimal", 100, 1_000), method="spearman")
    yield _correlations(table("one_decimal", 100, 150), method="kendall")
    yield _kmeans(small, 3, "Hartigan-Wong")
    for algorithm in ("Hartigan-Wong", "Lloyd", "MacQueen"):
        yield _kmeans(table("clustered", 50_000, 20), 10, algorithm)
    yield from map(_diana, (small, table("clustered", 1_500, 10)))
    for n in (150, 3_000):
        yield from _on_trees(n)
    for n in (100, 2_000_000):
        yield from _draws(n)
    for x in (small, table("gaussian", 300_000, 10)):
        yield from _tables(x)
    with tempfile.TemporaryDirectory() as folder:
        for n in (50, 2_000):
            yield from _pictures(n, Path(folder))
        for x in (small, table("gaussian", 100_000, 10), table("gaussian", 4_000, 500)):
            yield from _files(x.round(6), Path(folder))
        for n in (10_000, 200_000):
            yield _saved_tree(n, Path(folder))
        yield _saved_dendrogram(2_000, Path(folder))
        for x in (small, table("one_decimal", 5_000, 20)):
            yield _command(x, Path(folder))
