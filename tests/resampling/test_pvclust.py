import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyhclust import as_dist, cor, cutree, dist, options, pvclust, pvpick, read_csv, runif, set_seed
from pyhclust._resampling.pvclust import distances, estimates
from pyhclust._resampling.pvclust.fit import fitted
from pyhclust._runtime.buffers import aligned, padded, row_stride
from pyhclust.validation import assert_identical
from tests.cases import LINKAGES, METRICS, table
from tests.exact import assert_same_bits
from tests.resampling.against_r import assert_pvclust_as_in_r, assert_same_pvclust, pvclust_in_r

DATA = Path(__file__).parents[2] / "fixtures/data"
CARS, AIR = read_csv(DATA / "mtcars.csv"), read_csv(DATA / "airquality.csv")
FEW = {"nboot": 25, "r": [0.5, 0.8, 1, 1.3]}


def ratings(n, width, levels=3, gaps=0.0):
    rng = np.random.default_rng(n + width)
    x = rng.integers(levels, size=(n, width)) / 10
    return np.where(rng.random(x.shape) < gaps, np.nan, x)


def copies():
    """Columns that correlate alike in exact arithmetic, so that rounding alone orders them."""
    x = table("gaussian", 30, 3)
    return np.column_stack([x, 3 * x + 0.1, x / 7, -x])


@pytest.fixture
def routes(monkeypatch):
    """How many replicates were estimated, and how many were then measured as R does."""
    taken = Counter()

    def counted(name, step):
        return lambda *given: taken.update({name: len(given[1])}) or step(*given)

    for name in ("quick", "exact"):
        step = getattr(distances._ByCorrelation, name)
        monkeypatch.setattr(distances._ByCorrelation, name, counted(name, step))
    return taken


@pytest.mark.parametrize("x", [CARS, AIR], ids=["cars", "air"])
def test_the_defaults(r, x):
    ours = assert_pvclust_as_in_r(r, x, nboot=60)
    assert ours.hclust.labels.equals(x.columns)
    assert (ours.hclust.method, ours.hclust.dist_method) == ("average", "correlation")


@pytest.mark.parametrize("linkage", LINKAGES)
def test_estimates_settle_clear_choices(r, linkage, routes):
    x = table("gaussian", 40, 19) + ratings(40, 19, gaps=0.1)
    assert_pvclust_as_in_r(r, x, method_hclust=linkage, **FEW)
    assert routes == {"quick": 100}


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(
    "x", [copies(), ratings(14, 9), ratings(18, 8, 2, 0.1)], ids=["copies", "ratings", "gaps"]
)
def test_ties_are_left_to_the_arithmetic_of_r(r, x, linkage, routes):
    method = "abscor" if linkage in LINKAGES[::2] else "correlation"
    assert assert_pvclust_as_in_r(r, x, method_hclust=linkage, method_dist=method, **FEW)
    assert routes["exact"] >= 5


def test_trusting_the_estimates_on_ties_would_be_wrong(r, monkeypatch):
    def overconfident(*arguments):
        estimates.estimate(*arguments)
        arguments[-1][:] = 0

    monkeypatch.setattr(distances, "estimate", overconfident)
    (expected, _), _ = pvclust_in_r(r, copies(), **FEW)
    assert not pvclust(copies(), iseed=1, **FEW).count.equals(expected.count)


def awkward_tables():
    x, gaps = table("gaussian", 30, 18), ratings(30, 18, gaps=0.2) * 0
    yield "far from zero", x + 1e9
    yield "an outlier", np.vstack([x, 1e4 * x[:1]]) + np.vstack([gaps, gaps[1:2]])
    yield "two levels", x * 1e-3 + (np.arange(30) % 15 == 0)[:, np.newaxis] + gaps
    yield "mixed scales", x * 10.0 ** np.arange(-45, 45, 5) + gaps
    yield "long", table("heavy_tailed", 3000, 5)


