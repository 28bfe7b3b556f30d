"""Each mistake is named, and nothing else is given its name."""

from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.stats import zscore

from pyhclust import as_dist, base, cutree, dist, hclust, kmeans, matrix, read_csv, scale
from pyhclust.validation import compare

DATA = Path(__file__).parents[2] / "fixtures/data"
ARRESTS = read_csv(DATA / "usarrests.csv", row_names=1).astype(float)
AIR = read_csv(DATA / "airquality.csv").astype(float).reset_index(drop=True)
X, Z = ARRESTS.to_numpy(), scale(ARRESTS)
TREE = hclust(dist(Z))
NOISE = np.random.default_rng(0).normal(size=X.shape)


def stored(d):
    """As R's arrive: without their points."""
    return as_dist(np.asarray(d))


def from_one(frame):
    return frame.set_axis(frame.index + 1)


MISTAKES = {
    "column lost or left in": [
        (ARRESTS, ARRESTS.drop(columns="Rape"), "Only a has column 'Rape'"),
        (X, X[:, [0, 1, 3]], "Only a has column 3"),
        (ARRESTS, ARRESTS.reset_index(), "as its row labels"),
        (stored(dist(X[:, 1:])), dist(X), "leave out column 1 of the 4"),
        (stored(dist(X)), dist(X[:, 1:]), "lost in b, or left in a"),
    ],
    "column order": [
        (ARRESTS, ARRESTS.sort_index(axis=1), "b is sorted by label"),
        (X, X[:, [0, 2, 1, 3]], "column 2 of a is column 3 of b"),
    ],
    "row order": [
        (ARRESTS, ARRESTS.sort_values("Rape"), "b is sorted by column 'Rape'"),
        (X, ARRESTS.sort_values("Rape").to_numpy(), "b is sorted by column 4"),
        (from_one(AIR), AIR.sort_values("Wind").iloc[::-1], "b is sorted by column 'Wind'"),
        (ARRESTS["Rape"], ARRESTS["Rape"][::-1], "reversed"),
        (dist(ARRESTS), dist(ARRESTS.sort_values("Rape")), "another order"),
        (stored(dist(X)), dist(X[::-1]), "another order"),
    ],
    "rows dropped": [
        (from_one(AIR.dropna()), AIR, "a has dropped 42 rows with missing values"),
        (AIR.to_numpy(), AIR.dropna().to_numpy(), "b has dropped 42 rows with missing values"),
        (ARRESTS, ARRESTS[ARRESTS["Murder"] < 17], "Only a has row 'Georgia'"),
        (Z, scale(ARRESTS[1:]), "In what both have, 196 of 196 values differ"),
        (dist(ARRESTS), dist(ARRESTS[1:]), "'Alabama'"),
    ],
    "transposed": [
        (ARRESTS, ARRESTS.T, "no value differs"),
        (X, X.T, "no value differs"),
        (X[:4], X[:4].T, "transposed"),
        (stored(dist(X.T)), dist(X), "has 4 columns"),
    ],
    "filled by row": [(matrix(X.ravel(), 50), X, "a by column, and b by row")],
    "no scaling": [
        (Z, ARRESTS, "b is not scaled"),
        (scale(AIR), AIR, "b is not scaled"),
        (Z, ARRESTS - ARRESTS.mean(), "centred, but not scaled"),
        (scale(X.T).T, X, "each row"),
        (stored(dist(Z)), dist(X), "The data of b is not scaled"),
        (stored(dist(X)), dist(Z), "Only the data of b is standardised"),
    ],
    "no centring": [(Z, ARRESTS / ARRESTS.std(), "scaled, but not centred")],
    "other scaling": [(ARRESTS, ARRESTS / ARRESTS.max(), "centre and scale")],
    "scaled by row": [(scale(X), scale(X.T).T, "a is scaled by column, and b by row")],
    "n for n - 1": [
        (Z, zscore(X), "b is larger by sqrt(n / (n - 1)) for n = 50"),
        (scale(X.T).T, zscore(X, axis=1), "n = 4"),
        (scale(AIR), zscore(AIR, nan_policy="omit"), "b is scaled with n"),
        (base.var(X, margin=2), X.var(axis=0), "a is larger by n / (n - 1) for n = 50"),
        (base.sd(X[:, 0]), X[:, 0].std(), "n = 50"),
        (stored(dist(Z)), dist(zscore(X)), "n = 50"),
        (TREE, hclust(dist(zscore(X))), "b is larger"),
    ],
    "base of logarithm": [
        (np.log2(ARRESTS), np.log(ARRESTS), "2 in a, and e in b"),
        (np.log(AIR), np.log10(AIR), "e in a, and 10 in b"),
        (dist(np.log10(X)), dist(np.log2(X)), "10 in a, and 2 in b"),
        (np.log2(7), np.log(7), "2 in a"),
    ],
    "no logarithm": [(np.log2(X + 1), X, "a has log2(x + 1)")],
    "pseudocount": [(np.log10(X + 1), np.log10(X), "b has log10(x) where")],
    "single precision": [
        (ARRESTS, ARRESTS.astype("float32"), "of b are in single"),
        (Z, zscore(X.astype("float32"), ddof=1).astype(float), "of b are in single"),
        (Z, scale(X.astype("float32")), "about 7 digits"),
        (dist(X), dist(X.astype("float32")), "about 7 digits"),
    ],
    "rounded": [(Z, Z.round(3), "3 decimals")],
    "last bits": [(Z, zscore(X / 7, ddof=1), "last place")],
    "renumbered": [
        (cutree(TREE, 4), fcluster(TREE.to_linkage(), 4, "maxclust"), "only numbered otherwise"),
        (cutree(TREE, 4), cutree(TREE, 4) - 1, "1 is 0"),
        (Z.assign(k=cutree(TREE, 3)), Z.assign(k=4 - cutree(TREE, 3)), "1 is 3"),
        (kmeans(X, X[:3]), kmeans(X, X[2::-1]), "At ['cluster']"),
    ],
    "counted from 0": [(TREE.order, TREE.leaves, "minus 1")],
    "missing values": [(AIR, AIR.fillna(0), "b has 0")],
    "sign": [(Z, Z * [1, -1, 1, -1], "opposite sign")],
    "factor": [(X, X * 1.1, "times 1.1"), (X[:, 0], X[:, 0] * 1.1, "times 1.1")],
    "squared": [(dist(X), dist(X) ** 2, "squares")],
    "metric": [
        (dist(X), dist(X, "manhattan"), "manhattan in b"),
        (stored(dist(X, "maximum")), dist(X), "maximum in a"),
    ],
}


