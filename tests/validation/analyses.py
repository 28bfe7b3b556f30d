"""Analyses as people write them in R, each with a faithful port. They run in `fixtures/data`."""

ARRESTS = (
    """\
arrests <- read.csv("usarrests.csv", row.names = 1)
summary(arrests)
spread <- apply(arrests, 2, sd)
scaled <- scale(arrests)
d <- dist(scaled)
hc.ward <- hclust(d, method = "ward.D2")
plot(hc.ward, cex = 0.6)
rect.hclust(hc.ward, k = 4)
groups <- cutree(hc.ward, k = 4)
sizes <- table(groups)
fit <- cor(d, cophenetic(hc.ward))
arrests$group <- groups
means <- aggregate(arrests[, 1:4], list(group = arrests$group), mean)
""",
    """\
import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import fcluster
from scipy.stats import zscore
from pyhclust import *

arrests = read_csv("usarrests.csv", row_names=1)
print(arrests.describe())
spread = base.sd(arrests, margin=2)
scaled = scale(arrests)
d = dist(scaled)
hc_ward = hclust(d, method="ward.D2")
plot(hc_ward, cex=0.6)
rect_hclust(hc_ward, k=4)
plt.show()
groups = cutree(hc_ward, k=4)
sizes = table(groups)
fit = cor(d, cophenetic(hc_ward))
arrests["group"] = groups
means = arrests.groupby("group").agg(base.mean)
""",
)

AIR = (
    """\
air <- read.csv("airquality.csv")
air <- na.omit(air)
summer <- air[air$Month %in% 6:8, ]
set.seed(42)
picked <- sample(nrow(summer), 40)
days <- summer[picked, c("Ozone", "Solar.R", "Wind", "Temp")]
d <- dist(scale(days), "manhattan")
tree <- hclust(d, "average")
widths <- numeric()
for (k in 2:5) {
  widths[k - 1] <- mean(cluster::silhouette(cutree(tree, k), d)[, "sil_width"])
}
best.k <- which.max(widths) + 1
air$hot <- air$Temp > 85
""",
    """\
import numpy as np
import pandas as pd
from pyhclust import *

air = pd.read_csv("airquality.csv")
air = air.dropna()
summer = air[air["Month"].between(6, 8)]
set_seed(42)
picked = sample(len(summer), 40) - 1
days = summer.iloc[picked][["Ozone", "Solar.R", "Wind", "Temp"]]
d = dist(scale(days), "manhattan")
tree = hclust(d, "average")
widths = []
for k in range(2, 6):
    widths.append(base.mean(silhouette(cutree(tree, k), d)["sil_width"]))
best_k = np.argmax(widths) + 2
air["hot"] = air["Temp"] > 85
""",
)

GENES = (
    """\
load("nci60.rda")
logged <- log2(as.matrix(expression)[, 1:400] + 10)
variance <- apply(logged, 2, var)
keep <- order(variance, decreasing = TRUE)[1:50]
top <- logged[, keep]
pearson <- function(x) as.dist(1 - cor(t(x)))
similarity <- cor(t(top))
tree <- hclust(pearson(top), "average")
shown <- heatmap(top, as.dendrogram(tree), distfun = pearson)
counts <- table(types, cutree(tree, k = 5))
""",
    """\
import numpy as np
from pyhclust import *


def pearson(x):
    return as_dist(1 - cor(x.T))


def main():
    saved = read_rdata("nci60.rda")
    expression, types = saved["expression"], saved["types"]
    logged = base.log2(expression.iloc[:, :400] + 10)
    variance = base.var(logged, margin=2)
    keep = np.argsort(-variance.to_numpy(), kind="stable")[:50]
    top = logged.iloc[:, keep]
    similarity = cor(top.T)
    tree = hclust(pearson(top), "average")
    shown = heatmap(top, tree, distfun=pearson)
    counts = table(types, cutree(tree, k=5))


if __name__ == "__main__":
    main()
""",
)

FLOWERS = (
    """\
suppressPackageStartupMessages(library(dplyr))
flowers <- read.csv("iris.csv", stringsAsFactors = TRUE)
large <- flowers %>%
  filter(Sepal.Length > 5) %>%
  arrange(Petal.Length) %>%
  mutate(petal.ratio = Petal.Length / Petal.Width)
x <- large %>% select(-Species) %>% scale()
set.seed(1)
km <- kmeans(x, centers = 3, nstart = 10)
agreement <- table(large$Species, km$cluster)
result <- list(n.rows = nrow(x), species = levels(large$Species), sizes = km$size)
""",
    """\
from pyhclust import *

flowers = read_csv("iris.csv")
large = flowers[flowers["Sepal.Length"] > 5].sort_values("Petal.Length", kind="stable")
large["petal_ratio"] = large["Petal.Length"] / large["Petal.Width"]
x = scale(large.drop(columns="Species"))
set_seed(1)
km = kmeans(x, centers=3, nstart=10)
agreement = table(large["Species"], km.cluster)
result = {"n_rows": len(x), "species": sorted(set(large["Species"])), "sizes": km.size}
""",
)
