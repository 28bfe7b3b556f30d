"""`cutreeDynamic` against R's dynamicTreeCut."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import (
    Hclust,
    as_dist,
    as_matrix,
    base,
    cor,
    cutreeDynamic,
    daisy,
    dist,
    hclust,
    options,
    read_csv,
    read_rdata,
    vegdist,
)
from pyhclust._tree.modules import assignment, blocks
from tests.cases import KINDS, LINKAGES, table
from tests.exact import assert_same_bits
from tests.outcomes import outcome

# NULL where R stops or gives only NA. All that it prints is dropped.
IN_R = """
    cut <- function(more) {
        given <- c(list(tree, distM = m), more)
        capture.output(type = "message", invisible(capture.output(
            found <- try(suppressWarnings(do.call(dynamicTreeCut::cutreeDynamic, given)))
        )))
        if (is.numeric(found) && !anyNA(found)) as.integer(found)
    }
    lapply(calls, cut)
"""
POINTS = pd.Series([3, 20, 27, 33, 35, 36, 40, 41, 42, 48, 50, 52], list("abcdefghijkl"))
SECOND_STAGES = [
    {"pamStage": False},
    {"pamRespectsDendro": False},
    {"pamRespectsDendro": False, "respectSmallClusters": False, "maxPamDist": 0},
    {"useMedoids": True, "maxPamDist": 0},
    {"useMedoids": True, "pamRespectsDendro": False},
]
VARIANTS = [
    *({"deepSplit": depth} for depth in (0, 1, 2, 4, True, False, 0.5, 1.7, 3.5)),
    *SECOND_STAGES,
    {"maxCoreScatter": 0.4, "minGap": 0.05, "minSplitHeight": 0.2},
    {"method": "hyb"},
    {"method": "tree"},
    {"method": "tree", "deepSplit": True},
]


def assert_as_in_r(r, tree, d, calls):
    """Returns R's answers."""
    m = np.asarray(as_matrix(d) if hasattr(d, "labels") else d)
    answers = r(IN_R, tree=tree, m=m, calls=calls)
    for arguments, expected in zip(calls, answers, strict=True):
        ours, _ = outcome(cutreeDynamic, dendro=tree, distM=d, **arguments)
        assert (ours is None) == (expected is None), arguments
        np.testing.assert_array_equal(ours, expected, str(arguments))
    return answers


@pytest.fixture
def data(request):
    return request.config.rootpath / "fixtures/data"


def test_5000_genes_of_nci60(r, data):
    m = 1 - cor(np.asarray(read_rdata(data / "nci60.rda")["expression"])[:, :5000])
    d = as_dist(m)
    tree = hclust(d, "average")
    calls = [{"deepSplit": depth} for depth in range(5)]
    calls += [{"method": "tree", "deepSplit": is_deep} for is_deep in (False, True)]
    setup = """
        load(path)
        m <- 1 - cor(expression[, 1:5000])
        tree <- hclust(as.dist(m), "average")
    """
    answers = r(setup + IN_R, path=str(data / "nci60.rda"), calls=calls)
    for arguments, expected in zip(calls, answers, strict=True):
        assert expected.max() > 40
        for distances in (m, d):
            ours = cutreeDynamic(tree, distM=distances, **arguments)
            np.testing.assert_array_equal(ours, expected)


@pytest.mark.parametrize(
    ("name", "measure", "method"),
    [
        ("usarrests", dist, "complete"),
        ("iris", dist, "average"),
        ("iris", dist, "single"),
        ("mtcars", vegdist, "average"),
        ("airquality", lambda x: daisy(x, "gower"), "average"),
        ("airquality", lambda x: dist(x) ** 2, "ward.D"),
    ],
)
def test_real_tables(r, data, name, measure, method):
    d = measure(read_csv(data / f"{name}.csv").select_dtypes("number"))
    calls = [{"minClusterSize": 5, **each} for each in VARIANTS]
    assert max(map(np.max, assert_as_in_r(r, hclust(d, method), d, calls))) > 1


