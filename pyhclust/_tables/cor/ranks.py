"""Spearman's and Kendall's correlations.

Each column is sorted once. A pair of columns then takes time n for Spearman's and n log n for
Kendall's, whichever rows they have in common.
"""

import math
from collections.abc import Callable

import numpy as np

from pyhclust._arithmetic.long_double.forms import (
    DOUBLE_ZERO,
    Number,
    divide,
    plus_product,
    sqrt,
    to_float,
    widen,
    zero_for,
)
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.cor.tiles import Columns, Correlations, Tile, in_tiles, normalise

_MISSING = 0


def ranked(columns: Columns) -> Columns:
    """The ranks in each column. Ties share their mean rank, and a column of gaps stays NaN."""
    order, levels = _sorted(columns.values)
    ranks = np.empty(order.shape)

    def rank(start: int, stop: int) -> None:
        _rank(order[start:stop], levels[start:stop], ranks[start:stop])

    in_blocks(rank, len(ranks), 10 * ranks.shape[1], "ranks")
    return columns._replace(values=ranks.T)


def pairwise_spearman(columns: Columns) -> Correlations:
    return _by_pair(_spearman, columns, 30.0, zero_for(target_r(), is_extreme=False))


def kendall(columns: Columns, *, is_pairwise: bool) -> Correlations:
    """Kendall's tau-b. As for Pearson's, only `cor(x)` takes its roots in doubles."""
    has_long_roots = is_pairwise or columns.y_start > 0
    zero = zero_for(target_r(), is_extreme=False) if has_long_roots else DOUBLE_ZERO
    return _by_pair(_kendall, columns, 3.0 * math.log2(len(columns.values)), zero)


def _by_pair(
    measure: Callable[..., None], columns: Columns, cost: float, zero: Number
) -> Correlations:
    """`measure` finds the covariance and both standard deviations, if a pair shares two rows."""
    order, levels = _sorted(columns.values)

    def correlate(tile: Tile) -> Correlations:
        left, right = tile.wanted_pairs()
        sums = np.full((3, len(left)), np.nan)
        measure(order, levels, left, right, sums, zero)
        values, met_constant = (sums[0], False) if columns.for_cov else normalise(*sums)
        return Correlations(tile.spread(values), met_constant)

    return in_tiles(correlate, columns, cost)


def _sorted(values: Floats) -> tuple[Ints, Ints]:
    """For each column: its rows in rising order, and each row's level. Levels count from 1."""
    series = values.T
    order, levels = np.empty((2, *series.shape), np.int64)

    def sort(start: int, stop: int) -> None:
        order[start:stop] = series[start:stop].argsort()
        _find_levels(series[start:stop], order[start:stop], levels[start:stop])

    in_blocks(sort, len(series), 30 * len(values), "sorting")
    return order, levels


@kernel
def _find_levels(series: Floats, order: Ints, levels: Ints) -> None:
    for j in range(len(series)):
        level, last = _MISSING, math.nan
        for row in order[j]:
            level, last = level + (series[j, row] != last), series[j, row]
            levels[j, row] = _MISSING if math.isnan(last) else level


@kernel
def _rank(order: Ints, levels: Ints, ranks: Floats) -> None:
    for j in range(len(ranks)):
        count = _shared_deviations(order[j], levels[j], levels[j], ranks[j])
        for row in range(ranks.shape[1]):
            ranks[j, row] += (count + 1) / 2 if count else math.nan


@kernel
def _spearman(
    order: Ints, levels: Ints, left: Ints, right: Ints, sums: Floats, zero: Number
) -> None:
    """The mean rank and the deviations from it are exact, so only the sums can round."""
    dx, dy = np.empty(order.shape[1]), np.empty(order.shape[1])
    for pair in range(len(left)):
        x, y = levels[left[pair]], levels[right[pair]]
        count = _shared_deviations(order[left[pair]], x, y, dx)
        _shared_deviations(order[right[pair]], y, x, dy)
        if count > 1:
            degrees = widen(count - 1.0, zero)
            sums[0, pair] = to_float(divide(_sum_products(dx, dy, zero), degrees))
            sums[1, pair] = to_float(sqrt(divide(_sum_products(dx, dx, zero), degrees)))
            sums[2, pair] = to_float(sqrt(divide(_sum_products(dy, dy, zero), degrees)))


@helper
def _sum_products(a: Floats, b: Floats, zero: Number) -> Number:
    """Up to 2**17 rows, each sum is a multiple of 1/4 below 2**51, so doubles are exact."""
    if len(a) <= 2**17:
        exact = 0.0
        for row in range(len(a)):
            exact += a[row] * b[row]
        return widen(exact, zero)
    total = zero
    for row in range(len(a)):
        total = plus_product(total, widen(a[row], zero), widen(b[row], zero))
    return total


@helper
def _shared_deviations(order: Ints, levels: Ints, others: Ints, deviations: Floats) -> int:
    """Average ranks less their mean, or zero in rows not shared. Returns the rows shared."""
    count = 0
    for row in range(len(order)):
        count += (levels[row] != _MISSING) & (others[row] != _MISSING)
    start = below = 0
    while start < len(order):
        stop, tied = _end_of_ties(order, levels, start), 0
        for row in order[start:stop]:
            tied += (levels[row] != _MISSING) & (others[row] != _MISSING)
        for row in order[start:stop]:
            is_shared = (levels[row] != _MISSING) & (others[row] != _MISSING)
            deviations[row] = is_shared * (below + (tied - count) / 2)
        start, below = stop, below + tied
    return count


@helper
def _end_of_ties(order: Ints, levels: Ints, start: int) -> int:
    stop = start + 1
    while stop < len(order) and levels[order[stop]] == levels[order[start]]:
        stop += 1
    return stop


@kernel
def _kendall(
    order: Ints, levels: Ints, left: Ints, right: Ints, sums: Floats, zero: Number
) -> None:
    """Kendall's covariance and both spreads for each pair. R counts each two rows twice."""
    seen, tree = np.empty(order.shape[1] + 1, np.int64), np.empty(order.shape[1] + 1, np.int64)
    for pair in range(len(left)):
        x, y = levels[left[pair]], levels[right[pair]]
        count, score, x_untied, y_untied = _concordance(order[left[pair]], x, y, seen, tree)
        if count > 1:
            sums[0, pair] = 2.0 * score
            sums[1, pair] = to_float(sqrt(widen(2.0 * x_untied, zero)))
            sums[2, pair] = to_float(sqrt(widen(2.0 * y_untied, zero)))


@helper
def _concordance(
    order: Ints, x: Ints, y: Ints, seen: Ints, tree: Ints
) -> tuple[int, int, int, int]:
    """The rows shared, concordant less discordant pairs of rows, and those untied in x and in y.

    It takes rows in rising order of x, and counts the levels of y so far in a Fenwick tree.
    """
    seen[:] = tree[:] = 0
    start = count = score = x_untied = y_untied = 0
    while start < len(order) and x[order[start]] != _MISSING:
        stop = _end_of_ties(order, x, start)
        for position in range(start, stop):
            level = y[order[position]]
            if level != _MISSING:
                lower, node = 0, level - 1
                while node:
                    lower += tree[node]
                    node &= node - 1
                score += lower - (count - lower - seen[level])
                x_untied += count
        for position in range(start, stop):
            node = y[order[position]]
            if node != _MISSING:
                y_untied += count - seen[node]
                seen[node] += 1
                count += 1
                while node < len(tree):
                    tree[node] += 1
                    node += node & -node
        start = stop
    return count, score, x_untied, y_untied
