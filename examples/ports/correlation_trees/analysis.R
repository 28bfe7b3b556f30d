# Genes by Pearson's correlation and samples by Spearman's, drawn with heatmap.2.

library(gplots)

ratios <- as.matrix(read.delim("ratios.txt"))
logged <- log2(ratios)
spread <- apply(logged, 1, mad)
y <- logged[spread > quantile(spread, 0.75), ]

gene.tree <- hclust(as.dist(1 - cor(t(y), method = "pearson")), method = "complete")
sample.tree <- hclust(as.dist(1 - cor(y, method = "spearman")), method = "average")

clusters <- cutree(gene.tree, h = max(gene.tree$height) / 1.5)
side <- rainbow(length(unique(clusters)), start = 0.1, end = 0.9)[clusters]
shown <- heatmap.2(y, Rowv = as.dendrogram(gene.tree), Colv = as.dendrogram(sample.tree),
                   col = redgreen(75), scale = "row", RowSideColors = side,
                   density.info = "none", trace = "none", margins = c(6, 6))
as.drawn <- y[rev(shown$rowInd), shown$colInd]

# The largest cluster on its own, with its correlations written in the cells.
largest <- which.max(table(clusters))
correlations <- cor(t(y[clusters == largest, ]))
notes <- round(correlations, 1)
closer <- heatmap.2(correlations, symm = TRUE, distfun = function(x) as.dist(1 - x),
                    hclustfun = function(d) hclust(d, "average"), col = bluered(20),
                    breaks = seq(-1, 1, by = 0.1), cellnote = notes, notecol = "black",
                    notecex = 0.7, trace = "none", margins = c(6, 6))

profiles <- signif(aggregate(t(scale(t(y))), list(cluster = clusters), mean), 3)
print(profiles[, 1:6])
