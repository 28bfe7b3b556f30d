"""Sizes that R cannot reach, and the memory that they take."""

import tracemalloc

import numpy as np
import pytest

from pyhclust import as_dist, dist, hclust, options
from tests.cases import LINKAGES, table
from tests.exact import assert_same_bits


def peak_bytes(work):
    work()  # Compiling allocates too.
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_more_rows_than_r_takes(r):
    """Copies of one table, far apart: each must merge as R merges the table alone."""
    part, copies = table("small_integers", 100, 5), 660
    x = np.column_stack([np.tile(part, (copies, 1)), np.repeat(1e3 * np.arange(copies), 100)])
    expected = r("hclust(dist(x))", x=part)
    tree = hclust(dist(x))
    assert tree.n == 66_000
    assert_same_bits(tree.height[: 99 * copies], np.repeat(expected.height, copies))
    assert tree.order[tree.order <= 100].tolist() == expected.order.tolist()


@pytest.mark.parametrize("method", LINKAGES)
def test_a_ready_matrix_needs_less_than_one_more_and_is_untouched(method):
    vector = np.array(dist(table("gaussian", 2500, 30)))
    d = as_dist(vector)
    assert peak_bytes(lambda: hclust(d, method)) < vector.nbytes
    assert_same_bits(d, vector)


def test_what_cannot_fit_is_refused_with_its_size():
    d = dist(np.arange(1_000_000.0))
    with options(memory=2**27):
        with pytest.raises(MemoryError, match=r"1,000,000 observations needs 3,725\.3 GiB"):
            np.asarray(d)
        with pytest.raises(MemoryError, match=r"1,000,000 leaves needs \d+\.\d MiB"):
            hclust(d)
    assert "1,000,000 observations" in repr(d**2)


def test_the_limit_on_rows():
    with pytest.raises(ValueError, match="at most 1,000,000"):
        hclust(dist(np.zeros(1_000_001)))