@st.composite
def arguments_for(draw, tree):
    """Limits are often heights of the tree, so that they tie."""
    height, flag = st.sampled_from(tree.height.tolist()), st.booleans()
    optional = {
        "cutHeight": height | st.just(2 * float(tree.height.max())),
        "maxCoreScatter": st.sampled_from([0.3, 0.5, 1]),
        "minGap": st.sampled_from([0, 0.1, 0.25]),
        "maxAbsCoreScatter": height,
        "minAbsGap": st.just(0) | height,
        "minSplitHeight": st.sampled_from([0.1, 0.5]),
        "minAbsSplitHeight": height,
        "maxPamDist": st.just(0) | height,
        "maxDistToLabel": height,
    }
    names = draw(st.lists(st.sampled_from(list(optional)), max_size=3))
    always = {
        "minClusterSize": st.sampled_from([3, 2, 4, 5, 8, 2.5, 1, 0]),
        "method": st.sampled_from(["hybrid", "hybrid", "tree"]),
        "deepSplit": st.sampled_from([4, 3, 2, 1, 0, 1.5, 2.3, 3.7, 4.2]),
        "pamRespectsDendro": flag,
        "useMedoids": flag,
        "respectSmallClusters": flag,
    }
    return draw(st.fixed_dictionaries(always | {name: optional[name] for name in names}))


@settings(max_examples=150)
@given(
    kind=st.sampled_from(list(KINDS)),
    n=st.sampled_from([40, 70, 25, 12, 3, 2]),
    width=st.integers(1, 4),
    metric=st.sampled_from(["manhattan", "euclidean", "maximum"]),
    method=st.sampled_from(LINKAGES),
    form=st.sampled_from(["lazy", "stored", "square", "lopsided"]),
    more=st.data(),
)
def test_tables_rich_in_ties(r, kind, n, width, metric, method, form, more):
    d = dist(table(kind, n, width, seed=n), metric)
    tree, m = hclust(d, method), as_matrix(d)
    lopsided = m * (1 + table("binary", n, n) / 4) + np.eye(n)
    distances = {"lazy": d, "stored": as_dist(m), "square": m, "lopsided": lopsided}[form]
    calls = more.draw(st.lists(arguments_for(tree), min_size=4, max_size=4))
    assert_as_in_r(r, tree, distances, calls)


def test_branches_that_lie_on_a_limit(r):
    """They stand and are no clusters, which disturbs R's second stage or stops it."""
    calls = [
        {"minClusterSize": 2, "maxAbsCoreScatter": limit, "minAbsGap": 0, "useMedoids": medoids}
        for limit in (1, 2)
        for medoids in (False, True)
    ]
    stopped = []
    for seed in range(25):
        d = dist(np.round(3 * table("gaussian", 24, 2, seed)), "manhattan")
        stopped += [each is None for each in assert_as_in_r(r, hclust(d, "average"), d, calls)]
    for with_medoids in (stopped[0::2], stopped[1::2]):
        assert set(with_medoids) == {False, True}


def test_heights_that_tie_with_their_means(r):
    calls = [{"method": "tree", "minClusterSize": size, "deepSplit": True} for size in (3, 4, 6)]
    for seed in range(30):
        tree = hclust(dist(table("gaussian", 90, 2, seed)), "complete")
        step = np.random.default_rng(seed).random()
        heights = step * np.repeat([1, 2, 3, 4], [12, 26, 50, 1])
        assert_as_in_r(r, Hclust(tree.merge, heights, tree.order), np.zeros((1, 1)), calls)


def test_pieces_that_are_all_too_small_are_refused(r):
    tree = hclust(dist(table("gaussian", 12, 2, seed=10)), "average")
    code = "dynamicTreeCut::cutreeDynamic(tree, max(tree$height), 7, 'tree')"
    assert r(f"all(is.na({code}))", tree=tree)
    with pytest.raises(ValueError, match="fewer than 7 leaves"):
        cutreeDynamic(tree, tree.height.max(), 7, "tree")


