import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore

from pyhclust import Dist, Hclust, cutree, dist, hclust
from pyhclust.validation import assert_identical, compare
from tests.cases import LINKAGES, table

TIED = ("small_integers", "one_decimal", "grid", "grid_of_tenths", "duplicates", "binary")


@pytest.fixture(scope="module")
def cars(pytestconfig):
    return pd.read_csv(pytestconfig.rootpath / "fixtures/data/mtcars.csv", index_col=0)


def changed(tree, **parts):
    names = ("merge", "height", "order", "labels")
    return Hclust(**{name: getattr(tree, name) for name in names} | parts)


def random_tree(rng, n):
    roots, merge = list(range(-n, 0)), []
    for step in range(1, n):
        merge.append([roots.pop(rng.integers(len(roots))) for _ in range(2)])
        roots.append(step)
    return Hclust(merge, np.arange(n - 1), np.arange(1, n + 1))


def clusters(tree):
    made = []
    for row in tree.merge:
        made.append(frozenset().union(*({node} if node < 0 else made[node - 1] for node in row)))
    return set(made)


def test_a_tree_is_identical_in_each_of_its_forms(cars):
    tree = hclust(dist(cars))
    report = compare(tree, tree.to_linkage())
    assert (report.identical, bool(report), report.first_difference) == (True, True, None)
    assert_identical(tree.to_linkage().tolist(), tree)


def test_takes_the_list_that_r_returns(r, cars):
    assert_identical(hclust(dist(cars)), r("hclust(dist(x))", x=cars))
    report = compare(hclust(dist(cars)), r("hclust(dist(x), 'single')", x=cars))
    assert 'b says "single"' in str(report)


def test_counts_units_in_the_last_place(cars):
    tree = hclust(dist(cars))
    height = tree.height.copy()
    height.view(np.int64)[[5, 9]] += [1, 3]
    report = compare(tree, changed(tree, height=height))
    assert (report.kind, report.first_difference, bool(report)) == ("heights", 6, False)
    assert "2 of the 31 merges, by at most 3 units in the last place" in str(report)
    with pytest.raises(AssertionError, match="3 units in the last place"):
        assert_identical(tree, changed(tree, height=height))


def test_the_sign_of_zero_counts():
    tree = hclust(dist([1, 1, 3]))
    assert compare(tree, changed(tree, height=[-0.0, 2])).first_difference == 1


def test_another_leaf_order(cars):
    tree = hclust(dist(cars))
    report = compare(tree, changed(tree, order=tree.order[::-1]))
    assert (report.kind, report.first_difference, len(report.differing_k)) == ("order", None, 0)
    assert "another leaf order" in str(report)
    assert compare(tree, changed(tree, merge=tree.merge[:, ::-1])).kind == "order"


def test_another_order_of_merges():
    tree = hclust(dist([0, 1, 10, 11]))
    report = compare(tree, changed(tree, merge=[[-3, -4], [-1, -2], [1, 2]], order=[3, 4, 1, 2]))
    assert (report.kind, report.first_difference, list(report.differing_k)) == ("order", 1, [3])
    assert "another order of merges" in str(report)


def test_a_tie_names_both_choices_and_the_one_that_is_rs():
    d = dist(pd.Series([0, 1, 2], ["p", "q", "r"]))
    other = Hclust([[-2, -3], [-1, 1]], [1, 2], [1, 2, 3])
    report = compare(hclust(d), other, d, names=("ours", "theirs"))
    assert (report.kind, report.first_difference, list(report.differing_k)) == ("tie", 1, [2])
    for part in ("{'p'} and {'q'} at 1.0", "{'q'} and {'r'} at 1.0", "only ours is exactly"):
        assert part in str(report)


