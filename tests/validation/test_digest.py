"""Large values in recordings."""

import hashlib
import struct
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from pyhclust import Dist, Hclust, KMeans, cutree, dist
from pyhclust.validation import Digest, assert_identical, compare
from pyhclust.validation._digest import digest_of
from pyhclust.validation._recordings import RecordedR
from tests.cases import table
from tests.exact import assert_same_bits


def same(a, b):
    return not digest_of(a).differing(digest_of(b))


@pytest.fixture
def replayed(tmp_path):
    """The answer to one call, once it has been through a file."""

    def call(code, keep_whole=False, **values):
        for record in (True, False):
            r = RecordedR(tmp_path / "answers.json", record, "")
            r.keep_whole = keep_whole
            try:
                answer = r(code, **values)
            finally:
                r.close()
        return answer

    return call


@pytest.mark.live_r
def test_the_distances_of_10000_rows_are_not_committed(replayed, tmp_path):
    x = table("gaussian", 10_000, 3)
    code = "d <- dist(x); tree <- hclust(d); list(d = d, tree = tree, k = cutree(tree, 5))"
    answer = replayed(code, x=x)
    assert (tmp_path / "answers.json").stat().st_size < 500_000
    assert_same_bits(cutree(answer["tree"], 5), answer["k"])

    digest_of(dist(x[:9]))  # Compiling takes memory too.
    tracemalloc.start()
    ours = digest_of(dist(x))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # A tenth of the distances.
    assert_identical(ours, answer["d"])

    changed = np.array(dist(x))
    changed[31_415_926] = np.nextafter(changed[31_415_926], 99)
    ((start, stop),) = answer["d"].differing(digest_of(changed))
    assert start <= 31_415_926 < stop < start + 800_000
    assert not compare(changed, answer["d"])


@pytest.mark.live_r
@pytest.mark.parametrize(
    "code",
    [
        "matrix(c(NA, NaN, -0, Inf, 1:29996 / 7), 100, dimnames = list(NULL, paste0('g', 1:300)))",
        "matrix(c(NA, 2:120000), 60000, dimnames = list(paste('row', 1:60000), NULL))",
        "array(1:30000 / 3, c(10, 30, 100))",
        "table(a = 1:50, b = 1:50, c = 1:50)",
        "setNames(c(NA, 1:100000 / 3), 0:100000)",
        "factor(rep(c('a', NA, 'null', 'Zo\\u00eb \"1\"'), 30000))",
        "cluster::daisy(quakes[1:300, ])",
        """data.frame(x = 1:9000 / 7, n = c(NA, 1:8999), f = gl(3, 3000), s = c('a', NA, 'NA'),
            day = as.Date('2020-01-01') + 1:9000, yes = c(TRUE, NA, FALSE))[-2, ]""",
    ],
)
def test_a_recorded_digest_is_that_of_the_value(r, replayed, code):
    stored, expected = replayed(f"list(inner = list({code}))")["inner"][0], digest_of(r(code))
    assert isinstance(stored, Digest)
    for part in ("kind", "shape", "hashes", "unordered", "samples"):
        assert repr(getattr(stored, part)) == repr(getattr(expected, part))
    for ours, theirs in zip(stored.labels, expected.labels, strict=True):
        if isinstance(theirs, Digest):
            assert same(ours, theirs)
        else:
            assert ours is theirs is None or ours.tolist() == theirs.tolist()


@pytest.mark.live_r
def test_trees_and_clusters_stay_whole_and_leave_their_input_behind(replayed, tmp_path):
    x = table("gaussian", 400, 60)
    code = """list(cluster::agnes(x, keep.diss = TRUE), kmeans(x, x[1:2, ]), 1:100000 %% 3,
        structure(1, data = x), cluster::pam(x, 2, keep.diss = TRUE))"""
    tree, means, clusters, _, medoids = replayed(code, x=x)
    assert (type(tree), tree.dist_method, type(means)) == (Hclust, "euclidean", KMeans)
    assert (len(clusters), len(medoids.clustering)) == (100_000, 400)
    assert (medoids.diss.n, medoids.data.shape) == (400, (400, 60))
    assert (tmp_path / "answers.json").stat().st_size < 600_000


