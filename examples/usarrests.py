"""Four groups of US states. Run from the checkout: python examples/usarrests.py"""

from pyhclust import cutree, dist, hclust, plot, read_csv, scale, table

usarrests = read_csv("fixtures/data/usarrests.csv", row_names=1)
tree = hclust(dist(scale(usarrests)), "average")
print(table(cutree(tree, k=4)))

plot(tree, k=4, main="USArrests").figure.savefig("docs/figures/usarrests.png")
