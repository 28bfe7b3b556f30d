# Modules of co-expressed genes in lung tumours, from correlations to colour bars.

library(dendextend)
library(dynamicTreeCut)

lung <- readRDS("lung.rds")
complete.enough <- rowMeans(is.na(lung)) < 0.05
expr <- t(lung[complete.enough, ])

similarity <- cor(expr, use = "pairwise.complete.obs")
adjacency <- ((1 + similarity) / 2)^6
connectivity <- colSums(adjacency) - 1
dissimilarity <- 1 - adjacency
tree <- hclust(as.dist(dissimilarity), method = "average")

modules <- cutreeDynamic(tree, distM = dissimilarity, deepSplit = 2, minClusterSize = 15,
                         pamRespectsDendro = FALSE)
branches <- cutreeDynamic(tree, method = "tree", cutHeight = 0.9, minClusterSize = 15)
sizes <- table(modules)
print(sizes)

palette <- c("grey", rainbow(max(modules, branches)))
bars <- cbind(hybrid = palette[modules + 1], tree = palette[branches + 1])
par(mar = c(6, 4, 2, 1))
plot(as.dendrogram(tree), leaflab = "none", main = "Gene modules")
colored_bars(bars, as.dendrogram(tree), y_shift = -0.03, y_scale = 0.1)

# Each module's best connected gene, and a tree of the modules' mean profiles.
ids <- setdiff(sort(unique(modules)), 0)
hubs <- sapply(ids, function(m) names(which.max(connectivity[modules == m])))
profiles <- sapply(ids, function(m) rowMeans(scale(expr[, modules == m]), na.rm = TRUE))
module.tree <- hclust(as.dist(1 - cor(profiles)), method = "average")
merged <- cutree(module.tree, h = 0.5)
plot(module.tree, labels = hubs, main = "Modules, by their hub genes")
abline(h = 0.5, col = "red")
