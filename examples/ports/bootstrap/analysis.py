"""Which groups of social indicators survive resampling the states?"""

from pyhclust import base, plot, pvclust, pvpick, pvrect, read_csv, scale, set_seed

crime = read_csv("crime.csv")
indicators = base.log(crime.drop(columns="So"))

set_seed(2024)
fit = pvclust(
    scale(indicators),
    method_hclust="average",
    method_dist="abscor",
    nboot=200,
    r=base.seq(0.6, 1.4, by=0.2),
    quiet=True,
)
ax = plot(fit)
pvrect(fit, alpha=0.9)
ax.figure.savefig("support.png")

tree = fit.hclust
counts = fit.count
support = base.round(100 * fit.edges[["au", "bp"]])
picked = pvpick(fit, alpha=0.9)
print(support)
print(picked.clusters)
