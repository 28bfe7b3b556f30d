"""The example of the first release, unedited but for its path, with its recordings of format 1."""

from pathlib import Path

from pyhclust import cutree, dist, hclust, read_csv, scale
from pyhclust.validation import assert_identical

HERE = Path(__file__).parent
ARRESTS = HERE / "../../../fixtures/data/usarrests.csv"


def test_whole_script(recorded_r):
    expected = recorded_r(HERE / "analysis.R", path=ARRESTS)

    d = dist(scale(read_csv(ARRESTS, row_names=1)))
    tree = hclust(d, "average")

    assert_identical(tree, expected["tree"], d, names=("Python", "R"))
    assert cutree(tree, k=4).tolist() == expected["groups"].tolist()


def test_one_step(recorded_r):
    ratings = [[4, 2], [0, 2], [2, 3], [3, 2], [2, 2]]
    expected = recorded_r("hclust(dist(x), method)", x=ratings, method="complete")
    assert_identical(hclust(dist(ratings)), expected)
