"""Two simulated groups. Run from the checkout: python examples/simulated.py"""

import matplotlib.pyplot as plt

from pyhclust import cutree, dist, hclust, matrix, plot, rect_hclust, rnorm, scale, set_seed

set_seed(2)
X = matrix(rnorm(100), 50, 2)
X[:25] += 3

methods = ["complete", "single", "average", "centroid"]
figure, panels = plt.subplots(2, 2, figsize=(12, 7))
for m, ax in zip(methods, panels.flat, strict=True):
    plot(hclust(dist(X), m), main=m, sub="", ax=ax)
figure.savefig("docs/figures/simulated-linkages.png", dpi=80, bbox_inches="tight")

tree = hclust(dist(X))
two = cutree(tree, k=2)
six = cutree(tree, h=3)
print(two, six, sep="\n")

scaled_tree = hclust(dist(scale(X)))
scaled_two = cutree(scaled_tree, k=2)
ax = plot(scaled_tree, main="Scaled")
boxes = rect_hclust(scaled_tree, k=2)
print(scaled_two)
ax.figure.savefig("docs/figures/simulated-scaled.png", dpi=80)
