"""Dutch dune meadows: groups of sites by their plants, and what sets the groups apart."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from pyhclust import (
    base,
    cmdscale,
    cophenetic,
    cor,
    cutree,
    decostand,
    dist,
    hclust,
    plot,
    read_csv,
    rect_hclust,
    reorder,
    silhouette,
    table,
    vegdist,
    wisconsin,
)

species = read_csv("species.csv", row_names=1)
env = read_csv("environment.csv", row_names=1)

common = species.loc[:, base.colSums(species > 0) >= 3]
richness = base.rowSums(species > 0)
_shares = decostand(species, "total")
shannon = base.rowSums(-_shares * base.log(_shares), na_rm=True)

bray = vegdist(wisconsin(np.sqrt(common)), method="bray")
methods = ["single", "complete", "average"]
trees = {m: hclust(bray, m) for m in methods}
fits = pd.Series({m: cor(bray, cophenetic(tree)) for m, tree in trees.items()})
best = trees[fits.idxmax()]

widths = [base.mean(silhouette(cutree(best, k), bray)["sil_width"]) for k in range(2, 9)]
k = np.argmax(widths) + 2
groups = cutree(best, k)
by_moisture = reorder(best, env["Moisture"], agglo_fun="mean")
site_order = by_moisture.labels[by_moisture.leaves]
ax = plot(best, hang=-1, main="Bray-Curtis")
rect_hclust(best, k)
ax.figure.savefig("tree.png")

ward = hclust(dist(decostand(common, "hellinger")), "ward.D2")
agreement = table(groups, ward=cutree(ward, k))
management = table(groups, env["Management"])
mean_shannon = shannon.groupby(groups).agg(base.mean)
print(base.round(fits, 3))
print(management)

pcoa = cmdscale(bray, k=2)
figure, ax = plt.subplots(subplot_kw={"xlabel": "PCoA 1", "ylabel": "PCoA 2", "aspect": 1})
ax.scatter(*pcoa.to_numpy().T, alpha=0)
for site, point in pcoa.iterrows():
    ax.text(*point, site, color=f"C{groups[site]}", ha="center", va="center")
figure.savefig("ordination.png")
