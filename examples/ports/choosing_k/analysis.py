"""US states: which linkage, and how many clusters?"""

import pandas as pd

from pyhclust import (
    agnes,
    base,
    clusGap,
    cor_bakers_gamma,
    cutree,
    diana,
    dist,
    entanglement,
    hclust,
    maxSE,
    plot,
    read_csv,
    scale,
    set_seed,
    silhouette,
    table,
    tanglegram,
)

states = scale(read_csv("states.csv", row_names=1))
d = dist(states)

linkages = ["average", "single", "complete", "ward"]
coefficients = pd.Series({m: agnes(states, method=m).ac for m in linkages})
divisive = diana(states).dc
tree = agnes(states, method=coefficients.idxmax())
print(base.round(coefficients, 3))


def within(rows):
    return base.sum(scale(rows, scale=False) ** 2)


wss = [base.sum([within(rows) for _, rows in states.groupby(cutree(tree, k))]) for k in range(1, 9)]
widths = [base.mean(silhouette(cutree(tree, k), d)["sil_width"]) for k in range(2, 9)]


def by_ward(x, k):
    return cutree(hclust(dist(x), "ward.D2"), k)


set_seed(123)
gap = clusGap(states, by_ward, K_max=8, B=25)
k = maxSE(gap.Tab["gap"], gap.Tab["SE.sim"], method="Tibs2001SEmax")
plot(gap, main="Gap statistic").figure.savefig("gap.png")

groups = cutree(tree, k)
sil = silhouette(groups, d)
plot(sil, main="Ward").figure.savefig("silhouette.png")
print(table(groups))

ward = tree
complete = hclust(d, "complete")
tangle = entanglement(ward, complete)
gamma = cor_bakers_gamma(ward, complete)
tanglegram(
    ward,
    complete,
    main_left="Ward",
    main_right="Complete",
    margin_inner=7,
    main=f"Entanglement {base.round(tangle, 2)}",
).savefig("tanglegram.png")
