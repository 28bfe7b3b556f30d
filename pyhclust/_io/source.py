"""The file that a command is given, as a table of numbers or as distances."""

import io
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of, name_of
from pyhclust._io.csv import naming
from pyhclust._io.distance_table import as_distances, holds_distances
from pyhclust._io.rds import read_rds
from pyhclust._io.reading import Dialect, Reading, Selection
from pyhclust._io.table.cells import Notation
from pyhclust._io.table.choice import Names, listed
from pyhclust._io.table.head import HEAD_ROWS
from pyhclust._io.table.roles import holds_labels
from pyhclust._io.table.text import read_text
from pyhclust._io.table.workbook import read_workbook

_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """`notes` say what was taken. `dialect` is for text only, and an .rds has no `selection`."""

    data: pd.DataFrame | Dist
    notes: tuple[str, ...]
    dialect: Dialect | None = None
    selection: Selection | None = None


def read_source(path: str, reading: Reading, distances: bool | None) -> Source:
    """`path` may be "-". `distances=None` leaves it to the table's shape and numbers."""
    is_rds = path.lower().endswith((".rds", ".rda", ".rdata"))
    stored = read_rds(path, encoding=reading.encoding) if is_rds else None
    with naming("standard input" if path == "-" else path):
        source = _from_r(stored, reading) if is_rds else _from_file(path, reading)
        data, notes = source.data, source.notes
        if isinstance(data, pd.DataFrame):
            _require_numbers(data, reading)
            _refuse_totals(data, reading)
            if distances or (distances is None and holds_distances(data, reading)):
                data = as_distances(data)
    return replace(source, data=data, notes=(*notes, *_describe(data, source)))


def open_input(path: str) -> io.BufferedReader:
    """The file or, for "-", standard input."""
    if path != "-":
        return Path(path).expanduser().open("rb")
    if sys.stdin is None:
        raise OSError("standard input is closed")
    return cast(io.BufferedReader, sys.stdin.buffer)


def _from_file(path: str, reading: Reading) -> Source:
    notes, dialect = [], None
    with open_input(path) as file:
        if file.peek().startswith(_OLD_EXCEL):
            raise ValueError("it is an .xls workbook, or has a password. Save it as .xlsx or CSV")
        if file.peek().startswith(_ZIP):
            book = file if file.seekable() else io.BytesIO(file.read())
            table, sheet = read_workbook(book, reading)
            notes.append(f"Sheet: {sheet!r}")
        else:
            table, dialect = read_text(file, reading)
    if table.title_lines:
        notes.append(f"Skipped: what stands above the header on line {table.title_lines + 1}")
    return Source(table.frame, tuple(notes), dialect, table.selection)


def _from_r(stored: Any, reading: Reading) -> Source:
    if isinstance(stored, Dist):
        return Source(stored, ())
    if not isinstance(stored, pd.DataFrame | pd.Series | np.ndarray) or stored.ndim > 2:
        raise ValueError(f"it holds a {type(stored).__name__}, not a table or distances")
    frame = pd.DataFrame(stored).iloc[: reading.nrows]
    if labels_of(frame.columns) is None:
        frame.columns = pd.Index([f"V{number + 1}" for number in range(frame.shape[1])])
    names = Names([str(name) for name in frame.columns])
    columns, labels = names.chosen(reading), None
    if reading.row_names is False:
        frame = frame.reset_index(drop=True)
    elif reading.row_names is not None:
        labels = names.find(reading.row_names)
    elif labels_of(frame.index) is None and frame.shape[1] > 1 and not names.is_named(0, reading):
        texts = [str(cell) for cell in frame.iloc[:, 0].dropna().iloc[:HEAD_ROWS]]
        labels = 0 if texts and holds_labels(str(frame.columns[0]), texts, Notation()) else None
    chosen = frame.iloc[:, [column for column in columns if column != labels]]
    if labels is not None:
        chosen = chosen.set_axis(frame.iloc[:, labels].convert_dtypes())  # R's 7 is not 7.0.
    return Source(chosen, ())


def _require_numbers(frame: pd.DataFrame, reading: Reading) -> None:
    positions = [position for position, t in enumerate(frame.dtypes) if t.kind not in "biuf"]
    if positions:
        names = [str(name) for name in frame.columns[positions]]
        cells = frame.iloc[:, positions[0]].astype(object)
        is_word = pd.to_numeric(cells, errors="coerce").isna() & cells.notna() & (cells != "")
        row = int(is_word.argmax())
        raise ValueError(
            f"column {names[0]!r} holds text, such as {cells.iloc[row]!r} in row "
            f"{name_of(labels_of(frame.index), row)}. Leave it out with "
            f"{reading.option('drop', ','.join(names[:10]))}, pick others with "
            f"{reading.option('columns')}, or take it as the labels with "
            + reading.option("row_names", names[0])
        )
    if frame.shape[1] == 0:
        raise ValueError("it has no column of numbers to cluster")


def _refuse_totals(frame: pd.DataFrame, reading: Reading) -> None:
    count = len(frame)
    if reading.nrows is None and count > 1 and _SUMMARY.fullmatch(str(frame.index[-1])):
        raise ValueError(
            f"the last row, {frame.index[-1]!r}, may sum up the others. Leave it out with "
            f"{reading.option('nrows', count - 1)}, or keep it with "
            + reading.option("nrows", count)
        )


def _describe(data: pd.DataFrame | Dist, source: Source) -> list[str]:
    labels = data.labels if isinstance(data, Dist) else labels_of(data.index)
    if labels is None:
        origin = "none in the file, so the rows are numbered from 1"
    elif labels.name:
        origin = f"column {labels.name!r}"
    elif source.selection is None:
        origin = "the object's own"
    elif source.selection.labels is None:
        origin = "the header"
    else:
        origin = f"the row names in column {source.selection.labels + 1}"
    if isinstance(data, Dist):
        return [f"Distances: a ready matrix for {data.n:,} observations", f"Labels: {origin}"]
    missing = int(data.isna().to_numpy().sum())
    size = f"{len(data):,} rows" + (f", {missing:,} cells missing" if missing else "")
    names = listed(data.columns.tolist())
    return [f"Columns ({data.shape[1]:,}, in {size}): {names}", f"Labels: {origin}"]
