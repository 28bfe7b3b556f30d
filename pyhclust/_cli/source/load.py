"""Read a command's file, and say what was taken from it."""

import io
import sys
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from pyhclust._cli.source import misfits, r_file
from pyhclust._cli.source.options import CommandReading
from pyhclust._cli.source.squares import as_distances, holds_distances, refuse_another_order_of_rows
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of
from pyhclust._io.reading import R_SUFFIXES, FileTable, naming
from pyhclust._io.table.choice import listed
from pyhclust._io.table.file import read_table


class Input(NamedTuple):
    """`data` is what to cluster. It comes from `table`, unless the file holds R's `dist`."""

    data: pd.DataFrame | Dist
    table: FileTable | None
    reading: CommandReading
    is_r_file: bool
    object: str | None  # Its name in an R workspace.


def read_input(path: str, reading: CommandReading) -> Input:
    """Read the file at `path`, or standard input for "-", and decide what in it to cluster."""
    is_r_file = path.lower().endswith(R_SUFFIXES)
    stored, name = r_file.read_object(path, reading) if is_r_file else (None, None)
    if isinstance(stored, Dist):
        return Input(stored, None, reading, is_r_file, name)
    with naming("standard input" if path == "-" else path):
        if is_r_file:
            table = r_file.as_file_table(stored, reading)
        else:
            with open_input(path) as file:
                table = read_table(file, reading)
        return Input(_to_cluster(table, reading), table, reading, is_r_file, name)


def open_input(path: str) -> io.BufferedReader:
    """The file or, for "-", standard input."""
    if path != "-":
        return Path(path).expanduser().open("rb")
    if sys.stdin is None:
        raise OSError("standard input is closed")
    return cast(io.BufferedReader, sys.stdin.buffer)


def without_empty_rows(table: FileTable) -> pd.DataFrame:
    """The table less its empty rows. Where that leaves gaps, the rows' numbers become labels."""
    if not table.empty_rows:
        return table.frame
    frame = table.frame.drop(index=[*table.empty_rows])
    if table.empty_rows[0] == len(frame):
        return frame.reset_index(drop=True)
    return frame.set_axis(frame.index + 1)


def describe(source: Input) -> list[str]:
    data, table, notes = source.data, source.table, []
    if source.object is not None:
        notes.append(f"Object: {source.object!r}")
    if table and table.sheet is not None:
        notes.append(f"Sheet: {table.sheet!r}")
    if table and table.title_end:
        notes.append(f"Skipped: what stands above the header on line {table.title_end}")
    if table and len(table.frame) > (data.n if isinstance(data, Dist) else len(data)):
        rows = [row + 1 for row in table.empty_rows]
        notes.append(f"Left out, with every cell empty: row{'s' * (len(rows) > 1)} {listed(rows)}")
    if isinstance(data, Dist):
        notes.append(f"Distances: a ready matrix for {data.n:,} observations")
    else:
        missing = int(data.isna().to_numpy().sum())
        size = f"{len(data):,} rows" + (f", {missing:,} cells missing" if missing else "")
        notes.append(f"Columns ({data.shape[1]:,}, in {size}): {listed(data.columns.tolist())}")
        notes += _kinds(data) if source.reading.keeps_kinds else []
    return [*notes, f"Labels: {_origin_of_labels(source)}"]


def _to_cluster(table: FileTable, reading: CommandReading) -> pd.DataFrame | Dist:
    if reading.keeps_kinds and any(dtype.kind not in "iuf" for dtype in table.frame.dtypes):
        return _with_kinds(table, reading)
    misfits.refuse_text(table, reading)
    misfits.refuse_totals(table, reading)
    if any(dtype.kind == "b" for dtype in table.frame.dtypes):
        table = table._replace(frame=table.frame.astype(float))
    frame = without_empty_rows(table)
    # A triangle with no labels and no diagonal has an empty row.
    square = table.frame if len(table.frame) == frame.shape[1] else frame
    if len(frame) == frame.shape[1] and table.empty_rows:
        square = frame.reset_index(drop=True)
    if reading.distances is not False:
        refuse_another_order_of_rows(square, reading)
    if reading.distances or (reading.distances is None and holds_distances(square, reading)):
        return as_distances(square)
    misfits.refuse_identifiers(table, frame, reading)
    return frame


def _with_kinds(table: FileTable, reading: CommandReading) -> pd.DataFrame:
    misfits.refuse_totals(table, reading)
    frame = without_empty_rows(table)
    numbers = frame.copy()
    for position in misfits.text_columns(frame):
        numbers.isetitem(position, np.full(len(frame), np.nan))
    misfits.refuse_identifiers(table, numbers, reading)
    return frame


def _kinds(frame: pd.DataFrame) -> list[str]:
    logical = [position for position, dtype in enumerate(frame.dtypes) if dtype.kind == "b"]
    kinds = {
        "Categories": misfits.text_columns(frame),
        "Logical, where two FALSE are no match": logical,
    }
    return [f"{kind}: {listed(frame.columns[at].tolist())}" for kind, at in kinds.items() if at]


def _origin_of_labels(source: Input) -> str:
    data, table = source.data, source.table
    if isinstance(data, Dist):
        labels = data.labels
    else:
        labels = labels_of((table.frame if table else data).index)
    if labels is None:
        return "none in the file, so the rows are numbered from 1"
    if labels.name:
        return f"column {labels.name!r}"
    if table is None or source.is_r_file:
        return "the object's own"
    if table.labels is not None:
        return f"the row names in column {table.labels + 1}"
    return "the header" if table.dialect or table.sheet else "the names in the file"
