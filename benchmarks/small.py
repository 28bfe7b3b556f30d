"""Small tables, where the cost of a call or of a process is what counts."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.timing import Row, in_r, race, seconds
from benchmarks.trees import peers_for, tree_of
from pyhclust import read_csv
from tests.exact import assert_same_bits, assert_same_tree

_TABLE = "fixtures/data/usarrests.csv"
_READ = f"import pandas as pd; df = pd.read_csv({_TABLE!r}, index_col=0)"
_OURS = f"""{_READ}
from pyhclust import cutree, dist, hclust, scale
print(cutree(hclust(dist(scale(df))), k=4).to_csv())"""
_SCIPY = f"""{_READ}
from scipy.cluster.hierarchy import fcluster, linkage
tree = linkage((df - df.mean()) / df.std(), "complete")
print(pd.Series(fcluster(tree, 4, "maxclust"), df.index).to_csv())"""
_COMMANDS = {
    "script": ["-c", _OURS],
    "pyhclust cluster": ["-m", "pyhclust", "cluster", _TABLE, "--scale", "-k", "4"],
}


def warm_loop() -> Iterator[Row]:
    frame = read_csv("fixtures/data/iris.csv").iloc[:, :4]
    array = frame.to_numpy().copy()
    for method in ("single", "complete", "average", "ward.D2", "centroid"):
        r_seconds, expected = in_r("hclust(dist(x), m)", x=array, m=method)
        for kind, x in (("NumPy", array), ("pandas", frame)):
            peers = {"SciPy": peers_for(x, method)["SciPy"]}
            check = partial(assert_same_tree, expected=expected)
            row = race(
                "Warm loop", f"150 x 4 {kind}, {method}", partial(tree_of, x, method), peers, check
            )
            row.others["R"] = r_seconds
            yield row


def clusters_from(command: list[Any], **variables: str) -> list[int]:
    """Run a program that prints CSV, and return its last column."""
    output = subprocess.check_output(
        command, env=os.environ | variables, stderr=subprocess.DEVNULL, text=True
    )
    return [int(line.rpartition(",")[2]) for line in output.split("\n")[1:] if line]


def process() -> Iterator[Row]:
    _, expected = in_r("cutree(hclust(dist(scale(USArrests))), 4)")

    check = partial(assert_same_bits, expected=expected)
    peers = {"pandas and SciPy": partial(clusters_from, [sys.executable, "-c", _SCIPY])}
    for name, arguments in _COMMANDS.items():
        run = partial(clusters_from, [sys.executable, *arguments])
        row = race("Whole process", name, run, peers, check)
        row.peak_bytes = None
        yield row
        with tempfile.TemporaryDirectory() as empty:
            first = seconds(partial(run, NUMBA_CACHE_DIR=empty))
        yield Row("Whole process", f"{name}, very first run", first, None, row.peers)
