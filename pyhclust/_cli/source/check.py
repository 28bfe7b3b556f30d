"""The first stage of `verify`: whether R reads from a file what pyhclust does."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._cli.source.load import Input, without_empty_rows
from pyhclust._cli.source.misfits import text_columns
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of
from pyhclust._io.reading import Dialect, FileTable, Reading
from pyhclust._io.table.comments import is_comment_in_table
from pyhclust._io.table.rows import quoted_cells, with_doubled_quotes
from pyhclust._io.table.text import table_lines
from pyhclust.validation._live import StageCheck

# R's reader takes a backslash for an escape where its writer meant none, and misreads one or the
# other way of writing a quote. These private characters stand in for both until R has the cells.
_BACKSLASH, _QUOTE = "\ue000", "\ue001"

# The two steps of read.csv, taken apart so that labels such as 007 stay text.
_READ_TEXT = r"""
connection <- textConnection(lines)
width <- max(count.fields(connection, sep, quote = '"', comment.char = ""), columns, na.rm = TRUE)
close(connection)
cells <- read.csv(
    text = lines, header = FALSE, sep = sep, col.names = seq_len(max(width, labels)),
    colClasses = "character", na.strings = character()
)
cells[] <- lapply(cells, trimws, whitespace = "[\\h\\v]")
cells <- cells[rowSums(cells != "") > 0, , drop = FALSE]
if (!is.null(nrows)) cells <- utils::head(cells, nrows)
numbers <- function(text) {
    if (!is.null(thousands)) text <- gsub(thousands, "", text, fixed = TRUE)
    values <- type.convert(text, na.strings = na, dec = dec, as.is = TRUE)
    as.numeric(if (is.character(values)) match(values, unique(values[!is.na(values)])) else values)
}
list(do.call(cbind, unname(lapply(cells[columns], numbers))), if (!is.null(labels)) cells[[labels]])
"""

_READ_OBJECT = """
x <- if (is.null(name)) readRDS(path) else local({ load(path, saved <- new.env()); saved[[name]] })
if (!inherits(x, "dist")) {
    x <- as.data.frame(if (is.table(x)) unclass(x) else x)
    if (!is.null(nrows)) x <- utils::head(x, nrows)
    is_text <- function(v) is.character(v) || is.factor(v)
    in_order <- function(v) if (is_text(v)) match(v, unique(v[!is.na(v)])) else v
    x <- data.matrix(as.data.frame(lapply(x[columns], in_order)))
}
unname(if (is.matrix(x)) x + 0 else as.numeric(x))
"""


def check_reading(check: StageCheck, path: Path, source: Input) -> bool:
    """R is told the file's layout, and finds the cells and their values by itself.

    Returns whether R has a reader for the file.
    """
    table, reading, labels = source.table, source.reading, None
    if source.is_r_file:
        columns = None if table is None else np.add(table.columns, 1)
        given = {"path": path, "name": source.object, "columns": columns, "nrows": reading.nrows}
        theirs = check.in_r("read", _READ_OBJECT, **given)
    elif table and table.dialect:
        theirs, labels = _read_text(check, path, table, table.dialect, reading)
    else:
        return False

    if table:
        ours = _text_as_numbers(without_empty_rows(table))
        check.table("read", ours, theirs, labels_of(ours.index), labels_of(ours.columns))
    elif isinstance(source.data, Dist):
        check.distances("read", source.data, theirs)
    if table and labels is not None:
        restored = [label.replace(_BACKSLASH, "\\").replace(_QUOTE, '"') for label in labels]
        check.labels("read", table.frame.index, restored)
    return True


def _text_as_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Number each column's texts by first appearance, as the R code above does."""
    frame = frame.copy(deep=False)
    for position in text_columns(frame):
        codes = pd.factorize(frame.iloc[:, position])[0]
        frame.isetitem(position, np.where(codes < 0, np.nan, codes + 1))
    return frame


def _read_text(
    check: StageCheck, path: Path, table: FileTable, dialect: Dialect, reading: Reading
) -> Any:
    return check.in_r(
        "read",
        _READ_TEXT,
        lines=pd.Index([*_data_lines(path, dialect, reading)], dtype=object),
        sep=dialect.sep,
        dec=dialect.dec,
        na=np.array(["NA", *(reading.na_strings or ())]),
        nrows=reading.nrows and len(table.frame) - len(table.empty_rows),
        thousands=reading.thousands,
        columns=np.add(table.columns, 1),
        labels=None if table.labels is None else table.labels + 1,
    )


def _data_lines(path: Path, dialect: Dialect, reading: Reading) -> Iterator[str]:
    quoted_cell = quoted_cells(dialect.sep)
    with path.open("rb") as file:
        for number, line in table_lines(file, reading):
            is_comment = reading.comment_char is None and is_comment_in_table(line, dialect.sep)
            if number <= dialect.skip or is_comment:
                continue
            line = with_doubled_quotes(line, quoted_cell)
            if '""' in line:
                line = quoted_cell.sub(_with_quotes_masked, line)
            yield line.replace("\\", _BACKSLASH)


def _with_quotes_masked(cell: re.Match[str]) -> str:
    inner = cell[1][1:-1].replace('""', _QUOTE)
    return f'"{inner}"{cell[0][len(cell[1]) :]}'
