"""Holds a Python port to the R analysis beside it. Only `pytest --record-r` needs R."""

from pathlib import Path

from pyhclust import dist, hclust
from pyhclust.validation import assert_identical, assert_scripts_identical

HERE = Path(__file__).parent


def test_whole_script(recorded_r):
    assert_scripts_identical("analysis.R", "analysis.py", recorded_r, folder=HERE)


def test_one_step(recorded_r):
    ratings = [[4, 2], [0, 2], [2, 3], [3, 2], [2, 2]]
    expected = recorded_r("hclust(dist(x), method)", x=ratings, method="complete")
    assert_identical(hclust(dist(ratings)), expected)