@pytest.mark.parametrize("platform", ["x86_64", "macos-arm64"])
@pytest.mark.parametrize("x", [pytest.param(x, id=name) for name, x in awkward_tables()])
def test_the_bound_holds_with_room_to_spare(x, platform):
    (n, p), between = x.shape, distances.between_columns(x, "correlation", "pairwise")
    samples, errors = np.random.default_rng(0).integers(n, size=(50, n)), np.empty(50)
    quick, exact = (aligned(50, padded(p), row_stride(p)) for _ in range(2))
    between.quick(samples, quick, errors)
    with options(r_platform=platform):
        between.exact(samples, exact)
    upper, is_bounded = (slice(None), *np.triu_indices(p, 1)), np.isfinite(errors)
    assert is_bounded.sum() >= 5
    assert (np.abs(quick[upper] - exact[upper]).max(axis=1) < errors / 8)[is_bounded].all()


@pytest.mark.parametrize("scale", [1e-170, 1e-70, 1e70, 1e152])
def test_extreme_sizes(r, scale):
    assert assert_pvclust_as_in_r(r, table("gaussian", 12, 5) * scale, nboot=5)


@pytest.mark.parametrize("use", ["all.obs", "complete", "everything", "na.or", "pairwise"])
@pytest.mark.parametrize("x", [CARS, AIR, ratings(9, 4, 9, 0.2)], ids=["cars", "air", "gaps"])
def test_use_cor(r, x, use):
    assert_pvclust_as_in_r(r, x, use_cor=use, **FEW)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "x", [CARS, ratings(6, 19), ratings(7, 5, gaps=0.3)], ids=["cars", "ratings", "gaps"]
)
def test_the_metrics_of_dist(r, x, metric):
    linkage = LINKAGES[(METRICS.index(metric) + len(x)) % 8]
    assert_pvclust_as_in_r(r, x, method_dist=metric, method_hclust=linkage, **FEW)


@pytest.mark.parametrize("x", [CARS.round(), AIR.round(), 10 * ratings(9, 6, gaps=0.05)])
def test_uncentered(r, x):
    """R's BLAS cannot round sums of whole numbers."""
    assert assert_pvclust_as_in_r(r, x, method_dist="uncentered", **FEW)


@pytest.mark.parametrize("name", ["c", "ca", "a", "u", "euclidian", "m", "pearson", ""])
def test_abbreviations(r, name):
    assert_pvclust_as_in_r(r, CARS.round(), method_dist=name, nboot=2, r=1)


def test_a_function_gets_the_frame_and_may_draw(r):
    def noisy(x):
        assert x.columns.equals(CARS.columns)
        return as_dist(1 - cor(x, method="spearman")) + runif(55) / 10

    ours = pvclust(CARS.astype(object), method_dist=noisy, nboot=8, r=[1, 1.5, 2], iseed=1)
    function = "function(x) as.dist(1 - cor(x, method = 'spearman')) + runif(55) / 10"
    code = "pvclust::pvclust(x, 'average', %s, nboot = 8, r = 2:4 / 2, iseed = 1, quiet = TRUE)"
    assert_same_pvclust(ours, r(code % function, x=CARS))


@pytest.mark.parametrize(
    "shares",
    [1, 0.7, [1.4, 0.5, 0.505, 1], [1, 1.001], [0.01, 1], [0.02, 1], [-1, 1], [1, np.nan], [1, 30]],
    ids=str,
)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_the_sizes(r, shares, form):
    x = form(table("gaussian", 90, 4))
    assert_pvclust_as_in_r(r, x, method_dist="euclidean", nboot=10, r=shares)


def test_the_default_sizes_round_as_in_r(r):
    assert 62 / 90 in assert_pvclust_as_in_r(r, table("gaussian", 90, 2), nboot=1).r


def test_without_iseed_the_stream_goes_on(r):
    with options(r_version="3.5"):
        set_seed(3)
        runif(2)
        ours = pvclust(AIR, **FEW)
    code = """suppressWarnings(set.seed(3, sample.kind = "Rounding")); runif(2)
    pvclust::pvclust(x, nboot = nboot, r = shares, quiet = TRUE)"""
    assert_same_pvclust(ours, r(code, x=AIR, nboot=FEW["nboot"], shares=FEW["r"]))