@pytest.mark.live_r
def test_the_advice_to_keep_a_value_whole_works(replayed):
    x = table("gaussian", 300, 2)
    with pytest.raises(TypeError, match=r"recorded_r\.keep_whole = True"):
        np.asarray(replayed("dist(x)", x=x))
    whole = replayed("dist(x)", keep_whole=True, x=x)
    assert isinstance(whole, Dist)
    assert_same_bits(dist(x), whole)


@pytest.mark.parametrize(
    "use",
    [
        np.asarray,
        list,
        len,
        dist,
        lambda digest: digest[0],
        lambda digest: digest == np.ones(6),
        lambda digest: np.ones(6) != digest,
        lambda digest: 2 * digest,
        lambda digest: digest.tolist(),
        lambda digest: np.testing.assert_allclose(np.ones(6), digest),
    ],
)
def test_a_digest_is_no_array(use):
    with pytest.raises((TypeError, AttributeError), match=r"digest.*assert_identical"):
        use(digest_of(np.ones(6)))


def test_only_the_cells_count():
    x = np.array([[1.0, np.nan], [0.0, 3.0], [1.0, -(2.0**40)]])
    masked = np.ma.masked_invalid(x).astype(object).filled(0).astype(np.int64)
    frame = pd.DataFrame({"a": [True, False, True], "b": pd.array([None, 3, -(2**40)])})
    for other in (np.ma.array(masked, mask=np.isnan(x)), frame, np.asfortranarray(x), x * 1):
        assert same(x, other)
    assert same(pd.Categorical([2, None, 10]), np.array(["2", None, "10"], object))
    assert same(dist([0, 1, 5]), np.array([[1], [5], [4]]))
    assert not same([0.0], [-0.0])
    assert not same([1], ["1"])
    assert not same([2**60], [2**60 + 1])
    assert not same(x, x.T)


@pytest.mark.parametrize("shape", [(1,), (7,), (70_001,), (3, 5), (9000, 10), (4, 200), (5, 4, 3)])
def test_any_changed_cell_is_located(shape):
    random = np.random.default_rng(0)
    x = random.random(shape)
    before = digest_of(x)
    assert before.samples == tuple(x.ravel("F")[before.positions])
    for position in (0, x.size - 1, *random.integers(x.size, size=10)):
        changed = x.copy()
        changed[np.unravel_index(position, shape, "F")] += 2.0**-52
        ((start, stop),) = before.differing(digest_of(changed))
        assert start <= position < stop


def test_the_explanation():
    frame = pd.DataFrame(np.arange(300.0).reshape(100, 3), columns=[*"abc"])
    digest = digest_of(frame)
    where, sample = digest.explain(digest_of(frame.assign(b=frame["b"] * 2)), ("R", "Python"))
    assert "in 21 of the 63 blocks" in where
    assert "from row 1, column 'b' to row 4, column 'b'" in where
    assert "column 'b', is 10.0 in R and 20.0 in Python" in sample
    assert "another order" in digest.explain(digest_of(frame[::-1]))[-1]
    assert digest.explain(digest_of(frame.T)) == [
        "a has 100 x 3 values, and b has 3 x 100 values.",
        "Both hold the same values, in another order.",
    ]
    of_dist = digest_of(dist(pd.Series([0, 1, 5, 9], [*"pqrs"])))
    pairs = ["pq", "pr", "ps", "qr", "qs", "rs"]
    assert [of_dist.place(at) for at in range(6)] == [f"rows {a!r} and {b!r}" for a, b in pairs]


def test_the_hashes_that_recordings_hold_never_change():
    """The first 16 digits of the SHA-256 of the cells, as docs/recordings.md defines them."""

    def hashed(*cells):
        return hashlib.sha256(b"".join(cells)).hexdigest()[:16]

    frame = pd.DataFrame({"n": [1, None] * 32, "text": ["Zoë", None] * 32})
    missing, text = struct.pack("<Q", 0x7FF8 << 48), hashlib.sha256("Zoë".encode()).digest()[:8]
    expected = [hashed(struct.pack("<d", 1), missing)] * 32 + [hashed(text, missing)] * 32
    assert list(digest_of(frame).hashes) == expected
