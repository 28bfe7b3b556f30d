"""What `daisy` takes each column for, from its kind and from `type`."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.target import target_r
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import Table
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.mixed import ColumnKind, MixedTable
from pyhclust._tables.table import as_printed, coded

# R's letters.
INTERVAL, NOMINAL, ORDINAL, RANKED, SYMMETRIC, ASYMMETRIC = "INOTSA"

_BY_KIND = {
    ColumnKind.NUMBER: INTERVAL,
    ColumnKind.LOGICAL: ASYMMETRIC,
    ColumnKind.FACTOR: NOMINAL,
    ColumnKind.ORDERED: ORDINAL,
}
_OVERRIDES = {"asymm": ASYMMETRIC, "symm": SYMMETRIC, "ordratio": RANKED}  # The later wins.
_TO_NUMBERS = ".astype(float), after .map({level: number}) if it has categories"
# R's help lists these keys too, but R ignores them. Each has the way to get what it says.
_RESTATED = {
    "factor": (ColumnKind.FACTOR, '.astype("category")'),
    "ordered": (ColumnKind.ORDERED, '.astype("category").cat.as_ordered()'),
    "numeric": (ColumnKind.NUMBER, _TO_NUMBERS),
    "integer": (ColumnKind.NUMBER, _TO_NUMBERS),
}
_KEYS = (*_OVERRIDES, "logratio", *_RESTATED)
_FEWEST_TO_LOOK_BINARY = 10
_FOR_BINARY = 'see type=, or use .astype("boolean") if they stand for TRUE and FALSE'


class Doubt(NamedTuple):
    """A warning, and the argument of `daisy` that turns it off, if there is one."""

    switch: str | None
    message: str


def typed(mixed: MixedTable, given: Any) -> tuple[Table, tuple[str, ...], list[Doubt]]:
    """The table after its transformations, and the type of each column."""
    table, declared = mixed.table, _declared(mixed, given)
    types = np.array([_BY_KIND[kind] for kind in mixed.kinds], "U1")
    for key, letter in _OVERRIDES.items():
        types[declared[key]] = letter
    binary = sorted({*declared["asymm"], *declared["symm"]})
    constant = [column for column in binary if _count_levels(mixed, column) < 2]
    values, negative = _transformed(table, declared["ordratio"], declared["logratio"])

    assumed = [c for c in np.flatnonzero(types == ASYMMETRIC) if c not in declared["asymm"]]
    two_valued = [c for c in _two_valued(values) if types[c] == INTERVAL]
    findings: list[tuple[str | None, list[Any], str]] = [
        (None, constant, "declared binary, but with fewer than two values"),
        (None, negative, "negative values have no logarithm, and count as missing"),
        ("warnBin", two_valued, f"only two values, yet measured as numbers; {_FOR_BINARY}"),
        ("warnAsym", assumed, "logical, so two False values do not count as a match; see type="),
    ]
    doubts = [Doubt(on, f"{listed(table, at)}: {text}") for on, at, text in findings if at]
    return table._replace(values=values), tuple(types.tolist()), doubts


def listed(table: Table, columns: list[Any]) -> str:
    names = ", ".join(name_of(table.columns, column) for column in columns[:10])
    rest = f" and {len(columns) - 10:,} more" if len(columns) > 10 else ""
    return f"column{'s' * (len(columns) > 1)} {names}{rest}"


def extremes(values: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value. `nanmin` is misled by R's NA, a signalling NaN."""
    is_present = values == values
    return (
        values.min(axis=0, where=is_present, initial=np.inf),
        values.max(axis=0, where=is_present, initial=-np.inf),
    )


def _declared(mixed: MixedTable, given: Any) -> dict[str, list[int]]:
    """For each key that `type` may have, the positions of the columns that it names, from 0."""
    if not isinstance(given, Mapping | None):
        raise TypeError(f'type must be a dict such as {{"asymm": ["a", 3]}}, not {given!r}')
    declared: dict[str, list[int]] = {key: [] for key in _KEYS}
    for key, columns in (given or {}).items():
        if key not in _KEYS:
            raise ValueError(f"type has the key {key!r}, but its keys are {', '.join(_KEYS)}")
        columns = columns if pd.api.types.is_list_like(columns) else [columns]
        declared[key] = sorted({_position(mixed.table, column, key) for column in columns})
    for key, (kind, remedy) in _RESTATED.items():
        if others := [column for column in declared[key] if mixed.kinds[column] != kind]:
            raise ValueError(
                f"R ignores type[{key!r}], so it would not change {listed(mixed.table, others)}. "
                f"Drop the key for R's result, or convert the column with {remedy}"
            )
    return declared


def _position(table: Table, column: Any, key: str) -> int:
    width = table.values.shape[1]
    if isinstance(column, Real) and not isinstance(column, bool):
        if column in range(1, width + 1):
            return int(float(column)) - 1
        raise ValueError(f"type[{key!r}] has {column}, but the columns count from 1 to {width}")
    names = [] if table.columns is None else table.columns.tolist()
    if column not in names:
        raise ValueError(f"type[{key!r}] has {column!r}, but x has no such column")
    return names.index(column)


def _count_levels(mixed: MixedTable, column: int) -> int:
    """The number of levels in a column that is declared binary. Raises if it cannot be."""
    values, levels = mixed.table.values[:, column], mixed.levels[column]
    numbers = np.unique(values[values == values])
    count, place = len(numbers if levels is None else levels), listed(mixed.table, [column])
    if count > 2:
        raise ValueError(f"{place} is declared binary, but it has {count:,} levels")
    if levels is not None:  # R holds levels that read as numbers to the same rule.
        used = [str(levels[int(number) - 1]) for number in numbers]
        numbers = np.asarray(pd.to_numeric(used, errors="coerce"), np.float64)
    if others := [number for number in numbers if number == number and number not in (0, 1)]:
        raise ValueError(
            f"{place} is declared binary, so it must hold 0 and 1, not {others[0]:g}. "
            "Compare it with the value that means present"
        )
    return count


def _transformed(table: Table, ranked: list[int], logged: list[int]) -> tuple[Floats, list[int]]:
    """The values, and the columns in which a logarithm was undefined."""
    if not (ranked or logged):
        return table.values, []
    if not table.is_frame and table.columns is None:
        raise ValueError(
            "R skips logratio and ordratio on a matrix with no column names. "
            "To apply them, pass pd.DataFrame(x)"
        )
    values = table.values.copy(order="F")
    if ranked:  # R ranks them all together.
        ranks = coded(pd.Series(values[:, ranked].ravel()), "no")[0]
        values[:, ranked] = np.where(ranks < 0, np.nan, ranks + 1.0).reshape(-1, len(ranked))
    negative = [column for column in logged if (values[:, column] < 0).any()]
    values[:, logged] = as_r_computes(target_r(), np.log10, values[:, logged])
    return values, negative


def _two_valued(values: Floats) -> list[int]:
    if len(values) < _FEWEST_TO_LOOK_BINARY:
        return []
    low, high = extremes(values)
    with np.errstate(all="ignore"):  # Numbers that agree to 15 digits are one value.
        is_between = (low + 1e-14 * abs(low) < values) & (values < high - 1e-14 * abs(high))
    columns = np.flatnonzero((low < high) & ~is_between.any(axis=0)).tolist()
    return [column for column in columns if _count_values(values[:, column]) == 2]


def _count_values(column: Floats) -> int:
    return len({as_printed(value) for value in np.unique(column[column == column]).tolist()})
