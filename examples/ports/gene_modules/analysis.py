"""Modules of co-expressed genes in lung tumours, from correlations to colour bars."""

import numpy as np
import pandas as pd

from pyhclust import (
    as_dist,
    base,
    colors,
    cor,
    cutree,
    cutreeDynamic,
    hclust,
    plot,
    read_rds,
    scale,
    table,
)

lung = read_rds("lung.rds")
complete_enough = base.rowMeans(lung.isna()) < 0.05
expr = lung[complete_enough].T

similarity = cor(expr, use="pairwise.complete.obs")
adjacency = base.power((1 + similarity) / 2, 6)
connectivity = base.colSums(adjacency) - 1
dissimilarity = 1 - adjacency
tree = hclust(as_dist(dissimilarity), method="average")

modules = cutreeDynamic(
    tree, distM=dissimilarity, deepSplit=2, minClusterSize=15, pamRespectsDendro=False
)
branches = cutreeDynamic(tree, method="tree", cutHeight=0.9, minClusterSize=15)
sizes = table(modules)
print(sizes)

palette = np.array(["grey", *colors.rainbow(max(*modules, *branches))])
bars = pd.DataFrame({"hybrid": palette[modules], "tree": palette[branches]})
ax = plot(tree, labels=False, hang=-1, main="Gene modules", bars=bars)
ax.figure.savefig("modules.png")

# Each module's best connected gene, and a tree of the modules' mean profiles.
ids = sorted(set(modules) - {0})
hubs = [connectivity[modules == m].idxmax() for m in ids]
profiles = pd.concat(
    [base.rowMeans(scale(expr.loc[:, modules == m]), na_rm=True) for m in ids], axis=1
)
module_tree = hclust(as_dist(1 - cor(profiles)), method="average")
merged = cutree(module_tree, h=0.5)
ax = plot(module_tree, labels=hubs, main="Modules, by their hub genes")
ax.axhline(0.5, color="red")
ax.figure.savefig("hubs.png")
