"""analysis.R, line by line."""

import pyhclust as ph

mite = ph.read_csv("mite.csv", row_names=1)
hel = ph.decostand(mite, "hellinger")
wis = ph.wisconsin(mite)
bray = ph.vegdist(mite)
chord = ph.vegdist(hel, "euclidean")
jaccard = ph.vegdist(mite, "jaccard", binary=True)

upgma = ph.hclust(bray, "average")
fit = ph.cor(bray, ph.cophenetic(upgma))
groups = ph.cutree(upgma, 4)
ward = ph.hclust(chord, "ward.D2")
flexible = ph.agnes(jaccard, method="flexible", par_method=0.625)
coefficient = flexible.ac

medoids = ph.pam(bray, 3)
widths = [ph.pam(bray, k).silinfo.avg_width for k in range(2, 7)]
sil = ph.silhouette(groups, bray)

covariances = ph.cov(hel)
pca = ph.prcomp(hel, rank=4)
pcoa = ph.cmdscale(bray, k=3, eig=True)
