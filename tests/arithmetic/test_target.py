"""Choosing the R to match. tests/recorded holds each platform to its R's answers."""

import pickle

import numpy as np
import pytest

from pyhclust import Generator, as_dist, base, dist, hclust, options, sample, set_seed
from pyhclust._arithmetic.target import platform_of, target_r
from tests.cases import table
from tests.exact import assert_same_bits, assert_same_tree

X = table("one_decimal", 60, 4)


@pytest.mark.parametrize(
    ("given", "platform"),
    [
        ("x86_64-pc-linux-gnu", "x86_64"),
        ("x86_64-apple-darwin20", "x86_64"),
        ("x86_64-w64-mingw32", "x86_64"),
        ("aarch64-unknown-linux-gnu", "linux-aarch64"),
        ("aarch64-conda-linux-gnu", "linux-aarch64"),
        ("aarch64-apple-darwin20", "macos-arm64"),
        ("arm64-apple-darwin20.0.0", "macos-arm64"),
        ("macos-arm64", "macos-arm64"),
    ],
)
def test_rs_own_names_for_platforms(given, platform):
    with options(r_platform=given):
        assert platform_of(target_r()) == platform
    assert platform_of(target_r()) == "x86_64"


@pytest.mark.parametrize("given", ["arm64", "aarch64-w64-mingw32", "powerpc64le-linux-gnu", ""])
def test_an_unknown_platform_is_refused(given):
    with pytest.raises(ValueError, match="'x86_64', 'linux-aarch64', 'macos-arm64'"):
        options(r_platform=given)


def test_a_dist_keeps_its_r(r):
    with options(r_version=r.version):
        d = dist(X)
        kept = [d, as_dist(np.asarray(d)), pickle.loads(pickle.dumps(d))]
    expected = r("d <- dist(x); list(cubes = c(d^3), tree = hclust(d * 1, 'average'))", x=X)
    with options(r_platform="macos-arm64", r_version="4.6"):
        assert (hclust(dist(X), "average").height != expected["tree"].height).any()
        assert (np.asarray(dist(X) ** 3) != expected["cubes"]).any()
        for each in kept:
            assert_same_bits(as_dist(each) ** 3, expected["cubes"])
            assert_same_tree(hclust(each * 1, "average"), expected["tree"])


def test_the_version_reaches_every_function_and_their_own_wins(r):
    old_draws = "suppressWarnings(set.seed(1, sample.kind = 'Rounding')); sample(50)"
    with options(r_version="3.5"):
        assert_same_bits(base.power(X, 3), r("x^3", x=X))
        assert_same_bits(dist(X, "minkowski", p=3), r("c(dist(x, 'minkowski', p = 3))", x=X))
        assert_same_bits(Generator(1, r_version="4.5").sample(50), r("set.seed(1); sample(50)"))
        set_seed(1)
        assert_same_bits(sample(50), r(old_draws))
    with options(r_version="3.4"):
        expected = r("c(dist(x, 'canberra'))", x=X)
        assert_same_bits(dist(X, "canberra", r_version="4.5"), expected)
