"""Fragments of glass, clustered on the components that hold 85% of the variance."""

import numpy as np

from pyhclust import base, cutree, dist, hclust, kmeans, plot, prcomp, read_csv, rect_hclust, table

glass = read_csv("glass.csv")
chemistry = glass.select_dtypes("number")

pca = prcomp(chemistry, scale=True)
explained = base.cumsum(pca.sdev**2) / base.sum(pca.sdev**2)
kept = np.argmax(explained >= 0.85) + 1
scores = pca.x.iloc[:, :kept]

tree = hclust(dist(scores), method="ward.D2")
groups = cutree(tree, k=5)
ax = plot(tree, labels=False, hang=-1, main="Glass")
rect_hclust(tree, k=5, border=range(2, 7))
ax.figure.savefig("tree.png")

# Let k-means settle the borders, starting from the tree's clusters.
starts = scores.groupby(groups).agg(base.mean)
final = kmeans(scores, centers=starts).cluster
scores.plot.scatter("PC1", "PC2", c=[f"C{each}" for each in final]).figure.savefig("scores.png")

by_type = table(glass["type"], final)
shares = base.round(100 * base.sweep(by_type, 2, base.colSums(by_type), "/"), 1)
medians = chemistry.groupby(final).agg(base.median).rename_axis("cluster")
print(shares)
print(medians)
