"""R's `read.csv`."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import pandas as pd

from pyhclust._io.reading import R_SUFFIXES, Column, Reading, naming
from pyhclust._io.table.file import read_table

Columns = Column | Iterable[Column] | None


def read_csv(
    path: str | os.PathLike[str] | IO[str] | IO[bytes],
    row_names: Column | None = None,
    *,
    header: bool | None = None,
    short_header: bool | None = None,
    sep: str | None = None,
    dec: str | None = None,
    thousands: str | None = None,
    na_strings: str | Iterable[str] | None = None,
    comment_char: str | None = None,
    skip: int | None = None,
    nrows: int | None = None,
    fill: bool = False,
    columns: Columns = None,
    drop: Columns = None,
    text: Columns = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table whose numbers have the bits that R's `read.csv` gives.

    `row_names` is the column of labels. By default it is a first column that has no name, as R
    saves row names; `False` means none. `columns` picks columns, `drop` leaves some out, and `text`
    keeps some as text. Each takes names, or positions from 1. `na_strings` adds to `NA` and the
    empty cell. `nrows` ends the table early, and `fill=True` pads short rows with missing values.
    `comment_char` starts a comment on any line. `short_header` says whether the header leaves out
    the cell above the row names, as `write.table` does. `sheet` is for .xlsx workbooks.

    The other arguments are found from the file. Where that is ambiguous, or a column of numbers
    holds a typo, a `ValueError` names the place and the argument that settles it.

    >>> import io
    >>> read_csv(io.StringIO('"";"x";"y"\\n"007";1,5;4\\n"NA";NA;3\\n'))
           x  y
    007  1.5  4
    NA   NaN  3
    """
    file: io.BufferedReader
    if hasattr(path, "read"):
        content = path.read()
        if isinstance(content, str):
            content, encoding = content.encode(), "utf-8"
        file, name = io.BufferedReader(io.BytesIO(content)), getattr(path, "name", "the table")
    else:
        file, name = Path(path).expanduser().open("rb"), path
    with file, naming(name):
        reading = Reading(
            row_names=row_names,
            columns=_as_list(columns),
            drop=_as_list(drop),
            text=_as_list(text),
            header=header,
            short_header=short_header,
            skip=skip,
            nrows=nrows,
            fill=fill,
            sep=sep,
            dec=dec,
            thousands=thousands,
            na_strings=[str(code) for code in _as_list(na_strings) or ()],
            comment_char=comment_char,
            encoding=encoding,
            sheet=sheet,
        )
        if str(name).lower().endswith(R_SUFFIXES):
            raise ValueError("it is one of R's own files, for read_rds or read_rdata")
        return read_table(file, reading).frame


def _as_list(given: Any) -> list[Any] | None:
    if given is None:
        return None
    return list(given) if pd.api.types.is_list_like(given) else [given]
