"""A user's tests, which name no platform. `record.py` records them with R on ARM."""

import numpy as np

from pyhclust import as_dist, base, dist, hclust, scale
from pyhclust.validation import assert_identical
from pyhclust.validation._which_r import PROBE, PROBED_PAIRS, arithmetic_of

X = np.arange(1, 121).reshape(30, 4) ** 3 % 41 / 10


def test_a_port_that_computes_first(recorded_r):
    scaled = scale(X)
    tree = hclust(dist(scaled, "euclidean"), "average")
    expected = recorded_r("s <- scale(x); list(s, hclust(dist(s), 'average'), dist(x))", x=X)
    assert_identical(scaled, expected[0])
    assert_identical(tree, expected[1])
    assert_identical(hclust(expected[2], "ward.D"), recorded_r("hclust(dist(x), 'ward.D')", x=X))


def test_the_probe_tells_what_pyhclust_computes(recorded_r):
    probed = recorded_r(PROBE)
    assert arithmetic_of(probed) == recorded_r.arithmetic
    bits = probed["long_bits"][0]
    assert base.sum([1, 2.0 ** (1 - bits), -1]) > 0 == base.sum([1, 2.0**-bits, -1])
    assert_identical([dist([[0, 0], pair])[0] for pair in PROBED_PAIRS], probed["dist"])
    trees = [hclust(as_dist([0, *pair]), "average", [3, 5, 1]) for pair in PROBED_PAIRS]
    assert_identical([tree.height[1] for tree in trees], probed["hclust"])
