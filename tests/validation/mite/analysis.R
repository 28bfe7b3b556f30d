# Oribatid mites in 70 soil cores (Borcard and Legendre, 1994), as vegan ships them.
library(vegan)
library(cluster)

mite <- read.csv("mite.csv", row.names = 1)
hel <- decostand(mite, "hellinger")
wis <- wisconsin(mite)
bray <- vegdist(mite)
chord <- vegdist(hel, "euclidean")
jaccard <- vegdist(mite, "jaccard", binary = TRUE)

upgma <- hclust(bray, "average")
fit <- cor(bray, cophenetic(upgma))
groups <- cutree(upgma, 4)
ward <- hclust(chord, "ward.D2")
flexible <- agnes(jaccard, method = "flexible", par.method = 0.625)
coefficient <- flexible$ac

medoids <- pam(bray, 3)
widths <- sapply(2:6, function(k) pam(bray, k)$silinfo$avg.width)
sil <- silhouette(groups, bray)

covariances <- cov(hel)
pca <- prcomp(hel, rank. = 4)
pcoa <- cmdscale(bray, k = 3, eig = TRUE)
