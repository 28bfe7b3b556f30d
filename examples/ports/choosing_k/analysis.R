# US states: which linkage, and how many clusters?

library(cluster)
library(dendextend)

states <- scale(read.csv("states.csv", row.names = 1))
d <- dist(states)

linkages <- c(average = "average", single = "single", complete = "complete", ward = "ward")
coefficients <- sapply(linkages, function(m) agnes(states, method = m)$ac)
divisive <- diana(states)$dc
tree <- as.hclust(agnes(states, method = names(which.max(coefficients))))
print(round(coefficients, 3))

within <- function(rows) sum(scale(rows, scale = FALSE)^2)
wss <- sapply(1:8, function(k) sum(sapply(split(as.data.frame(states), cutree(tree, k)), within)))
widths <- sapply(2:8, function(k) mean(silhouette(cutree(tree, k), d)[, "sil_width"]))

set.seed(123)
by.ward <- function(x, k) list(cluster = cutree(hclust(dist(x), "ward.D2"), k))
gap <- clusGap(states, FUN = by.ward, K.max = 8, B = 25)
k <- maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"], method = "Tibs2001SEmax")
plot(gap, main = "Gap statistic")

groups <- cutree(tree, k)
sil <- silhouette(groups, d)
plot(sil, main = "Ward")
print(table(groups))

ward <- as.dendrogram(tree)
complete <- as.dendrogram(hclust(d, "complete"))
tangle <- entanglement(ward, complete)
gamma <- cor_bakers_gamma(ward, complete)
tanglegram(ward, complete, main_left = "Ward", main_right = "Complete", margin_inner = 7,
           main = paste("Entanglement", round(tangle, 2)))
