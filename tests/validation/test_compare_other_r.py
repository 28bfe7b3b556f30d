"""Values from R 4.5 on each platform, which `other_rs/record.R` made."""

from pathlib import Path

import pytest
from scipy.cluster.hierarchy import linkage

from pyhclust import dist, hclust, options, read_rds, scale
from pyhclust.validation import compare

HERE = Path(__file__).parent
X = read_rds(HERE.parents[1] / "fixtures/core/inputs/usarrests.rds")


def from_r(platform):
    return read_rds(HERE / f"other_rs/{platform}.rds")


@pytest.mark.parametrize("platform", ["linux-aarch64", "macos-arm64"])
def test_a_tree_or_distances_from_arm(platform):
    theirs, d = from_r(platform), dist(X)
    tree = hclust(d, "average")
    for report in (
        compare(tree, theirs["tree"], d),
        compare(tree, theirs["tree"], X),
        compare(d, theirs["d"]),
    ):
        assert report.cause == "platform"
        assert "b is exactly what R on linux-aarch64 or macos-arm64 gives" in str(report)


@pytest.mark.parametrize("platform", ["linux-aarch64", "macos-arm64"])
def test_the_advice_works_for_a_scaled_table(platform):
    def ours():
        return hclust(dist(scale(X)), "ward.D2")

    theirs = from_r(platform)["scaled_tree"]
    assert f'options(r_platform="{platform}")' in str(compare(theirs, ours(), X))
    with options(r_platform=platform):
        assert compare(theirs, ours()).identical
        assert 'r_platform="x86_64"' in str(compare(from_r("x86_64")["scaled_tree"], ours(), X))


def test_a_scaled_table_from_a_mac():
    assert 'r_platform="macos-arm64"' in str(compare(scale(X), from_r("macos-arm64")["scaled"], X))


def test_another_version():
    report = compare(from_r("x86_64")["minkowski"], dist(X / 7, "minkowski", p=3))
    assert 'options(r_version="4.5")' in str(report)


def test_another_librarys_rounding_is_not_put_down_to_a_platform():
    report = compare(hclust(dist(scale(X)), "ward.D2"), linkage(scale(X), "ward"), X)
    assert report.cause == "last bits"
