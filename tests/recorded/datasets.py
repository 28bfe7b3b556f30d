"""Every numeric table of R's `datasets` package, whole, raw and scaled, with eight linkages."""

from pathlib import Path

import numpy as np
import pyreadr

from tests.recorded.trees import trees_of_points, trees_of_scaled_points

_FILE = Path(__file__).parents[2] / "fixtures" / "data" / "datasets.rds"


def _tables():
    for name, cells in pyreadr.read_r(_FILE)[None].groupby("table", observed=True, sort=False):
        yield name, cells["value"].to_numpy().reshape(int(cells["column"].max()), -1).T


def cases():
    for name, whole in _tables():
        x = whole[~np.isnan(whole).all(axis=1)]  # With an empty row, R has no tree.
        yield from trees_of_points(f"raw/{name}", x)
        yield from trees_of_scaled_points(f"scaled/{name}", x)
