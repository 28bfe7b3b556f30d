"""Every numeric table of R's `datasets` package, whole, raw and scaled, with eight linkages."""

from functools import partial
from pathlib import Path

import numpy as np
import pyreadr

from pyhclust import dist, hclust, scale
from tests.cases import LINKAGES
from tests.recorded.case import Case

_FILE = Path(__file__).parents[2] / "fixtures" / "data" / "datasets.rds"


def _tables():
    for name, cells in pyreadr.read_r(_FILE)[None].groupby("table", observed=True):
        yield name, cells["value"].to_numpy().reshape(int(cells["column"].max()), -1).T


def _tree(method, is_scaled, x):
    return hclust(dist(scale(x) if is_scaled else x), method)


def cases():
    for name, whole in _tables():
        x = whole[~np.isnan(whole).all(axis=1)]  # With an empty row, R has no tree.
        for form, points in ("raw", "x"), ("scaled", "scale(x)"):
            for method in LINKAGES:
                code = f"hclust(dist({points}), '{method}')"
                python = partial(_tree, method, form == "scaled")
                yield Case(f"{form}/{name}/{method}", code, python, {"x": x})
