"""The forms in which tables and missing values arrive."""

import subprocess
import sys
from fractions import Fraction

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import pyhclust as ph
from pyhclust import base
from tests.cases import table
from tests.exact import assert_same_bits

ARRESTS = ph.read_csv("fixtures/data/usarrests.csv", row_names=1)
D = ph.dist(ARRESTS)
NA = -(2**31)


def test_kmeans_of_a_dist():
    assert ph.kmeans(D, 2, generator=ph.Generator(1)).size.tolist() == [21, 29]


@pytest.mark.parametrize(
    ("ours", "code"),
    [
        (ph.scale, "scale(d)"),
        (lambda d: ph.scaling(d).scale, "attr(scale(d), 'scaled:scale')"),
        (ph.dist, "c(dist(d))"),
        (lambda d: ph.kmeans(d, 3, generator=ph.Generator(1)).centers, "kmeans(d, 3)$centers"),
        (lambda d: ph.kmeans(d, d, algorithm="L").size, "kmeans(d, d, algorithm = 'L')$size"),
        (lambda d: ph.diana(d, False).height, "as.hclust(cluster::diana(d, FALSE))$height"),
        (lambda d: [ph.cor(d, d**2)], "cor(d, d^2)"),
        (lambda d: [base.sum(d), base.mean(d), base.sd(d)], "c(sum(d), mean(d), sd(d))"),
        (ph.matrix, "matrix(d)"),
        (lambda d: ph.Generator(1).sample(d, 5), "sample(d, 5)"),
    ],
)
def test_a_dist_is_a_square_or_a_vector_as_in_r(r, ours, code):
    assert_same_bits(ours(D), r(f"set.seed(1); unname({code})", d=D))


def test_the_square_form_keeps_its_labels():
    scaled = ph.scale(D)
    assert scaled.index.equals(ARRESTS.index)
    assert scaled.columns.equals(ARRESTS.index)
    assert ph.kmeans(D, 2).cluster.index.equals(ARRESTS.index)


@pytest.mark.parametrize(
    "function",
    [ph.heatmap, base.rowSums, base.colSums, base.rowMeans, lambda d: base.var(d, margin=1)],
)
def test_where_r_refuses_a_dist(function):
    with pytest.raises(ValueError, match=r"as_matrix\(x\)"):
        function(D)


WHOLE = np.array([[1, 2, 3], [NA, 5, 9], [7, NA, 1], [4, 4, 0]], np.int32)


@pytest.mark.parametrize(
    "x",
    [
        WHOLE,
        pd.DataFrame(WHOLE),
        pd.DataFrame(WHOLE).astype({2: float}),
        [list(row) for row in WHOLE],
        [[*row[:2], float(row[2])] for row in WHOLE],
        list(np.ma.masked_equal(WHOLE.astype(float), NA)),
        np.ma.masked_equal(WHOLE.astype(object), NA),
    ],
)
def test_missing_values_in_other_forms(r, x):
    code = "c(dist(matrix(c(1L, NA, 7L, 4L, 2L, 5L, NA, 4L, 3L, 9L, 1L, 0L), 4)))"
    assert_same_bits(ph.dist(x), r(code))


def test_an_integer_na_in_a_vector(r):
    column = WHOLE[:, 0]
    assert_same_bits([base.mean(column, na_rm=True)], r("mean(c(1L, NA, 7L, 4L), na.rm = TRUE)"))
    assert ph.table(column).to_dict() == ph.table(pd.Series(column)).to_dict() == {1: 1, 4: 1, 7: 1}


def test_the_same_number_in_a_wider_type_is_a_number():
    assert np.asarray(ph.dist([NA, 0])).tolist() == [2.0**31]


@pytest.mark.live_r
def test_objects_of_rpy2():
    script = """if True:
        from rpy2.robjects import r
        import numpy as np, pyhclust, pytest
        expected = list(r("x <- matrix(c(1L, NA, 7L, 2L, 5L, 3L), 3); c(dist(x))"))
        assert list(pyhclust.dist(r("x"))) == list(pyhclust.dist(np.asarray(r("x")))) == expected
        assert np.isnan(pyhclust.base.sum(list(r("c(1L, NA)"))))
        for refused in ("USArrests", "factor(c(5, 9))"):
            with pytest.raises(TypeError, match="pandas2ri"):
                pyhclust.dist(r(refused))
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("wrap", [scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_sparse_matrices(r, wrap):
    x = table("small_integers", 30, 6)
    assert_same_bits(ph.dist(wrap(x)), r("c(dist(x))", x=x))


@pytest.mark.parametrize("wrap", [np.asarray, scipy.sparse.csr_matrix])
def test_anndata(r, wrap):
    cells = anndata.AnnData(wrap(ARRESTS.to_numpy(float)), pd.DataFrame(index=ARRESTS.index))
    d = ph.dist(cells)
    assert_same_bits(d, r("c(dist(USArrests))"))
    assert list(d.labels) == list(ARRESTS.index)


@pytest.mark.parametrize("huge", [10**400, -Fraction(10**400, 3)])
def test_a_number_past_the_largest_double(huge):
    with pytest.raises(ValueError, match=r"row 2 .* too large.*infinity"):
        ph.dist([1, huge])


def test_diana_of_a_matrix_or_vector_of_distances(r):
    m = table("one_decimal", 12, 12) ** 2
    expected = r("as.hclust(cluster::diana(m, diss = TRUE))$height", m=m)
    assert_same_bits(ph.diana(m, diss=True).height, expected)
    assert_same_bits(ph.diana(np.asarray(ph.as_dist(m)), True).height, expected)


def test_labels_for_as_dist():
    for m in ([1, 4, 2], ph.as_matrix(ph.as_dist([1, 4, 2])), ph.as_dist([1, 4, 2])):
        assert list(ph.as_dist(m, labels=["a", "b", "c"]).labels) == ["a", "b", "c"]
        with pytest.raises(ValueError, match="2 labels for 3"):
            ph.as_dist(m, labels=["a", "b"])


@pytest.mark.parametrize("row", [0, 7, 49])
@pytest.mark.parametrize("use", [ph.hclust, ph.diana, lambda d: ph.silhouette([1, 2] * 25, d)])
def test_a_constant_row_is_named(row, use):
    x = ARRESTS.copy()
    x.iloc[row] = 3
    with pytest.warns(RuntimeWarning, match="constant"):
        d = ph.as_dist(1 - ph.cor(x.T))
    with pytest.raises(ValueError, match=f"every distance from row '{x.index[row]}'.*constant"):
        use(d)
