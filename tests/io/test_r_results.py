"""The results of R's functions and packages, which arrive as our types or as dicts."""

import numpy as np
import pandas as pd
import pytest

from pyhclust import Dist, Hclust, KMeans, kmeans, read_rds, write_rds
from tests.cases import LINKAGES, table
from tests.exact import assert_same_bits, assert_same_tree

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def from_r(r, tmp_path):
    def read(code, **values):
        r(f"saveRDS({code}, path)", path=tmp_path / "x.rds", **values)
        return read_rds(tmp_path / "x.rds")

    return read


def assert_as_hclust(r, tree, code):
    expected = r(f"as.hclust({code})")
    assert_same_tree(tree, expected)
    assert tree.labels is expected.labels is None or tree.labels.equals(expected.labels)
    assert (tree.method, tree.dist_method) == (expected.method, expected.dist_method)


@pytest.mark.parametrize(
    "code",
    [
        "agnes(USArrests)",
        "agnes(unname(as.matrix(iris[1:4])), 'manhattan', method = 'ward', diss = FALSE)",
        "agnes(eurodist, method = 'single', keep.diss = FALSE)",
        "agnes(daisy(flower), method = 'flexible', par.method = 0.6)",
        "diana(mtcars, stand = TRUE)",
        "diana(dist(cars))",
    ],
)
def test_agnes_and_diana_are_read_as_as_hclust_reads_them(r, from_r, code):
    r("library(cluster)")
    assert_as_hclust(r, from_r(code), code)


@pytest.mark.parametrize("kind", ["gaussian", "small_integers", "duplicates", "identical"])
@pytest.mark.parametrize("method", sorted({*LINKAGES} - {"centroid", "median"}))
def test_dendrograms_are_read_as_as_hclust_reads_them(r, from_r, method, kind):
    r("d <- as.dendrogram(hclust(dist(x), method))", x=table(kind, 40, 2), method=method)
    for code in ("d", "rev(d)", "reorder(d, x[, 1])"):
        assert_as_hclust(r, from_r(code), code)


def test_a_dendrogram_with_inversions_keeps_its_clusters(r, from_r):
    r("tree <- hclust(dist(USArrests), 'centroid')")
    tree = from_r("as.dendrogram(tree)")
    assert r("is.unsorted(tree$height)")
    assert r("all(cophenetic(ours) == cophenetic(tree))", ours=tree)
    assert_same_bits(tree.order, r("tree$order"))


def test_a_dendrogram_may_be_thousands_deep(r, from_r):
    r("tree <- hclust(dist((1:5000)^2), 'single'); d <- as.dendrogram(tree)")
    for tree in (from_r("d"), r("d")):
        assert_same_tree(tree, r("tree"))


def test_the_branches_of_a_cut(r, from_r):
    r("parts <- cut(as.dendrogram(hclust(dist(USArrests))), 100)")
    parts = from_r("parts")
    for code, tree in [("parts$upper", parts["upper"]), ("parts$lower[[2]]", parts["lower"][1])]:
        assert tree.labels[tree.leaves].tolist() == r(f"labels({code})").tolist()
        assert tree.height[-1] == r(f"attr({code}, 'height')")


@pytest.mark.parametrize("code", ["USArrests", "unname(as.matrix(cars))", "cars", "precip"])
def test_kmeans_crosses_as_our_own_result(r, from_r, code):
    x = from_r(code)
    starts = np.asarray(x)[[0, 2, 20]]
    ours, theirs = kmeans(x, starts), from_r(f"kmeans({code}, starts)", starts=starts)
    assert isinstance(theirs, KMeans)
    for name, part in vars(ours).items():
        assert_same_bits(part, getattr(theirs, name))
        assert type(part) is type(getattr(theirs, name))
    assert r("all(fitted(ours) == fitted(theirs))", ours=ours, theirs=theirs)


