"""Gene expression in 64 cancer cell lines. Run from the checkout: python examples/nci60.py"""

import matplotlib.pyplot as plt

from pyhclust import cutree, dist, hclust, heatmap, kmeans, plot, read_rdata, scale, set_seed, table

nci60 = read_rdata("fixtures/data/nci60.rda")
types = nci60["types"]
scaled = scale(nci60["expression"])
d = dist(scaled)

methods = ["complete", "average", "single"]
figure, panels = plt.subplots(3, figsize=(10, 10))
for m, ax in zip(methods, panels.flat, strict=True):
    plot(hclust(d, m), types, main=m, sub="", ax=ax)
figure.savefig("docs/figures/nci60-linkages.png", dpi=80, bbox_inches="tight")

tree = hclust(d)
clusters = cutree(tree, k=4)
by_type = table(types, clusters)
print(by_type)
ax = plot(tree, types, k=4, classes=types)
ax.figure.savefig("docs/figures/nci60-cut.png", dpi=80)

set_seed(1)
km = kmeans(scaled, 4, nstart=50)
agreement = table(km.cluster, clusters)
print(agreement)

genes = scaled.iloc[:, :40]
shown = heatmap(genes, tree, labRow=types, scale="none")
shown.figure.savefig("docs/figures/nci60-heatmap.png", dpi=70)
