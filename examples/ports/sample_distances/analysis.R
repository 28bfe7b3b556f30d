# Childhood tumours: distances between the samples, and a heat map of the most variable genes.

library(pheatmap)
library(RColorBrewer)

ratios <- as.matrix(read.csv("expression.csv", row.names = 1))
samples <- read.csv("samples.csv", row.names = 1)

logged <- log2(ratios)
normalised <- sweep(logged, 2, apply(logged, 2, median))

sample.dists <- dist(t(normalised))
blues <- colorRampPalette(rev(brewer.pal(9, "Blues")))(255)
overview <- pheatmap(as.matrix(sample.dists), col = blues, annotation_col = samples,
                     clustering_distance_rows = sample.dists,
                     clustering_distance_cols = sample.dists, fontsize = 7)

variances <- apply(normalised, 1, var)
top <- head(order(variances, decreasing = TRUE), 40)
centred <- normalised[top, ] - rowMeans(normalised[top, ])
limit <- quantile(abs(centred), 0.99)
breaks <- seq(-limit, limit, length.out = 101)
genes <- pheatmap(centred, breaks = breaks, annotation_col = samples, show_colnames = FALSE,
                  clustering_distance_rows = "correlation", clustering_method = "ward.D2",
                  cutree_rows = 4, cutree_cols = 4, main = "The 40 most variable genes")

gene.order <- rownames(centred)[genes$tree_row$order]
groups <- cutree(genes$tree_col, k = 4)
by.tumour <- table(groups, samples$tumour)
print(by.tumour)
