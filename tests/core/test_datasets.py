"""The whole chain against live R, on every numeric table of R's `datasets` package."""

import numpy as np
import pytest

from pyhclust import scale
from pyhclust.validation import assert_matches_r
from tests.cases import LINKAGES, METRICS
from tests.core.against_r import check_cutree, check_dist, naming, trees_of_points
from tests.exact import assert_same_bits

NUMERIC_TABLES = """
    numbers <- function(x) {
        if (is.data.frame(x)) x <- as.matrix(as.data.frame(x)[vapply(x, is.numeric, NA)])
        if (is.numeric(x) && length(dim(x)) <= 2) matrix(as.double(x), NROW(x))
    }
    Filter(length, lapply(as.list(as.environment("package:datasets"), sorted = TRUE), numbers))
"""

# R's time grows with the square of the rows, so later rows are tried with one metric only.
MOST_ROWS = 300
MOST_ROWS_WITH_ONE_METRIC = 2000  # Only four time series are longer.


@pytest.fixture(scope="module")
def tables(r):
    found = r(NUMERIC_TABLES)
    assert {"USArrests", "iris", "airquality", "volcano", "precip"} <= found.keys()
    return found


def test_scale(r, tables):
    for name, x in tables.items():
        with naming(name):
            assert_same_bits(scale(x), r("scale(x)", x=x))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("scaled", [False, True], ids=["raw", "scaled"])
def test_distances_trees_and_clusters(r, tables, scaled, metric):
    for name, whole in tables.items():
        x = scale(whole[:MOST_ROWS]) if scaled else whole[:MOST_ROWS]
        with naming(name):
            check_dist(r, x, metric, p=3.0)
            for tree in trees_of_points(r, x, metric, p=3.0).values():
                check_cutree(r, tree, k=[2, 3, 5])
                check_cutree(r, tree, h=np.quantile(tree.height, [0.5, 0.9], method="lower"))


@pytest.mark.parametrize("name", ["USArrests", "iris", "airquality"])
def test_as_users_check_it(tables, name):
    for method in LINKAGES:
        assert_matches_r(tables[name], method, scale=True, k=4)


def test_long_tables(r, tables):
    for name, x in tables.items():
        if len(x) > MOST_ROWS:
            with naming(name):
                assert len(trees_of_points(r, x[:MOST_ROWS_WITH_ONE_METRIC])) == 8