@pytest.mark.parametrize("threads", [1, 3])
def test_narrow_bands_and_threads(r, monkeypatch, threads):
    monkeypatch.setattr(blocks, "_CELLS_OF_A_BAND", 1)
    monkeypatch.setattr(assignment, "_NANOSECONDS_A_PAIR", 1e6)
    d = dist(table("one_decimal", 400, 3), "manhattan")
    calls = [{"minClusterSize": 25, **each} for each in SECOND_STAGES]
    with options(threads=threads):
        assert_as_in_r(r, hclust(d, "single"), d, [*calls, {"deepSplit": 4, "minClusterSize": 6}])
        assert_as_in_r(r, hclust(d, "average"), d, calls)


def test_without_distances_it_warns_and_splits_deeply(r):
    tree = hclust(dist(table("gaussian", 200, 2)), "average")
    with pytest.warns(UserWarning, match="needs distM"):
        ours = cutreeDynamic(tree, minClusterSize=5)
    (expected,) = r(IN_R, tree=tree, m=None, calls=[{"minClusterSize": 5}])
    np.testing.assert_array_equal(ours, expected)
    assert ours.max() > cutreeDynamic(tree, minClusterSize=5, method="tree").max()


def test_labels_and_forms_of_the_distances():
    d = dist(POINTS)
    tree, frame = hclust(d, "average"), as_matrix(d)
    expected = pd.Series([0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2], POINTS.index)  # R's.
    array = frame.to_numpy() + np.diag(np.full(12, np.nan))
    array.setflags(write=False)
    for form in (d, frame, array, array.T, array.tolist(), frame.astype(int)):
        pd.testing.assert_series_equal(cutreeDynamic(tree, None, 3, distM=form), expected)

    backwards = frame.iloc[::-1, ::-1]
    for distM in (backwards, as_dist(backwards), frame.iloc[:, ::-1]):
        with pytest.raises(ValueError, match="same labels in another order") as refusal:
            cutreeDynamic(tree, None, 3, distM=distM)
        advice = re.search(r"pass (.*)\. To go .* pass (.*)", str(refusal.value)).groups()
        names = globals() | {"distM": distM, "dendro": tree}
        by_label, by_position = (eval(code, names) for code in advice)
        assert cutreeDynamic(tree, None, 3, distM=by_label).equals(expected)
        assert len(cutreeDynamic(tree, None, 3, distM=by_position)) == 12


def test_a_dist_keeps_the_r_that_it_was_made_for():
    tree = hclust(dist(table("gaussian", 120, 2)), "single")
    level = np.full((120, 120), 0.1)
    arguments = {"minClusterSize": 7, "minAbsGap": -9, "maxAbsCoreScatter": 0.1, "pamStage": False}
    with options(r_platform="macos-arm64"):
        d, on_a_mac = as_dist(level), cutreeDynamic(tree, distM=level, **arguments)
    assert not np.array_equal(cutreeDynamic(tree, distM=level, **arguments), on_a_mac)
    np.testing.assert_array_equal(cutreeDynamic(tree, distM=d, **arguments), on_a_mac)


