# Fragments of glass, clustered on the components that hold 85% of the variance.

glass <- read.csv("glass.csv")
chemistry <- glass[, sapply(glass, is.numeric)]

pca <- prcomp(chemistry, scale. = TRUE)
explained <- cumsum(pca$sdev^2) / sum(pca$sdev^2)
kept <- which(explained >= 0.85)[1]
scores <- pca$x[, 1:kept]

tree <- hclust(dist(scores), method = "ward.D2")
groups <- cutree(tree, k = 5)
plot(tree, labels = FALSE, hang = -1, main = "Glass")
rect.hclust(tree, k = 5, border = 2:6)

# Let k-means settle the borders, starting from the tree's clusters.
starts <- apply(scores, 2, function(column) tapply(column, groups, mean))
final <- kmeans(scores, centers = starts)$cluster
plot(scores[, 1:2], col = final + 1, pch = 19)

by.type <- table(glass$type, final)
shares <- round(100 * prop.table(by.type, margin = 2), 1)
medians <- aggregate(chemistry, by = list(cluster = final), FUN = median)
print(shares)
print(medians)
