import itertools
import warnings

import numpy as np
import pytest

from pyhclust import matrix
from pyhclust.validation._session import RError
from tests.exact import assert_same_bits


@pytest.mark.parametrize("byrow", [False, True])
@pytest.mark.parametrize("length", [0, 1, 2, 4, 6, 7])
def test_filling_recycling_and_warnings_match_r(r, length, byrow):
    data = np.arange(length) + 0.5
    for nrow, ncol in itertools.product([None, 0, 1, 2, 3, 4, 2.7, -1], repeat=2):
        sizes = {name: n for name, n in [("nrow", nrow), ("ncol", ncol)] if n is not None}
        call = "do.call(matrix, c(list(data, byrow = byrow), sizes))"
        try:
            expected, shape = r(
                f"m <- {call}; list(c(m), dim(m))", data=data, byrow=byrow, sizes=sizes
            )
        except RError:
            with pytest.raises(ValueError, match=r"0 or more|cannot fit"):
                matrix(data, nrow, ncol, byrow)
            continue
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert_same_bits(matrix(data, nrow, ncol, byrow), expected.reshape(shape, order="F"))
        assert len(caught) == len(r.warnings)


def test_a_table_is_read_by_column(r):
    x = np.arange(6.0).reshape(2, 3)
    assert_same_bits(matrix(x, 3), r("matrix(x, 3)", x=x))


def test_the_result_is_new_and_takes_fractions():
    data = np.arange(4.0)
    assert not np.shares_memory(matrix(data, 2), data)
    zeros = matrix(0, 2, 2)
    zeros[0, 0] = 0.5
    assert zeros[0, 0] == 0.5


def test_text_and_missing_values():
    assert matrix(["a", "b", None, "d"], 2).tolist() == [["a", None], ["b", "d"]]
    assert_same_bits(matrix([1, None], 1), [[1, np.nan]])
    with pytest.raises(ValueError, match="row 2 holds '4o'"):
        matrix([1, "4o"])


def test_dimnames_give_a_frame():
    assert matrix([1, 2, 3, 4], 2, dimnames=(["a", "b"], ["x", "y"])).loc["a", "y"] == 3


def test_a_matrix_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="a matrix of"):
        matrix(0, 10**7, 10**7)
