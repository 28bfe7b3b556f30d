"""Generated inputs against live R: ties, duplicates, gaps, signed zeros and extreme sizes."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pyhclust import as_dist, as_matrix, dist, hclust, scale
from tests import cases
from tests.core.against_r import check_cutree, check_dist, trees_of_distances, trees_of_points
from tests.exact import assert_same_bits

POWERS = st.sampled_from([0.25, 1 / 3, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 50.0, 1e-3])


@st.composite
def trees(draw):
    x = draw(cases.tables(cases.TAME_VALUES, max_columns=2))
    return hclust(dist(x), draw(st.sampled_from(cases.LINKAGES)))


def one_or_several(values):
    return values | st.lists(values, min_size=1, max_size=4)


@given(cases.tables(), st.booleans(), st.booleans())
def test_scale(r, x, center, spread):
    expected = r("scale(x, center, spread)", x=x, center=center, spread=spread)
    assert_same_bits(scale(x, center, spread), expected)


@pytest.mark.parametrize("metric", cases.METRICS)
@given(x=cases.tables(), p=POWERS)
def test_distances_and_trees(r, metric, x, p):
    largest = check_dist(r, x, metric, p).max()
    # From just below R's limit, Ward's distances can grow past it, and R can then crash.
    assume(not (1e298 < largest < 1e300 or 1e149 < largest < 1e150))
    trees_of_points(r, x, metric, p)


@given(cases.tables(cases.TAME_VALUES), st.data())
def test_trees_of_points_with_members(r, x, data):
    members = data.draw(cases.member_counts(len(x)))
    assert len(trees_of_points(r, x, members=members)) == 8


@settings(max_examples=200)
@given(cases.distance_vectors(), st.data())
def test_trees_of_any_distances(r, vector, data):
    d = as_dist(vector)
    assert len(trees_of_distances(r, d, data.draw(cases.member_counts(d.n)))) >= 7


@pytest.mark.parametrize("kind", cases.KINDS)
def test_larger_tables_of_each_kind(r, kind):
    x = cases.table(kind, 150, 3)
    for metric in cases.METRICS:
        check_dist(r, x, metric, p=1.5)
        trees_of_points(r, x, metric, p=1.5)
    assert len(trees_of_distances(r, dist(x), cases.members(150))) == 8


@given(trees(), st.data())
def test_cut_into_k(r, tree, data):
    k = st.integers(0, tree.n + 1) | st.integers(1, 4 * tree.n).map(lambda quarters: quarters / 4)
    check_cutree(r, tree, data.draw(one_or_several(k)))
    check_cutree(r, tree, data.draw(k), h=1.0)


@given(trees(), st.data())
def test_cut_at_and_beside_a_height(r, tree, data):
    beside = [np.nextafter(tree.height, direction) for direction in (-np.inf, np.inf)]
    heights = np.concatenate([tree.height, *beside, [-np.inf, -1, 0, 1e308]])
    check_cutree(r, tree, h=data.draw(one_or_several(st.sampled_from(heights.tolist()))))


@given(cases.tables())
def test_square_forms(r, x):
    assert_same_bits(as_matrix(dist(x)), r("as.matrix(dist(x))", x=x))
    asymmetric = np.resize(x, (len(x), len(x)))
    assert_same_bits(as_dist(asymmetric), r("c(as.dist(m))", m=asymmetric))
