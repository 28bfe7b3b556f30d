"""Against the answers of WGCNA and fastcluster that `python -m r_reference wgcna` records."""

import platform
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyhclust import (
    Hclust,
    cutreeStatic,
    dist,
    hclust,
    labels2colors,
    read_rds,
    standardColors,
)
from tests.exact import assert_same_tree
from tests.outcomes import outcome

RECORDED = read_rds(Path(__file__).parents[2] / "fixtures/wgcna.rds")


def assert_as_recorded(function, case):
    arguments = {
        name: value[0] if np.shape(value) == (1,) else value
        for name, value in case["arguments"].items()
    }
    ours, warned = outcome(function, **arguments)
    if case["answer"] is None:
        assert ours is None
    else:
        assert np.asarray(ours).tolist() == np.asarray(case["answer"]).tolist()
        assert warned == case["warned"][0]


@pytest.mark.parametrize("name", RECORDED["labels2colors"])
def test_labels2colors(name):
    assert_as_recorded(labels2colors, RECORDED["labels2colors"][name])


def test_cutree_static():
    assert len(RECORDED["cutreeStatic"]) > 100
    for case in RECORDED["cutreeStatic"]:
        assert_as_recorded(cutreeStatic, case)


def test_standard_colors():
    grey, *others = RECORDED["labels2colors"]["every"]["answer"]
    assert grey == "grey"
    standardColors().clear()
    assert standardColors() == others
    assert standardColors(3) == others[:3]
    for n in (0, 436):
        with pytest.raises(ValueError, match="from 1 to 435"):
            standardColors(n)


def test_results_keep_the_labels_and_the_shape():
    clusters = cutreeStatic(hclust(dist(pd.Series([0, 9, 1], ["a", "b", "c"]))), np.inf, 2)
    assert clusters.to_dict() == {"a": 1, "b": 1, "c": 1}
    assert labels2colors(clusters).to_dict() == dict.fromkeys("abc", "turquoise")
    frame = pd.DataFrame({"x": [0, 2], "y": pd.array([1, None], "Int64")}, ["a", "b"])
    expected = {"x": {"a": "grey", "b": "blue"}, "y": {"a": "turquoise", "b": "white"}}
    assert labels2colors(frame, naColor="white").to_dict() == expected
    assert labels2colors(2) == "blue"
    assert labels2colors([]).shape == (0,)
    assert labels2colors([None, None]).tolist() == ["grey", "grey"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"labels": [1, -1]}, ValueError, "one is -1"),
        ({"labels": [1.5]}, ValueError, "one is 1.5"),
        ({"labels": [np.inf]}, ValueError, "one is inf"),
        ({"labels": [1, "a"]}, TypeError, "all numbers, all text"),
        ({"labels": [1], "colorSeq": []}, TypeError, "colorSeq must be"),
        ({"labels": [1], "colorSeq": [(1, 0, 0)]}, TypeError, "colorSeq must be"),
    ],
)
def test_labels_that_have_no_colour(arguments, error, words):
    with pytest.raises(error, match=words):
        labels2colors(**arguments)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="fastcluster's sums may be fused here")
def test_pythons_fastcluster_gives_the_tree_of_rs():
    """The recipe in the manual."""
    import fastcluster

    unlike_hclust = set()
    for case in RECORDED["fastcluster"]:
        d, method = dist(case["x"]), case["method"][0]
        name = {"mcquitty": "weighted", "ward.D2": "ward"}.get(method, method)
        tree = Hclust.from_linkage(fastcluster.linkage(np.array(d), name), d.labels)
        assert_same_tree(tree, case["tree"])
        if not np.array_equal(tree.merge, hclust(d, method).merge):
            unlike_hclust.add(method)
    assert len(unlike_hclust) == 5
