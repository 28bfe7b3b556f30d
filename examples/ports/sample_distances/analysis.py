"""Childhood tumours: distances between the samples, and a heat map of the most variable genes."""

import numpy as np

from pyhclust import as_matrix, base, colors, cutree, dist, pheatmap, read_csv, table

ratios = read_csv("expression.csv", row_names=1)
samples = read_csv("samples.csv", row_names=1)

logged = base.log2(ratios)
normalised = base.sweep(logged, 2, base.median(logged, margin=2))

sample_dists = dist(normalised.T)
blues = colors.colorRampPalette(colors.brewer_pal(9, "Blues")[::-1])(255)
overview = pheatmap(
    as_matrix(sample_dists),
    color=blues,
    annotation_col=samples,
    clustering_distance_rows=sample_dists,
    clustering_distance_cols=sample_dists,
    fontsize=7,
)
overview.figure.savefig("distances.png")

variances = base.var(normalised, margin=1)
top = np.argsort(-variances.to_numpy(), kind="stable")[:40]
centred = base.sweep(normalised.iloc[top], 1, base.rowMeans(normalised.iloc[top]))
limit = base.quantile(abs(centred), 0.99)
breaks = base.seq(-limit, limit, length_out=101)
genes = pheatmap(
    centred,
    breaks=breaks,
    annotation_col=samples,
    show_colnames=False,
    clustering_distance_rows="correlation",
    clustering_method="ward.D2",
    cutree_rows=4,
    cutree_cols=4,
    main="The 40 most variable genes",
)
genes.figure.savefig("genes.png")

gene_order = centred.index[genes.tree_row.leaves]
groups = cutree(genes.tree_col, k=4)
by_tumour = table(groups, samples["tumour"])
print(by_tumour)
