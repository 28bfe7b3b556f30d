# The original analysis. The variable `path` names a CSV file.
arrests <- read.csv(path, row.names = 1)
tree <- hclust(dist(scale(arrests)), "average")
list(tree = tree, groups = cutree(tree, k = 4))
