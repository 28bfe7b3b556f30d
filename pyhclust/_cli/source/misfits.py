"""Columns and rows that are not, or may not be, meant for clustering."""

import re

import numpy as np
import pandas as pd

from pyhclust._cli.source.labels import ID
from pyhclust._inputs.labels import labels_of, name_of
from pyhclust._io.reading import Column, FileTable, Reading
from pyhclust._io.table.choice import Names
from pyhclust._io.table.problems import notation_advice

_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)
# These may name a measurement too, so they never choose the labels: they only raise a doubt.
_MAYBE_ID = re.compile(
    r"(.*[\W_])?(no|nr|num|number|#|ids|[fipsu]?id|identifier|index|idx|key|code|serial|row|obs"
    r"|case|sample|subject|patient|participant|respondent|customer|user|record)"
    r"(id|no|nr|num|number)?[\W_]*",
    re.IGNORECASE,
)
_MOST_ADVISED = 10
_LEAST_COUNT = 4  # Measurements of 1, 2 and 3 are common enough.


def text_columns(frame: pd.DataFrame) -> list[int]:
    return [position for position, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"]


def refuse_text(table: FileTable, reading: Reading) -> None:
    frame = table.frame
    if positions := text_columns(frame):
        names = [_reference(table, position) for position in positions[:_MOST_ADVISED]]
        cells = frame.iloc[:, positions[0]].astype(object)
        is_word = pd.to_numeric(cells, errors="coerce").isna() & cells.notna() & (cells != "")
        row = int(is_word.argmax())
        cell, dec = cells.iloc[row], table.dialect.dec if table.dialect else reading.dec or "."
        is_typed = (table.dialect or table.sheet) and is_word.any()
        raise ValueError(
            f"column {names[0]!r} holds text, such as {cell!r:.60} in row "
            f"{name_of(labels_of(frame.index), row)}"
            + (notation_advice(cell, dec, reading) if is_typed else "")
            + f". Leave it out with {reading.advice(drop=names)}, or take it as the labels with "
            + reading.advice(row_names=names[0])
        )
    if frame.empty:
        raise ValueError(f"it has no {'column' if len(frame) else 'row'} of numbers to cluster")


def refuse_totals(table: FileTable, reading: Reading) -> None:
    count, last = len(table.frame), str(table.frame.index[-1])
    if reading.nrows is None and count > 1 and _SUMMARY.fullmatch(last):
        raise ValueError(
            f"the last row, {last!r}, may sum up the others. Leave it out with "
            f"{reading.advice(nrows=count - 1)}, or keep it with {reading.advice(nrows=count)}"
        )


def refuse_identifiers(table: FileTable, frame: pd.DataFrame, reading: Reading) -> None:
    """Stop at distinct whole numbers that count the rows, or are named like an identifier."""
    if reading.columns is not None or min(frame.shape) < 2:
        return
    top = frame.iloc[:2].to_numpy(float, na_value=np.nan)
    for position in np.flatnonzero((top == top.round()).all(axis=0) & (top[0] != top[1])).tolist():
        is_first = table.columns[position] == 0
        starts_counting = len(frame) >= _LEAST_COUNT and top[1, position] - top[0, position] == 1
        is_named_so = _is_named_like_an_id(str(frame.columns[position]))
        if not (starts_counting or is_named_so) or (is_first and reading.row_names is False):
            continue
        values = frame.iloc[:, position].to_numpy(float, na_value=np.nan)
        is_count = starts_counting and (np.diff(values) == 1).all()
        is_distinct = (values == values.round()).all() and len(np.unique(values)) == len(values)
        if is_count or (is_named_so and is_distinct):
            name = _reference(table, position)
            counts = f"counts the rows, from {values[0]:.0f} to {values[-1]:.0f}"
            doubt = counts if is_count else "is named and numbered like an identifier"
            raise ValueError(
                f"column {name!r} {doubt}. Take it as the labels with "
                f"{reading.advice(row_names=name)}, leave it out with {reading.advice(drop=name)}, "
                f"or cluster it too with {reading.advice(columns=_ranges(table))}"
            )


def _is_named_like_an_id(name: str) -> bool:
    return bool(ID.fullmatch(name) or _MAYBE_ID.fullmatch(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def _reference(table: FileTable, position: int) -> Column:
    return Names(table.names).reference(table.columns[position])


def _ranges(table: FileTable) -> list[str]:
    """All the table's columns, as ranges."""
    runs = np.split(table.columns, np.flatnonzero(np.diff(table.columns) != 1) + 1)
    return [f"{run[0] + 1}:{run[-1] + 1}" for run in runs]