def test_the_cluster_packages_results(r, from_r):
    r("library(cluster)")
    medoids = from_r("pam(USArrests, 3)")
    assert medoids.clustering["Alabama"] == r("pam(USArrests, 3)$clustering[['Alabama']]")
    assert list(medoids.silinfo.widths) == ["cluster", "neighbor", "sil_width"]
    assert isinstance(medoids.diss, Dist)
    assert r("summary(silhouette(x))$avg.width", x=medoids) == medoids.silinfo.avg_width
    assert from_r("clara(USArrests, 3)")["medoids"].shape == (3, 4)
    assert from_r("fanny(USArrests, 3)")["membership"].index[0] == "Alabama"
    assert from_r("mona(animals)")["order"].shape == (20,)
    assert from_r("clusGap(cars, pam, 3, B = 2, verbose = FALSE)[1]")["Tab"].shape == (3, 4)
    assert from_r("agnes(USArrests)$diss").labels[0] == "Alabama"
    assert from_r("silhouette(pam(USArrests, 3))").shape == (50, 3)


def test_other_classed_lists_are_dicts(r, from_r):
    pca = from_r("princomp(USArrests)")
    assert_same_bits(pca["scores"].loc["Ohio"], r("princomp(USArrests)$scores['Ohio', ]"))
    assert from_r("princomp(USArrests)")["loadings"].shape == (4, 4)
    assert from_r("lm(dist ~ speed, cars)")["coefficients"].index[1] == "speed"
    assert isinstance(from_r("{pdf(NULL); heatmap(volcano, keep.dendro = TRUE)}")["Rowv"], Hclust)
    assert from_r("Titanic")["Crew", "Male", "Adult", "No"] == 670


def test_a_tibble_from_dplyr(r, from_r):
    frame = from_r("dplyr::summarise(dplyr::group_by(iris, Species), n = dplyr::n())")
    assert frame.to_dict("list") == {
        "Species": ["setosa", "versicolor", "virginica"],
        "n": [50] * 3,
    }
    assert r("class(x)", x=frame)[0] == "tbl_df"
    assert from_r("dplyr::group_by(iris, Species)").shape == (150, 5)


def test_integer64_is_read_as_integers(r, from_r, tmp_path):
    r("x <- bit64::as.integer64(c('1', '-2', '9007199254740993', '9221120237041092514'))")
    expected = [1, -2, 2**53 + 1, 9221120237041092514]
    assert from_r("x").tolist() == r("x").tolist() == expected
    frame = from_r("data.frame(a = x, b = c(x[1:3], NA))")
    assert frame["a"].tolist() == expected
    assert frame["b"].tolist() == [*expected[:3], pd.NA]
    write_rds(frame[:2], tmp_path / "back.rds")
    assert r("readRDS(path)$a", path=tmp_path / "back.rds").tolist() == [1, -2]


def test_the_level_that_addna_makes_is_a_category(from_r):
    column = from_r("data.frame(f = addNA(factor(c('b', NA, 'a'))))")["f"]
    assert column.tolist() == ["b", "<NA>", "a"]


def test_an_infinite_time_stays_infinite(from_r):
    frame = from_r("data.frame(day = .Date(c(1, Inf)), at = .POSIXct(c(-Inf, 60), 'UTC'), x = 1:2)")
    assert frame["day"].tolist() == [pd.Timestamp("1970-01-02"), np.inf]
    assert frame["at"].tolist() == [-np.inf, pd.Timestamp("1970-01-01 00:01", tz="UTC")]


@pytest.mark.parametrize(
    ("code", "advice", "expected"),
    [
        ("as.roman(c(4, 9))", "as.numeric", [4, 9]),
        ("bit::as.bit(c(TRUE, FALSE, TRUE))", "as.numeric", [1, 0, 1]),
        ("glue::glue('{1:2}')", "as.character", ["1", "2"]),
        (".Date(1e12)", "as.numeric", [1e12]),
    ],
)
def test_the_advice_for_what_cannot_be_read_works(from_r, code, advice, expected):
    with pytest.raises(ValueError, match=rf"apply {advice}\(\) in R"):
        from_r(code)
    assert from_r(f"{advice}({code})").tolist() == expected


def test_the_advice_for_what_cannot_be_written_works(r):
    frame = pd.DataFrame({"n": [2**60 + 1, 1]}, ["x", "x"])
    with pytest.raises(ValueError, match="convert them to text"):
        r("x", x=frame)
    with pytest.raises(ValueError, match=r"x cannot be given to R: .*reset_index\(\)"):
        r("x", x=frame.astype(str))
    back = r("x", x=frame.astype(str).reset_index())
    assert back.to_numpy().tolist() == [["x", str(2**60 + 1)], ["x", "1"]]
