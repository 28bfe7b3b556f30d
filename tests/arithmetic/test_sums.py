import sys

import numpy as np
import pytest
from hypothesis import example, given

from pyhclust._arithmetic import sums
from pyhclust._arithmetic.moments import column_sds
from pyhclust._arithmetic.sums import column_means, column_squares, column_sums, mean, total
from tests import cases
from tests.exact import assert_same_bits

LARGEST = sys.float_info.max


def assert_columns_match_r(r, x):
    for skip in (False, True):
        for ours, code in [
            (column_sums, "colSums(x, skip)"),
            (column_means, "colMeans(x, skip)"),
            (column_sds, "apply(x, 2, sd, skip)"),
        ]:
            assert_same_bits(ours(x, skip_missing=skip), r(code, x=x, skip=skip))
    assert_same_bits(column_squares(x)[0], r("colSums(x^2, TRUE)", x=x))
    assert_same_bits([total(column) for column in x.T], r("apply(x, 2, sum)", x=x))
    assert_same_bits([mean(column) for column in x.T], r("apply(x, 2, mean)", x=x))


@pytest.mark.parametrize("kind", cases.KINDS)
def test_wide_tables_match_r(r, kind):
    assert_columns_match_r(r, cases.table(kind, 90, 139))


@given(x=cases.tables())
@example(x=np.array([[LARGEST], [LARGEST], [-LARGEST]]))
@example(x=np.array([[LARGEST], [LARGEST], [LARGEST]]))
@example(x=np.array([[LARGEST, -LARGEST, LARGEST], [2.0**960, -(2.0**960), -(2.0**960)]]))
@example(x=np.array([[-0.0, 5e-324], [-0.0, 0.0]]))
def test_awkward_values_match_r(r, x):
    assert_columns_match_r(r, x)


@pytest.mark.parametrize("size", [1.79e308, 2.0**699, 2.0**127, 2.0**-120, 2.0**-690, 1e-308])
def test_sizes_at_the_ends_of_each_range_match_r(r, size):
    assert_columns_match_r(r, np.random.default_rng(1).uniform(-0.7, 1, (7, 300)) * size)


def test_means_whose_sums_overflow(r):
    rng = np.random.default_rng(1)
    for _ in range(20):
        huge = rng.uniform(0.5, 1.7, 502) * 1e308
        x = np.concatenate([huge[:500], -huge[499::-1], huge[500:], huge[:2]])
        assert_same_bits([mean(x)], r("mean(x)", x=x))


@pytest.mark.parametrize("spread", [0, 8, 40, 400])
@pytest.mark.parametrize("in_runs_from", [0, 2**17])
def test_long_sums_with_ties_match_r(r, spread, in_runs_from, monkeypatch):
    """Squares of few bits put many sums exactly between two 80-bit numbers."""
    monkeypatch.setattr(sums, "_WORTH_COMPILING_RUNS", in_runs_from)
    rng = np.random.default_rng(spread)
    for _ in range(20):
        x = rng.integers(0, 4, 18_000) * 2.0 ** rng.integers(-32, -29, 18_000)
        x[0], x[rng.integers(9000, 18_000)] = rng.choice([1, 2 - 2.0**-52]), rng.random() * 2
        x *= 2.0 ** rng.integers(-spread - spread // 4, spread + 1)
        assert_same_bits([total(x * x)], r("sum(x^2)", x=x))