def test_the_distances_can_refute_a_tie():
    a, b = hclust(dist([0, 1, 2.5])), hclust(dist([0, 1.5, 2.5]))
    assert compare(a, b).kind == "tie"
    report = compare(a, b, dist([0, 1, 2.5]))
    assert report.kind == "tree"
    assert "other distances" in str(report)


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("kind", TIED)
def test_ties_are_never_called_a_different_tree(kind, method):
    for seed in range(5):
        x = pd.DataFrame(table(kind, 30, 3, seed), range(1, 31))
        d, shuffled = dist(x), dist(x.sample(frac=1, random_state=seed))
        assert compare(hclust(d, method), hclust(shuffled, method), d).kind != "tree"


@pytest.mark.parametrize("method", LINKAGES)
def test_finds_each_linkage_from_the_distances(cars, method):
    d = dist(cars)
    other = "single" if method == "complete" else "complete"
    report = compare(hclust(d, other).to_linkage(), hclust(d, method).to_linkage(), np.asarray(d))
    assert report.kind == "tree"
    assert f'a has the heights of hclust(d, "{other}")' in str(report)
    assert f'b has those of hclust(d, "{method}").' in str(report)


@pytest.mark.parametrize(
    ("ours", "scipys", "advice"),
    [
        ("ward.D", "ward", "ward.D2 squares the distances first"),
        ("centroid", "centroid", 'hclust(d**2, "centroid") with the square roots'),
        ("median", "median", 'hclust(d**2, "median") with the square roots'),
    ],
)
def test_recognises_scipys_other_meanings(cars, ours, scipys, advice):
    d = dist(cars)
    assert advice in str(compare(hclust(d, ours), linkage(cars, scipys), d))


@pytest.mark.parametrize("with_d", [False, True])
def test_recognises_factors(cars, with_d):
    d = dist((cars - cars.mean()) / cars.std())
    tree, given = hclust(d, "average"), d if with_d else None
    by_n = linkage(zscore(cars), "average")
    assert "b is larger by sqrt(n / (n - 1))" in str(compare(tree, by_n, given))
    assert "a is larger by sqrt(n / (n - 1))" in str(compare(by_n, tree, given))
    assert "constant factor, 2.54." in str(compare(tree, hclust(d * 2.54, "average"), given))


def test_guesses_the_cause_without_the_distances(cars):
    def explained(other):
        return str(compare(hclust(dist(cars)), other))

    assert "squares" in explained(hclust(dist(cars) ** 2))
    assert "linkages probably differ" in explained(linkage(cars, "average"))
    assert "the distances differ" in explained(linkage(cars, "complete", "cityblock"))
    assert "float32" in explained(linkage(cars.astype("float32"), "complete"))


def test_says_when_the_distances_fit_neither_tree(cars):
    d = dist(cars)
    report = compare(hclust(d), hclust(d, "average"), dist(cars, "canberra"))
    assert "d was not used" in str(report)


def test_answers_without_distances_that_cannot_fit_in_memory(cars, monkeypatch):
    def refuse(*_, **__):
        raise MemoryError("it is too large")

    d = dist(cars)
    a, b = hclust(d), hclust(d, "average")
    monkeypatch.setattr(Dist, "__array__", refuse)
    assert "d was not used: it is too large" in str(compare(a, b, d))


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6, 12])
def test_agrees_with_cutree_and_with_sets(n):
    rng, every_k = np.random.default_rng(n), np.arange(1, n + 1)
    for _ in range(100):
        a, b = random_tree(rng, n), random_tree(rng, n)
        report = compare(a, b)
        differs = (cutree(a, every_k) != cutree(b, every_k)).any(axis=0)
        assert report.differing_k.tolist() == every_k[differs].tolist()
        assert (report.kind in ("tie", "tree")) == (clusters(a) != clusters(b))


def test_long_chains_get_a_short_report():
    n = 100_000
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0, 1] = -1
    a = Hclust(merge, np.arange(n - 1), np.arange(1, n + 1))
    merge[[70_000, 70_009], 0] = merge[[70_009, 70_000], 0]
    report = compare(a, changed(a, merge=merge))
    assert report.first_difference == 70_001
    assert "k = 29991 to 29999," in str(report)
    assert len(str(report)) < 1000


