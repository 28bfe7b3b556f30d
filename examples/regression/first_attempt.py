from scipy.stats import zscore

from pyhclust import cutree, dist, hclust, plot, read_csv

arrests = read_csv("../../fixtures/data/usarrests.csv", row_names=1)
scaled = zscore(arrests)
d = dist(scaled)
hc_average = hclust(d, "average")
plot(hc_average)
groups = cutree(hc_average, k=4)
