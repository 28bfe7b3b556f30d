"""A tolerance forgives what LAPACK leaves open, and nothing else."""

from dataclasses import replace

import numpy as np

from pyhclust import cmdscale, dist, prcomp
from pyhclust.validation import compare
from tests.cases import table

X = table("clustered", 30, 3)
TURN = np.array([1, -1, 1])


def test_a_turned_component():
    p = prcomp(X)
    turned = replace(p, rotation=p.rotation * TURN, x=p.x * TURN)
    report = compare(p, turned, tolerance=1e-9)
    assert report
    assert not report.identical
    assert "arbitrary: axis 2" in report.explanation
    assert not compare(p, turned)
    assert "tolerance" in compare(p, turned).explanation


def test_scores_must_turn_with_their_loadings():
    p = prcomp(X)
    assert not compare(p, replace(p, x=p.x * TURN), tolerance=1e-9)
    assert not compare(p, replace(p, rotation=p.rotation * TURN), tolerance=1e-9)


def test_other_differences_stay():
    p = prcomp(X)
    assert not compare(p, prcomp(X, scale=True), tolerance=1e-9)
    assert not compare(p, prcomp(X, rank=2), tolerance=1e-9)
    assert not compare(p, replace(p, sdev=p.sdev * (1 + 1e-6)), tolerance=1e-9)
    assert not compare(p.x, p.x * TURN + 1e-3, tolerance=1e-9)


def test_bare_axes_may_turn_but_no_other_table():
    points = cmdscale(dist(X), 3)
    assert compare({"points": points}, {"points": points * TURN}, tolerance=1e-9)
    for other in X, X - X.mean(axis=0), np.diag([3.0, 2, 1]):
        assert not compare(other, other * TURN, tolerance=1e-9)
    assert not compare(points[:, :1], -points[:, :1], tolerance=1e-9)


def test_a_component_without_variance_may_point_anywhere(r):
    wide = table("gaussian", 5, 20)
    report = compare(prcomp(wide), r("prcomp(x)", x=wide), tolerance=1e-10)
    assert report, report
