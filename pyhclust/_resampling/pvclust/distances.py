"""The distances between columns: of the whole table, and of each resample of its rows."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.target import target_r
from pyhclust._distance.convert import as_dist, require_dist
from pyhclust._distance.dist import Dist, dist
from pyhclust._distance.metrics.metric import Given, Metric, Totals
from pyhclust._distance.metrics.of_dist import METRICS
from pyhclust._distance.source import Block, Reader, Source, measure_block
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.tables import Table, as_strict_table
from pyhclust._resampling.pvclust.estimates import centred, estimate
from pyhclust._runtime.arrays import Floats, Ints, frozen
from pyhclust._runtime.buffers import aligned, padded
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import WIDTH, Lanes, load, store, store_strided
from pyhclust._runtime.routine import pointer
from pyhclust._tables.cor.cor import PAIRWISE, USES, quiet_pearson
from pyhclust._tables.cor.pairwise import pairwise_in_resamples

_OF_PVCLUST = ("correlation", "abscor", "uncentered")
_OWN = 'You may pass a function, such as lambda x: as_dist(1 - cor(x, method="spearman"))'
_WORKING_COPIES = 9
_TERMS_WORTH_A_CALL = 1e5


class ColumnDistances(ABC):
    """A way to measure between the columns of a table with `n` rows."""

    n: int

    @abstractmethod
    def whole(self) -> Dist:
        """The distances over all rows of the table."""

    @abstractmethod
    def exact(self, samples: Ints, matrices: Floats) -> None:
        """Put R's distances for each row of `samples` above the diagonal of its matrix."""

    def quick(self, samples: Ints, matrices: Floats, errors: Floats) -> None:
        """The same, to within `errors`. An infinite error stands for no distances at all."""
        self.exact(samples, matrices)
        errors[:] = 0.0


def between_columns(data: Any, method: Any, use_cor: str) -> ColumnDistances:
    if isinstance(data, Dist):
        raise ValueError(
            "data is a Dist, but pvclust resamples the rows of a table. For the tree of dist(x), "
            'pass x.T and method_dist="euclidean"'
        )
    if isinstance(method, Dist):
        raise TypeError(f"method_dist must measure each resample, so it cannot be a Dist. {_OWN}")
    if callable(method):
        is_frame = isinstance(data, pd.DataFrame)
        return ByFunction(data if is_frame else _checked_table(data).for_user(), method)
    table = _checked_table(data)
    if isinstance(method, str) and method:  # As in R, these win where an abbreviation is shared.
        method = next((name for name in _OF_PVCLUST if name.startswith(method)), method)
        method = "euclidean" if "euclidian".startswith(method) else method
    try:
        method = match_choice(method, [*_OF_PVCLUST, *METRICS], "method_dist")
    except ValueError as error:
        raise ValueError(f"{error}. {_OWN}") from None
    if method in ("correlation", "abscor"):
        return _ByCorrelation(table, method, match_choice(use_cor, USES, "use_cor"))
    return _ByMetric(table, method)


def _checked_table(data: Any) -> Table:
    table = as_strict_table(data, "data", copies=_WORKING_COPIES)
    if len(table.values) < 1 or table.values.shape[1] < 2:
        raise ValueError(
            "pvclust clusters the columns of data, and needs two or more with some rows, but its "
            f"shape is {table.values.shape}"
        )
    return table


class ByFunction(ColumnDistances):
    def __init__(self, data: Any, function: Callable[[Any], Dist]) -> None:
        self.n, self._data, self._function = len(data), data, function

    def whole(self) -> Dist:
        return self._measure(self._data.copy())

    def exact(self, samples: Ints, matrices: Floats) -> None:
        for sample, matrix in zip(samples, matrices, strict=True):
            d = self._measure(self._data.take(sample, axis=0))
            matrix[: d.n, : d.n] = d._square()

    def _measure(self, rows: Any) -> Dist:
        d = require_dist(self._function(rows), "the result of method_dist")
        if d.n != rows.shape[1]:
            raise ValueError(
                f"method_dist must give the distances between the {rows.shape[1]} columns, but it "
                f"gave those of {d.n} observations. To measure between columns, use dist(x.T)"
            )
        return d