@pytest.mark.parametrize(
    ("cause", "a", "b", "words"),
    [
        pytest.param(cause, *case, id=f"{cause} {number}")
        for cause, cases in MISTAKES.items()
        for number, case in enumerate(cases)
    ],
)
def test_names_the_mistake(cause, a, b, words):
    report = compare(a, b)
    assert report.cause == cause, report
    assert words in str(report)
    assert compare(b, a).cause == cause


def test_another_parsers_last_bit(tmp_path):
    path = tmp_path / "x.csv"
    np.savetxt(path, np.random.default_rng(0).normal(size=50_000), "%.15g", header="x", comments="")
    assert compare(read_csv(path), np.loadtxt(path, skiprows=1)).cause == "parser"


def with_cell(x, at, value):
    x = np.array(x)
    x[at] = value
    return x


LONG = np.random.default_rng(1).normal(size=(5_000, 20))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (X, X + NOISE),
        (X, with_cell(X, (3, 1), 2 * X[3, 1])),
        (X, with_cell(X, (3, 0), 9)),
        (Z, with_cell(X, (3, 1), 0)),
        (X, X[1:] + NOISE[1:]),
        (X, NOISE.T),
        (LONG, with_cell(LONG / np.log(2), (4_999, 19), 0)),
        (LONG, with_cell(np.nextafter(LONG, 9), (4_999, 19), 0)),
        (cutree(TREE, 4), with_cell(cutree(TREE, 4), 0, 2)),
        (cutree(TREE, 4), cutree(TREE, 5)),
        (dist(X), dist(X + NOISE)),
        ([10**15, 3], [10**15 + 1, 3]),
        *((2, 4), (3, 2), (10, 11), (50, 49), (3.2, 3), (1.0, 1.000001), (100, 2), (8, 3)),
    ],
)
def test_invents_no_cause(a, b):
    report = compare(a, b)
    assert not report
    assert report.cause is None, report
