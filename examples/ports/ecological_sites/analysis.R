# Dutch dune meadows: groups of sites by their plants, and what sets the groups apart.

library(cluster)
library(vegan)

species <- read.csv("species.csv", row.names = 1)
env <- read.csv("environment.csv", row.names = 1)

common <- species[, colSums(species > 0) >= 3]
richness <- specnumber(species)
shannon <- diversity(species)

bray <- vegdist(wisconsin(sqrt(common)), method = "bray")
methods <- c("single", "complete", "average")
trees <- lapply(setNames(methods, methods), function(m) hclust(bray, m))
fits <- sapply(trees, function(tree) cor(bray, cophenetic(tree)))
best <- trees[[which.max(fits)]]

widths <- sapply(2:8, function(k) summary(silhouette(cutree(best, k), bray))$avg.width)
k <- which.max(widths) + 1
groups <- cutree(best, k)
by.moisture <- reorder(as.dendrogram(best), env$Moisture, agglo.FUN = mean)
site.order <- labels(by.moisture)
plot(best, hang = -1, main = "Bray-Curtis")
rect.hclust(best, k)

ward <- hclust(dist(decostand(common, "hellinger")), "ward.D2")
agreement <- table(groups, ward = cutree(ward, k))
management <- table(groups, env$Management)
mean.shannon <- tapply(shannon, groups, mean)
print(round(fits, 3))
print(management)

pcoa <- cmdscale(bray, k = 2)
plot(pcoa, type = "n", asp = 1, xlab = "PCoA 1", ylab = "PCoA 2")
text(pcoa, labels = rownames(pcoa), col = groups)
