"""The core against R's recorded answers. These tests need no R."""

from functools import cache
from pathlib import Path

import numpy as np
import pyreadr
import pytest

from pyhclust import cutree, dist, hclust, scale
from pyhclust.validation._conformance.c_library import differing_functions
from pyhclust.validation._conformance.scoring import load_suite
from tests.cases import LINKAGES
from tests.exact import assert_same_bits

FOLDER = Path(__file__).parents[2] / "fixtures" / "core"
TABLES = sorted(path.stem for path in (FOLDER / "inputs").glob("*.rds"))
KEPT_DISTANCES = 500

pytestmark = pytest.mark.filterwarnings("ignore:.*(infinite|non-finite)")


@cache
def read(name):
    return pyreadr.read_r(FOLDER / f"{name}.rds")[None]


@cache
def answers(file):
    groups = read(file).groupby("name", observed=True)["value"]
    return {name: values.to_numpy() for name, values in groups}


@cache
def has_another_pow():
    """Minkowski's last bits come from the C library, so only the GNU one gives those recorded."""
    return "pow" in differing_functions(load_suite().c_library)


def assert_as_recorded(table, recorded, r_version):
    x = read(f"inputs/{table}").to_numpy()
    cases = [name.removesuffix("/dist") for name in recorded if name.endswith("/dist")]
    cases = [case for case in cases if case.startswith(f"{table}/")]
    if has_another_pow():
        cases = [case for case in cases if "/minkowski/" not in case]
    assert cases
    for case in cases:
        _, form, metric, p = case.split("/")
        d = dist(scale(x) if form == "scaled" else x, metric, p=float(p), r_version=r_version)
        assert_same_bits(np.asarray(d)[:KEPT_DISTANCES], recorded[f"{case}/dist"])
        for method in LINKAGES:
            assert_tree_as_recorded(d, method, recorded, f"{case}/{method}")


def assert_tree_as_recorded(d, method, recorded, case):
    if np.isnan(recorded[f"{case}/height"]).all():
        with pytest.raises(ValueError, match="distance"):
            hclust(d, method)
        return
    tree = hclust(d, method)
    assert_same_bits(tree.merge.ravel("F"), recorded[f"{case}/merge"])
    assert_same_bits(tree.height, recorded[f"{case}/height"])
    assert_same_bits(tree.order, recorded[f"{case}/order"])
    assert_same_bits(cutree(tree, k=4), recorded[f"{case}/clusters"])


@pytest.mark.parametrize("table", TABLES)
def test_scale(table):
    scaled = scale(read(f"inputs/{table}").to_numpy())
    assert_same_bits(scaled.ravel("F"), answers("reference")[f"{table}/scale"])


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("file", ["reference", "r-3.4", "r-4.6"])
def test_each_version_of_r(file, table):
    recorded = answers("reference") | answers(file)
    assert_as_recorded(table, recorded, r_version=read(file)["r_version"][0])


@pytest.mark.parametrize("table", ["integers", "elevens"])
@pytest.mark.parametrize(("r_version", "file"), [(None, "r-4.6"), ("3.5", "reference")])
def test_which_version_applies(r_version, file, table):
    assert_as_recorded(table, answers("reference") | answers(file), r_version)


@pytest.mark.parametrize(("file", "metric"), [("r-3.4", "canberra"), ("r-4.6", "minkowski")])
def test_the_recorded_versions_differ_in_one_metric(file, metric):
    assert {name.split("/")[2] for name in answers(file)} == {metric}
