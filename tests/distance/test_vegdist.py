"""`vegdist` against the real vegan."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import dist, hclust, options, read_rds, silhouette, vegdist, write_rds
from pyhclust._distance.metrics.metric import TAME
from pyhclust.validation import RError, compare
from tests.communities import METHODS, ORDINARY, communities, survey
from tests.exact import assert_same_bits, assert_same_tree
from tests.linkage.test_routes import ROUTES, force
from tests.outcomes import outcome, outcome_in_r

pytestmark = pytest.mark.r_package("vegan")

quietly = pytest.mark.filterwarnings("ignore::RuntimeWarning")
IN_R = "vegan::vegdist(x, method, binary, na.rm = na_rm, pseudocount = 1)"


def ours(x, method, binary=False, na_rm=True):
    return vegdist(x, method, binary, na_rm=na_rm, pseudocount=1)


def vegans(r, x, method):
    return r(f"suppressWarnings({IN_R})", x=x, method=method, binary=False, na_rm=True)


@quietly
@pytest.mark.parametrize("name", ["dune", "varespec", "mite", "BCI", "sipoo"])
def test_its_own_data_sets(r, name):
    x = r("get(data(list = name, package = 'vegan'))", name=name)
    for method in METHODS:
        d, theirs = ours(x, method), vegans(r, x, method)
        assert_same_bits(d, theirs)
        assert (d.method, list(d.labels)) == (theirs.method, list(theirs.labels))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40)
@given(x=communities(), binary=st.sampled_from([False] * 4 + [True]))
def test_any_table(r, method, x, binary):
    arguments = {"x": x, "method": method, "binary": binary, "na_rm": True}
    (d, warned), (theirs, r_warned) = outcome(ours, **arguments), outcome_in_r(r, IN_R, **arguments)
    trips_vegan = ((x == np.inf).any(axis=1) & (x == -np.inf).any(axis=1)).any()  # It sums rows.
    assert (d is None) == (theirs is None) or trips_vegan
    if theirs is not None:
        assert_same_bits(d, theirs)
        assert d.method == theirs.method
        assert d._source.is_tame == bool((np.asarray(theirs) < TAME).all())
        is_ordinary = not (np.abs(x) > 1e9).any() and not np.isinf(theirs).any()
        assert warned == r_warned or not is_ordinary


@pytest.mark.parametrize("method", ["bray", "kulczynski", "gower", "chao", "cao", "morisita"])
@settings(max_examples=15)
@given(x=communities(ORDINARY))
def test_gaps_are_refused_as_in_vegan(r, method, x):
    arguments = {"x": x, "method": method, "binary": False, "na_rm": False}
    is_refused = outcome(ours, **arguments)[0] is None
    assert is_refused == (outcome_in_r(r, IN_R, **arguments)[0] is None) == np.isnan(x).any()


@pytest.mark.parametrize("method", ["euclidean", "manhattan", "clark"])
def test_the_least_distance_that_is_not_zero(r, method):
    x = np.append(0, 1e-15 * (1 + 2.0**-52 * np.arange(-4, 5)))[:, np.newaxis]
    assert_same_bits(outcome(ours, x=x, method=method)[0], vegans(r, x, method))


@quietly
@pytest.mark.parametrize("method", METHODS)
def test_trees_on_every_route(r, method):
    """The engine measures pairs in either order, one by one and in lanes, and moves the points."""
    for x in survey(130, 4, whole=method == "morisita"), survey(130, 5, gaps=method != "morisita"):
        d = vegans(r, x, method)
        linkages = ("average", "single", "ward.D2", "centroid")
        trees = {each: r("hclust(d, linkage)", d=d, linkage=each) for each in linkages}
        for changes, _ in ROUTES.values():
            with pytest.MonkeyPatch.context() as patch:
                force(patch, changes)
                for linkage, tree in trees.items():
                    assert_same_tree(hclust(ours(x, method), linkage), tree)


def test_a_tree_needs_no_matrix(r):
    x = survey(2500, 6)
    with options(memory=12e6):
        d = vegdist(x, "kulczynski")
        tree = hclust(d, "average")
        with pytest.raises(MemoryError):
            np.asarray(d)
    assert_same_tree(tree, r("hclust(vegan::vegdist(x, 'kulczynski'), 'average')", x=x))


def test_gower_takes_its_ranges_from_another_table(r):
    x, whole = survey(9, 4), survey(30, 4, seed=1) * 1.3
    theirs = r("vegan::vegdist(x, 'gower', range.global = whole)", x=x, whole=whole)
    assert_same_bits(vegdist(x, "gower", range_global=whole), theirs)


@quietly
@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (3, 0), (3, 1)])
@pytest.mark.parametrize("method", ["bray", "horn", "cao"])
def test_tiny_tables(r, shape, method):
    x = np.arange(1.0, 1 + np.prod(shape)).reshape(shape)
    assert_same_bits(ours(x, method), vegans(r, x, method))


@pytest.fixture
def sites():
    counts = [[1, 0, 3], [0, 0, 0], [2, 1, 0], [0, 0, 0]]
    return pd.DataFrame(counts, ["bog", "rock", "fen", "ice"], ["moss", "sedge", "reed"], float)


def test_an_empty_site_is_named(sites):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        d = vegdist(sites)
    empty, missing = (str(each.message) for each in caught)
    assert empty.startswith("row 'rock' is empty: its sum is 0 (it is the first of 2)")
    assert "between rows 'rock' and 'ice' is missing (NA), since row 'rock' is empty" in missing
    assert {each.filename for each in caught} == {__file__}
    for use in hclust, lambda d: hclust(d, "ward.D2"), lambda d: silhouette([1, 1, 2, 2], d):
        with pytest.raises(ValueError, match="since row 'rock' is empty"):
            use(d)


@quietly
def test_an_empty_site_is_named_when_the_distances_are_stored_first(monkeypatch):
    force(monkeypatch, ROUTES["stored_first"][0])
    x = survey(60, 80)
    x[41] = 0
    with pytest.raises(ValueError, match=r"rows 1 and 42 is missing \(NA\), since row 42 is empty"):
        hclust(vegdist(x, "horn"))


def test_zeros_are_not_blamed_where_they_do_no_harm():
    with pytest.raises(ValueError, match="no column in common"):
        hclust(dist([[0, np.nan], [np.nan, 1]]))


@pytest.mark.parametrize(
    ("method", "value", "message"),
    [
        ("bray", -1, "row 'fen' has a negative value"),
        ("chao", 0.5, "row 'fen' has a value that is not a count"),
        ("morisita", 1, "row 'fen' has no count above 1"),
    ],
)
def test_doubtful_data_is_named(sites, method, value, message):
    x = sites.loc[["bog", "fen"]].replace(2, value).assign(reed=[3, 1])
    with pytest.warns(RuntimeWarning) as caught:
        vegdist(x, method)
    assert any(message in str(each.message) for each in caught)


def test_bad_cells_are_named(sites):
    sites.loc["fen", "sedge"] = np.nan
    with pytest.raises(ValueError, match="row 'fen', column 'sedge', and na_rm=True would"):
        vegdist(sites)
    with pytest.raises(ValueError, match="row 'fen', column 'sedge', and morisita allows none"):
        vegdist(sites, "morisita", na_rm=True)
    with pytest.raises(ValueError, match=r"row 'bog', column 'sedge' .* pseudocount above 0$"):
        vegdist(sites, "aitchison", na_rm=True)
    with pytest.raises(ValueError, match="column 'habitat' of x is not numeric"):
        vegdist(sites.assign(habitat="wet"))


@pytest.mark.parametrize("method", ["mountford", "raup", "mahalanobis", "robust.aitchison"])
def test_what_is_lacking_is_refused_by_name(method):
    with pytest.raises(ValueError, match=f"lacks R's method '{method}'"):
        vegdist([[1, 2]], method[:3])


@pytest.mark.parametrize(
    "short", ["b", "br", "m", "ma", "man", "mo", "eu", "euclidian", "ch", "j", "Bray"]
)
def test_abbreviations(r, short):
    x = survey(4, 3)
    try:
        name = r("attr(vegan::vegdist(x, short), 'method')", x=x, short=short)
    except RError:
        with pytest.raises(ValueError, match="method"):
            vegdist(x, short)
    else:
        assert vegdist(x, short).method == name


def test_printing(r, sites):
    x = sites.loc[["bog", "fen", "rock"]] + 1
    lines = r("capture.output(vegan::vegdist(x, 'horn', diag = TRUE, upper = TRUE))", x=x)
    assert repr(vegdist(x, "horn", diag=True, upper=True)).split("\n") == list(lines)


@pytest.mark.parametrize("method", ["bray", "morisita", "cao"])
def test_pickling_and_crossing_to_r(r, method, tmp_path):
    x = survey(20, 5)
    d = vegdist(x, method)
    write_rds(d, tmp_path / "d.rds")
    for copy in pickle.loads(pickle.dumps(d)), read_rds(tmp_path / "d.rds"), r("d", d=d):
        assert compare(copy, vegans(r, x, method)).identical


def test_the_input_is_neither_changed_nor_kept():
    x = survey(10, 4)
    before, d = np.asarray(vegdist(x, "cao")), vegdist(x, "cao")
    assert_same_bits(x, survey(10, 4))
    x[:] = 1
    assert_same_bits(d, before)
