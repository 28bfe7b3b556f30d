"""A new metric or linkage is one record: these two are defined here alone."""

import numpy as np
import pytest

from pyhclust import Dist, dist, hclust
from pyhclust._arithmetic.target import target_r
from pyhclust._distance.metrics.metric import Metric
from pyhclust._distance.source import Source
from pyhclust._linkage.methods import LINKAGES, Linkage
from pyhclust._linkage.rounds import schedule
from pyhclust._runtime.jit import inline
from tests.cases import table
from tests.exact import assert_same_bits, assert_same_tree


@inline
def add_weighted(totals, x, y, column, given):
    weight = given.parameters[column]
    return totals[0] + weight * abs(x - y), totals[1] + (x + y)


@inline
def ratio(totals, used, given):
    return totals[0] / totals[1]


WEIGHTED_RATIO = Metric("weighted_ratio", add_weighted, ratio, start=(0.0, 0.0))


@inline
def halfway(x, y, c, merge, choices):
    return (x + y) / 2


def weighted_ratios(x, weights):
    return Dist(Source.of_points(x, WEIGHTED_RATIO, target_r(), weights), len(x))


def test_a_metric_with_two_totals_and_a_weight_for_each_column(r):
    x, weights = 1 + table("small_integers", 1100, 3) ** 2, np.array([0.1, 0.7, 2])
    code = """gaps <- sizes <- 0
    for (j in 1:3) {
        gaps <- gaps + weights[j] * abs(outer(x[, j], x[, j], "-"))
        sizes <- sizes + outer(x[, j], x[, j], "+")
    }
    d <- as.dist(gaps / sizes)
    list(d = c(d), tree = hclust(d, "average"))"""
    expected = r(code, x=x, weights=weights)
    assert_same_tree(hclust(weighted_ratios(x, weights), "average"), expected["tree"])
    assert_same_bits(weighted_ratios(x, weights), expected["d"])


def test_a_metric_that_promises_nothing_is_checked():
    with pytest.raises(ValueError, match="rows 1 and 2 is missing"):
        hclust(weighted_ratios(np.array([[0.0], [0.0], [1.0]]), [1]))


@pytest.mark.parametrize("n", [50, 1100])
def test_a_linkage_that_promises_nothing_takes_no_round(r, n, monkeypatch):
    monkeypatch.setitem(LINKAGES, "halfway", Linkage("halfway", halfway))
    monkeypatch.delattr(schedule, "merge_sparsely")
    x = table("one_decimal", n, 3)
    assert_same_tree(hclust(dist(x), "halfway"), r("hclust(dist(x), 'mcquitty')", x=x))