def test_different_observations(cars):
    tree = hclust(dist(cars))
    fewer = compare(tree, hclust(dist(cars.drop("Valiant"))))
    assert (fewer.kind, fewer.first_difference) == ("observations", None)
    assert "Only a has 'Valiant'" in str(fewer)
    renamed = compare(tree, hclust(dist(cars.rename({"Valiant": "valiant"}))))
    assert (renamed.kind, renamed.first_difference) == ("observations", None)
    assert "observation 6 is 'Valiant' in a, and 'valiant' in b" in str(renamed)


def test_rows_in_another_order_are_matched_by_label(cars):
    report = compare(hclust(dist(cars)), hclust(dist(cars.sort_index())))
    assert (report.identical, report.first_difference, len(report.differing_k)) == (False, None, 0)
    assert "rows are in another order" in str(report)


def test_labels_are_compared_as_text():
    tree = hclust(dist([0, 1, 5]))
    assert_identical(changed(tree, labels=[7, 8, 9]), changed(tree, labels=["7", "8", "9"]))
    with_gap = changed(tree, labels=["a", None, "b"])
    assert_identical(with_gap, with_gap)
    assert "observation 3" in str(compare(with_gap, changed(tree, labels=["a", None, "c"])))


def test_bad_arguments():
    tree = hclust(dist([0, 1, 5]))
    with pytest.raises(TypeError, match="b must be an Hclust or a SciPy linkage matrix, not Dist"):
        compare(tree, dist([0, 1, 5]), dist([0, 1, 5]))
    with pytest.raises(ValueError, match="d is between 4 observations, but the trees have 3"):
        compare(tree, tree, dist([0, 1, 5, 6]))


def test_clusters_that_differ_are_never_put_down_to_rounding():
    x = table("one_decimal", 300, 3, 0)
    d = dist(x)
    for given in (None, d):
        report = compare(hclust(d, "average"), hclust(dist(x * 3 / 3), "average"), given)
        assert len(report.differing_k) > 10
        assert f"the clusters differ, for {len(report.differing_k)} values of k" in str(report)
        assert "are rounding" not in str(report)


def test_a_tolerance_is_for_heights_alone(cars):
    tree = hclust(dist(cars))
    nearly = changed(tree, height=tree.height * (1 + 1e-12))
    report = compare(tree, nearly, tolerance=1e-9)
    assert (bool(report), report.identical, report.kind) == (True, False, "close")
    assert not compare(tree, nearly, tolerance=1e-13)
    assert not compare(tree, changed(nearly, order=tree.order[::-1]), tolerance=1e-9)
    assert not compare(tree, changed(nearly, labels=tree.labels[::-1]), tolerance=1e-9)


def test_row_numbers_from_0_and_from_1():
    tree = hclust(dist([0, 1, 5]))
    assert_identical(changed(tree, labels=["1", "3", "4"]), changed(tree, labels=[0, 2, 3]))
    assert not compare(changed(tree, labels=["1", "3", "4"]), changed(tree, labels=[0, 3, 2]))


def test_the_lists_that_recordings_of_format_1_hold():
    tree = hclust(dist(pd.Series([0, 10, 1, 14], list("pqrs"))))
    parts = {"merge": tree.merge, "height": tree.height, "order": tree.order, "call": None}
    assert_identical(tree, parts | {"labels": list("pqrs"), "method": ["complete"]})
    assert not compare(tree, parts | {"labels": list("srqp")})
    agnes = {"height": np.array([1.0, 14, 4]), "ac": [0.8], "order.lab": list("prqs")}
    assert_identical(tree, parts | agnes)
    assert not compare(parts | {"k": 2}, parts | {"k": 3})
