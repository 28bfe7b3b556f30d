"""A whole analysis in a new process, with an empty compile cache and a full one, beside Rscript."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.timing import Row, seconds
from tests.cases import table

_R = """
x <- scale(read.csv("x.csv"))
d <- dist(x)
for (method in c("complete", "average", "ward.D2")) tree <- hclust(d, method)
groups <- cutree(tree, 4)
correlations <- cor(x)
set.seed(1)
fit <- kmeans(x, 4, 50)
widths <- cluster::silhouette(groups, d)
png("r.png")
heatmap(x)
invisible(dev.off())
cat(groups, fit$cluster)
"""
_PYTHON = """
from pyhclust import *

x = scale(read_csv("x.csv"))
d = dist(x)
for method in ("complete", "average", "ward.D2"):
    tree = hclust(d, method)
groups = cutree(tree, 4)
correlations = cor(x)
set_seed(1)
fit = kmeans(x, 4, 50)
widths = silhouette(groups, d)
heatmap(x).figure.savefig("python.png")
print(*groups, *fit.cluster, end="")
"""


def beside_rscript() -> Iterator[Row]:
    for n in (150, 2_500, 5_000):
        with TemporaryDirectory() as folder:
            yield from _rows(n, Path(folder))


def _rows(n: int, folder: Path) -> Iterator[Row]:
    frame = pd.DataFrame(table("clustered", n, 20).round(2)).add_prefix("v")
    frame.to_csv(folder / "x.csv", index=False)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    outputs = set()

    def run(*command: str) -> None:
        outputs.add(subprocess.check_output(command, cwd=folder, env=variables))

    ours, theirs = partial(run, sys.executable, "-c", _PYTHON), partial(run, "Rscript", "-e", _R)
    cold, warm = seconds(ours), min(seconds(ours) for _ in range(3))
    peers = {"Rscript": min(seconds(theirs) for _ in range(2))}
    assert len(outputs) == 1, "the clusters are not R's"
    yield Row("First analysis", f"{n:,} x 20, empty cache", cold, None, peers)
    yield Row("First analysis", f"{n:,} x 20, second run", warm, None, peers)
