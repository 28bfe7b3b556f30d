"""Kinds of students, from a survey with numbers, categories, ranks, yes or no, and gaps."""

import numpy as np
import pandas as pd

from pyhclust import base, cutree, daisy, hclust, pam, plot, read_csv, silhouette, table

answers = read_csv("answers.csv")
measurements = read_csv("measurements.csv")
students = answers.merge(measurements, on="id", sort=True)

students["Exer"] = pd.Categorical(students["Exer"], ["None", "Some", "Freq"], ordered=True)
students["Smoke"] = pd.Categorical(
    students["Smoke"], ["Never", "Occas", "Regul", "Heavy"], ordered=True
)
students["Pulse"] = students["Pulse"].astype(float).fillna(base.mean(students["Pulse"], na_rm=True))

gower = daisy(students.drop(columns="id"), metric="gower", type={"logratio": "Age"})
quartiles = base.quantile(gower)

widths = [pam(gower, k, diss=True).silinfo.avg_width for k in range(2, 7)]
fit = pam(gower, np.argmax(widths) + 2, diss=True)
typical = students.iloc[fit.id_med - 1]
print(typical)
plot(silhouette(fit), border=None, main="Partitioning around medoids").figure.savefig(
    "silhouette.png"
)

tree = hclust(gower, method="complete")
groups = cutree(tree, k=len(fit.id_med))
plot(tree, labels=False, main="Gower's distance").figure.savefig("tree.png")

agreement = table(pam=fit.clustering, tree=groups)
means = (
    students[["Age", "Height", "Pulse", "Left.Handed"]]
    .groupby(fit.clustering)
    .agg(base.mean, na_rm=True)
    .rename_axis("cluster")
)
print(agreement)
print(base.round(means, 2))