def test_the_fit(r):
    rng, shares = np.random.default_rng(1), np.arange(5, 15) / 10
    trends = rng.uniform(-0.6, 1.6, (300, 2)) @ np.array([shares - 0.5, 1.4 - shares]) / 0.9
    counts = rng.binomial(1000, trends.clip(0, 1))
    halves = [[k, 1000 - k, *[0, 1000] * 4] for k in range(2, 500, 7)]
    counts = np.vstack([counts, halves, [1] * 10, [999] * 10, [2] * 10, [998] * 10, [500] * 10])
    code = """t(apply(counts, 1, function(count) {
        fit <- pvclust::msfit(count / 1000, r, rep(1000, 10))
        unname(c(fit$p, fit$se, fit$coef, fit$pchi))
    }))"""
    ours = [fitted(each, shares, 1000) for each in counts]
    np.testing.assert_allclose(ours, r(code, counts=counts, r=shares), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"data": CARS.assign(wt=1)}, ValueError, "column 'wt' .* constant"),
        ({"data": [[1, None, 1], [2, None, 3], [None, 1, 2], [None, 2, 5]]}, ValueError, "1 and 2"),
        ({"data": CARS.assign(wt="heavy")}, ValueError, "'wt'"),
        ({"data": CARS["wt"]}, ValueError, "two or more"),
        ({"data": dist(CARS)}, ValueError, "Dist.*pass x.T"),
        ({"method_dist": dist(CARS.T)}, TypeError, "cannot be a Dist.*function"),
        ({"method_dist": "spearman"}, ValueError, "'abscor'.*lambda x: as_dist"),
        ({"method_dist": dist}, ValueError, r"dist\(x.T\)"),
        ({"method_dist": cor}, TypeError, "as_dist"),
        ({"method_hclust": "nearest"}, ValueError, "method_hclust.*average"),
        ({"nboot": 0}, ValueError, "nboot"),
        ({"r": []}, ValueError, "each r"),
        ({"r": [1, 1e12]}, MemoryError, "resampling"),
        ({"n_jobs": 0}, ValueError, "n_jobs"),
        ({"n_jobs": 1.5}, TypeError, "n_jobs"),
        ({"parallel": True}, ValueError, "n_jobs"),
        ({"store": True}, ValueError, "store"),
        ({"weight": True}, ValueError, "weight"),
        (
            {"data": [[0, 6e299], [0, 0]], "method_dist": "manhattan", "r": [1, 2]},
            ValueError,
            "Scale the data down",
        ),
    ],
)
def test_bad_input(arguments, error, words):
    with pytest.raises(error, match=words):
        pvclust(**{"data": CARS, "nboot": 20, "iseed": 1} | arguments)


@pytest.fixture(scope="module")
def result():
    return pvclust(CARS, nboot=50, r=[0.7, 0.85, 1, 1.2, 1.4], iseed=1)


def test_the_result_is_no_tree_but_has_one(result):
    with pytest.raises(TypeError, match=r"Pass tree\.hclust$"):
        cutree(result, 2)


@pytest.mark.parametrize(("a", "b", "count"), [(0.5, 1.4, 10), (0.3, 2.0, 18)])
def test_the_docs_recipe_for_seq(r, a, b, count):
    assert_same_bits(np.minimum(a + 0.1 * np.arange(count), b), r("seq(a, b, 0.1)", a=a, b=b))


@pytest.mark.parametrize("max_only", [True, False])
@pytest.mark.parametrize("kind", ["geq", "leq", "gt", "lt"])
def test_pvpick(r, result, kind, max_only):
    for pv, alpha in ("au", 0.9), ("si", 0.5), ("bp", result.edges["bp"][4]), ("au", 1):
        ours = pvpick(result, alpha, pv, kind, max_only)
        given = {"x": result, "a": alpha, "pv": pv, "kind": kind, "only": max_only}
        expected = r("pvclust::pvpick(x, a, pv, kind, only)", **given)
        if "edges" in expected:
            assert_identical(ours, expected)
        else:
            assert (ours.clusters, len(ours.edges)) == ([], 0)


def test_the_result_prints_pickles_and_crosses(r, result):
    printed = r("library(pvclust); capture.output(print(x))", x=result)
    assert repr(result) == "\n".join(printed).strip()
    for again in pickle.loads(pickle.dumps(result)), r("x", x=result):
        assert_identical(again, result)
        assert_same_bits(again.edges, result.edges)
