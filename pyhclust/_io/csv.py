"""R's `read.csv`."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd

from pyhclust._io.reading import Column, Reading
from pyhclust._io.table.text import read_text

Columns = Column | Iterable[Column] | None


def read_csv(
    path: str | os.PathLike[str] | IO[str] | IO[bytes],
    row_names: Column | None = None,
    *,
    header: bool | None = None,
    sep: str | None = None,
    dec: str | None = None,
    thousands: str | None = None,
    na_strings: str | Iterable[str] | None = None,
    skip: int | None = None,
    nrows: int | None = None,
    fill: bool = False,
    columns: Columns = None,
    drop: Columns = None,
    text: Columns = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table whose numbers have the bits that R's `read.csv` gives.

    `row_names` is the column of labels. By default it is a first column that has no name, as R
    saves row names; `False` means none. `columns` picks columns, `drop` leaves some out, and `text`
    keeps some as text. Each takes names, or positions from 1. `na_strings` adds to `NA` and the
    empty cell. `nrows` ends the table early, and `fill=True` pads short rows with missing values.

    The other arguments are found from the file. Where that is ambiguous, or a column of numbers
    holds a typo, a `ValueError` names the place and the argument that settles it.

    >>> import io
    >>> read_csv(io.StringIO('"";"x";"y"\\n"007";1,5;NA\\n"NA";2;3\\n'))
           x    y
    007  1.5  NaN
    NA   2.0  3.0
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
            skip=skip,
            nrows=nrows,
            fill=fill,
            sep=sep,
            dec=dec,
            thousands=thousands,
            na_strings=[str(code) for code in _as_list(na_strings) or ()],
            encoding=encoding,
        )
        return read_text(file, reading)[0].frame


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Say in an error which file it is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot read {file}: {error}") from error.__cause__


def _as_list(given: Any) -> list[Any] | None:
    if given is None:
        return None
    return list(given) if pd.api.types.is_list_like(given) else [given]
