"""Genes by Pearson's correlation and samples by Spearman's, drawn with heatmap_2."""

import numpy as np

from pyhclust import as_dist, base, colors, cor, cutree, hclust, heatmap_2, read_csv, scale, table

ratios = read_csv("ratios.txt")
logged = base.log2(ratios)
spread = base.mad(logged, margin=1)
y = logged[spread > base.quantile(spread, 0.75)]

gene_tree = hclust(as_dist(1 - cor(y.T, method="pearson")), method="complete")
sample_tree = hclust(as_dist(1 - cor(y, method="spearman")), method="average")

clusters = cutree(gene_tree, h=max(gene_tree.height) / 1.5)
side = np.array(colors.rainbow(clusters.nunique(), start=0.1, end=0.9))[clusters - 1]
shown = heatmap_2(
    y,
    Rowv=gene_tree,
    Colv=sample_tree,
    col=colors.redgreen(75),
    scale="row",
    RowSideColors=side,
    density_info="none",
    trace="none",
    margins=(6, 6),
)
shown.figure.savefig("genes.png")
as_drawn = y.iloc[shown.row_ind[::-1] - 1, shown.col_ind - 1]

# The largest cluster on its own, with its correlations written in the cells.
largest = table(clusters).idxmax()
correlations = cor(y[clusters == largest].T)
notes = base.round(correlations, 1)
closer = heatmap_2(
    correlations,
    symm=True,
    distfun=lambda x: as_dist(1 - x),
    hclustfun=lambda d: hclust(d, "average"),
    col=colors.bluered(20),
    breaks=base.seq(-1, 1, by=0.1),
    cellnote=notes,
    notecol="black",
    notecex=0.7,
    trace="none",
    margins=(6, 6),
)
closer.figure.savefig("largest.png")

profiles = base.signif(scale(y.T).T.groupby(clusters.rename("cluster")).agg(base.mean), 3)
print(profiles.iloc[:, :5])
