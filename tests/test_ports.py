"""Three analyses as their fields write them in R, each ported line by line."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from pyhclust import (
    Hclust,
    as_dist,
    base,
    cophenetic,
    cor,
    cutree,
    dist,
    hclust,
    heatmap,
    kmeans,
    matrix,
    plot,
    read_csv,
    read_rdata,
    rect_hclust,
    rnorm,
    runif,
    scale,
    set_seed,
    silhouette,
    table,
)
from tests.exact import assert_same_bits, assert_same_tree


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def assert_same_results(ours, expected):
    assert ours.keys() == expected.keys()
    for name, value in ours.items():
        (assert_same_tree if isinstance(value, Hclust) else assert_same_bits)(value, expected[name])


def test_gene_expression(r, request):
    path = request.config.rootpath / "fixtures/data/nci60.rda"
    script = """
        load(path)
        logged <- log2(as.matrix(expression) + 10)
        variance <- apply(logged, 2, var)
        top <- logged[, order(variance, decreasing = TRUE)[1:100]]
        centred <- sweep(top, 2, colMeans(top))
        pearson <- function(x) as.dist(1 - cor(t(x)))
        tree <- hclust(pearson(centred), "average")
        groups <- cutree(tree, k = 5)
        grDevices::pdf(NULL)
        shown <- heatmap(centred, as.dendrogram(tree), distfun = pearson, labRow = types,
                         RowSideColors = grDevices::palette()[groups])
        grDevices::dev.off()
        list(variance = variance, tree = tree, rows = shown$rowInd, genes = shown$colInd,
             counts = table(types, groups))
    """

    def pearson(x):
        return as_dist(1 - cor(x.T))

    nci60 = read_rdata(path)
    types, logged = nci60["types"], base.log2(nci60["expression"] + 10)
    variance = base.var(logged, margin=2)
    top = logged.iloc[:, np.argsort(-variance, kind="stable")[:100]]
    centred = top - base.colMeans(top)
    tree = hclust(pearson(centred), "average")
    groups = cutree(tree, k=5)
    shown = heatmap(centred, tree, distfun=pearson, labRow=types, RowSideColors=groups)

    ours = {"variance": variance, "tree": tree, "rows": shown.row_ind, "genes": shown.col_ind}
    assert_same_results(ours | {"counts": table(types, groups)}, r(script, path=path))


def test_ecology(r):
    script = """
        set.seed(7)
        counts <- matrix(floor(4 * exp(rnorm(600))) * (runif(600) < 0.5), 30, 20)
        cover <- log1p(counts)
        totals <- rowSums(cover)
        bray <- dist(cover, "manhattan") / as.dist(outer(totals, totals, "+"))
        tree <- hclust(bray, "average")
        widths <- sapply(2:8, function(k) mean(cluster::silhouette(cutree(tree, k), bray)[, 3]))
        grDevices::pdf(NULL)
        plot(tree, hang = -1)
        boxes <- rect.hclust(tree, k = which.max(widths) + 1, border = 2:5)
        grDevices::dev.off()
        list(tree = tree, widths = widths, boxes = unlist(boxes),
             fit = c(cor(bray, cophenetic(tree)), sum((bray - cophenetic(tree))^2)),
             hellinger = hclust(dist(sqrt(cover / totals)), "ward.D2"),
             jaccard = hclust(sqrt(dist(counts, "binary"))),
             canberra = hclust(dist(counts, "canberra"), "single"))
    """

    set_seed(7)
    counts = matrix(np.floor(4 * base.exp(rnorm(600))) * (runif(600) < 0.5), 30, 20)
    cover = base.log1p(counts)
    totals = base.rowSums(cover)
    bray = dist(cover, "manhattan") / as_dist(np.add.outer(totals, totals))
    tree = hclust(bray, "average")
    widths = [base.mean(silhouette(cutree(tree, k), bray)["sil_width"]) for k in range(2, 9)]
    plot(tree, hang=-1)
    boxes = rect_hclust(tree, k=np.argmax(widths) + 2, border=range(2, 6))

    ours = {
        "tree": tree,
        "widths": widths,
        "boxes": np.concatenate(boxes),
        "fit": [cor(bray, cophenetic(tree)), base.sum((bray - cophenetic(tree)) ** 2)],
        "hellinger": hclust(dist(np.sqrt(cover / totals[:, np.newaxis])), "ward.D2"),
        "jaccard": hclust(np.sqrt(dist(counts, "binary"))),
        "canberra": hclust(dist(counts, "canberra"), "single"),
    }
    assert_same_results(ours, r(script))


def test_survey(r, tmp_path):
    path = tmp_path / "survey.csv"
    r("utils::write.csv(MASS::survey, path)", path=path)
    script = """
        survey <- utils::read.csv(path, row.names = 1)
        items <- survey[, c("Wr.Hnd", "NW.Hnd", "Pulse", "Height", "Age")]
        rho <- cor(items, use = "pairwise", method = "spearman")
        z <- scale(na.omit(items))
        groups <- cutree(hclust(dist(z), "ward.D2"), k = 3)
        starts <- as.matrix(aggregate(z, list(groups), mean)[, -1])
        km <- kmeans(z, starts)
        list(items = hclust(as.dist(1 - abs(rho)), "ward.D2"),
             everyone = hclust(dist(scale(items)), "ward.D2"), starts = starts,
             centers = km$centers,
             counts = table(km$cluster, survey[rownames(z), "Sex"], useNA = "ifany"))
    """

    survey = read_csv(path, row_names=1)
    items = survey[["Wr.Hnd", "NW.Hnd", "Pulse", "Height", "Age"]]
    rho = cor(items, use="pairwise", method="spearman")
    z = scale(items.dropna())
    groups = cutree(hclust(dist(z), "ward.D2"), k=3)
    starts = z.groupby(groups).agg(base.mean)
    km = kmeans(z, starts)

    ours = {
        "items": hclust(as_dist(1 - abs(rho)), "ward.D2"),
        "everyone": hclust(dist(scale(items)), "ward.D2"),
        "starts": starts,
        "centers": km.centers,
        "counts": table(km.cluster, survey.loc[z.index, "Sex"], use_na="ifany"),
    }
    assert_same_results(ours, r(script, path=path))