@pytest.mark.parametrize(("scatter", "clusters"), [(np.inf, 3000), (1.5, 0)])
def test_a_long_chain_of_pairs_needs_little_memory(scatter, clusters):
    """Each pair is a cluster. Or the first is too wide, and each takes in all those before it."""
    pairs = np.cumsum(np.arange(3000) + 10.0)[:, np.newaxis] + [0, 1]
    pairs[0, 0] -= 4
    d = dist(np.append(pairs, pairs.max() + 9000))
    tree = hclust(d, "single")
    arguments = {"cutHeight": 1e9, "minClusterSize": 2, "minAbsGap": -np.inf}
    cutreeDynamic(hclust(dist(POINTS)), distM=dist(POINTS), **arguments)  # Compiles.
    tracemalloc.start()
    found = cutreeDynamic(tree, distM=d, maxAbsCoreScatter=scatter, **arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2**20
    assert found.max() == clusters


def with_a_gap():
    m = as_matrix(dist(POINTS))
    m.loc["j", "k"] = np.nan
    return m


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"dendro": [1]}, TypeError, "dendro must be an Hclust"),
        ({"distM": np.zeros((12, 11))}, ValueError, "12 by 12, .* but it is 12 by 11"),
        ({"distM": dist([1, 2])}, ValueError, "but it is 2 by 2"),
        ({"distM": np.zeros(66)}, ValueError, r"pass as_dist\(distM\)"),
        ({"distM": with_a_gap()}, ValueError, "nan for observations 'j' and 'k'"),
        ({"deepSplit": 5}, ValueError, "from 0 to 4, not 5"),
        ({"deepSplit": "deep"}, TypeError, "deepSplit must be a number"),
        ({"cutHeight": np.nan}, ValueError, "cutHeight must be a number"),
        ({"minClusterSize": -1}, ValueError, "minClusterSize must be"),
        ({"method": "static"}, ValueError, "method must be one of"),
        ({"pamStage": "FALSE"}, TypeError, "pamStage must be True or False"),
        ({"externalBranchSplitFnc": max}, ValueError, "lacks R's externalBranchSplitFnc"),
        ({"minSize": 3}, TypeError, "no argument 'minSize'"),
        ({"method": "tree", "minClusterSize": 1}, ValueError, "a branch of one leaf"),
    ],
)
def test_bad_arguments(arguments, error, words):
    d = dist(POINTS)
    good = {"dendro": hclust(d, "average"), "distM": d, "minClusterSize": 3}
    with pytest.raises(error, match=words):
        cutreeDynamic(**good | arguments)


@pytest.mark.parametrize(
    ("height", "order", "method", "words"),
    [
        ([1, 9, 2], [1, 2, 3, 4], "hybrid", "step 3 of dendro is below the cut"),
        ([1, 9, 2], [1, 2, 3, 4], "tree", "go down at step 3"),
        ([1, 2, 9], [1, 3, 2, 4], "tree", "branches cross"),
        ([1, 2, 1e308], [1, 2, 3, 4], "tree", "too large"),
    ],
)
def test_bad_trees(height, order, method, words):
    tree = Hclust([[-1, -2], [-3, -4], [1, 2]], height, order)
    with pytest.raises(ValueError, match=words):
        cutreeDynamic(tree, 5, 2, method, np.ones((4, 4)))


def test_the_old_name_of_the_farthest_distance_warns():
    with pytest.warns(FutureWarning, match="maxPamDist"):
        cutreeDynamic(hclust(dist(POINTS)), distM=dist(POINTS), maxDistToLabel=1)


@pytest.mark.parametrize("d", [dist(POINTS), as_matrix(dist(POINTS))])
def test_distances_in_the_place_of_the_height(d):
    with pytest.raises(TypeError, match="by name, as distM=d"):
        cutreeDynamic(hclust(dist(POINTS)), d)


def test_modules_from_topological_overlap(r, data):
    """As in WGCNA's tutorial. The overlap passes through a BLAS, so it comes from R."""
    genes = read_rdata(data / "nci60.rda")["expression"].iloc[:, :500]
    script = """
        adjacency <- abs(cor(genes))^3
        a <- adjacency - diag(500)
        overlap <- (a %*% a + a) / (outer(rowSums(a), rowSums(a), pmin) + 1 - a)
        apart <- 1 - overlap - diag(500)
        tree <- hclust(as.dist(apart), method = "average")
        list(adjacency, apart, dynamicTreeCut::cutreeDynamic(dendro = tree, distM = apart,
            deepSplit = 2, pamRespectsDendro = FALSE, minClusterSize = 15, verbose = 0))
    """
    adjacency, apart, expected = r(script, genes=genes)
    with options(r_version=r.version):
        assert_same_bits(base.power(abs(cor(genes)), 3), adjacency)
    tree = hclust(as_dist(apart), method="average")
    ours = cutreeDynamic(tree, distM=apart, deepSplit=2, pamRespectsDendro=False, minClusterSize=15)
    np.testing.assert_array_equal(ours, expected)
    assert ours.max() > 3