class _ByCorrelation(ColumnDistances):
    def __init__(self, table: Table, method: str, use: str) -> None:
        self.n, self._table, self._method, self._use = len(table.values), table, method, use
        self._centred = centred(table.values, drops_incomplete=use != PAIRWISE)

    def whole(self) -> Dist:
        d = as_dist(self._square(self._table), labels=self._table.columns)
        return d._with(d._source, method=self._method)

    def exact(self, samples: Ints, matrices: Floats) -> None:
        values, p = self._table.values, self._table.values.shape[1]
        if self._use == PAIRWISE and samples.shape[1] * p * p < _TERMS_WORTH_A_CALL:
            found = self._distances(pairwise_in_resamples(values, samples))
            matrices[:, *np.triu_indices(p, 1)] = found
        else:
            for sample, matrix in zip(samples, matrices, strict=True):
                matrix[:p, :p] = self._square(Table(values[sample]))

    def quick(self, samples: Ints, matrices: Floats, errors: Floats) -> None:
        if self._centred is None:
            super().quick(samples, matrices, errors)
        else:
            p = self._table.values.shape[1]
            estimate(self._centred, samples, p, self._method == "abscor", matrices, errors)

    def _square(self, table: Table) -> Floats:
        return self._distances(quiet_pearson(table, "data", self._use))

    def _distances(self, r: Floats) -> Floats:
        return 1 - (np.abs(r) if self._method == "abscor" else r)


@inline
def _add_products(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    return totals[0] + x * y, totals[1] + x * x, totals[2] + y * y


@inline
def _one_less_cosine(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return 1.0 - totals[0] / math.sqrt(totals[1] * totals[2])


@inline
def _every_row(x: float, y: Lanes, column: int, given: Given) -> bool:
    return True


_UNCENTERED = Metric(
    "uncentered", _add_products, _one_less_cosine, _every_row, start=(0.0, 0.0, 0.0)
)


class _Resampled(NamedTuple):
    """A resample's columns as points, which a `Reader` sees too, and `packed`."""

    points: Floats
    columns: Floats


class _ByMetric(ColumnDistances):
    def __init__(self, table: Table, method: str) -> None:
        (self.n, p), values = table.values.shape, table.values
        if method == "uncentered":
            is_incomplete = np.isnan(values).any(axis=1, keepdims=True)
            if is_incomplete.any():
                warnings.warn('"uncentered" leaves out the rows with missing values', stacklevel=4)
            values = np.where(is_incomplete, 0.0, values)  # Zeros change no sum.
            source = Source.of_points(values.T, _UNCENTERED, target_r())
        else:
            source = dist(values.T, method)._source
        self._whole = Dist(source, p, table.columns, method)
        self._rows = np.pad(values, ((0, 0), (0, padded(p) - p))).copy(order="C")

    def whole(self) -> Dist:
        return self._whole

    def exact(self, samples: Ints, matrices: Floats) -> None:
        p, size = self._whole.n, samples.shape[1]
        resample = _Resampled(np.empty((padded(p), size)), aligned(padded(p) // WIDTH, size, WIDTH))
        reader = self._whole._source.blocks()._replace(points=frozen(resample.points[:p]))
        _measure_all(self._rows, samples, reader, resample, matrices)


@tight_kernel
def _measure_all(
    rows: Floats, samples: Ints, reader: Reader, resample: _Resampled, matrices: Floats
) -> None:
    (p, size), width, stride = reader.points.shape, rows.shape[1], matrices.shape[2]
    for at in range(len(samples)):
        for left in range(0, p, WIDTH):
            for row in range(size):
                cells = load(rows, samples[at, row] * width + left)
                store(resample.columns, left * size + row * WIDTH, cells)
                store_strided(resample.points, left * size + row, size, cells)
            right = min(left + WIDTH, p)
            block = Block(0, right - 1, left, right)
            measure_block(reader, resample.columns, block, pointer(matrices[at], left), stride)
