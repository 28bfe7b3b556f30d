"""The stage before the analysis: whether R reads from a file what pyhclust does."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of
from pyhclust._io.distance_table import as_distances
from pyhclust._io.reading import Dialect, Reading, Selection
from pyhclust._io.source import Source
from pyhclust._io.table.lines import read_lines
from pyhclust.validation._live import StageCheck

# The two steps of read.csv, taken apart so that labels such as 007 stay text.
_READ_TEXT = """
connection <- textConnection(lines)
width <- max(count.fields(connection, sep, quote = '"', comment.char = ""), columns, na.rm = TRUE)
close(connection)
cells <- read.csv(
    text = lines, header = FALSE, sep = sep, col.names = seq_len(width),
    colClasses = "character", na.strings = character()
)
cells[] <- lapply(cells, trimws)
cells <- cells[rowSums(cells != "") > 0, , drop = FALSE]
if (!is.null(nrows)) cells <- utils::head(cells, nrows)
numbers <- function(text) {
    if (!is.null(thousands)) text <- gsub(thousands, "", text, fixed = TRUE)
    as.numeric(type.convert(text, na.strings = na, dec = dec, as.is = TRUE))
}
list(do.call(cbind, unname(lapply(cells[columns], numbers))), if (!is.null(labels)) cells[[labels]])
"""

_READ_RDS = """
x <- readRDS(path)
if (!inherits(x, "dist")) {
    named <- !is.null(colnames(x))
    x <- as.data.frame(if (is.table(x)) unclass(x) else x)
    if (!is.null(nrows)) x <- utils::head(x, nrows)
    if (is.null(columns)) columns <- vapply(x, is.numeric, NA)
    else if (named) columns <- match(make.unique(as.character(columns)), make.unique(names(x)))
    x <- data.matrix(x[columns])
}
x
"""


def check_reading(check: StageCheck, path: Path, source: Source, reading: Reading) -> None:
    """R is told the file's layout, and finds the cells and their values by itself."""
    ours = source.data
    if source.dialect is not None and source.selection is not None:
        theirs, labels = _read_text(check, path, source.dialect, source.selection, reading)
    else:
        columns = None if isinstance(ours, Dist) else ours.columns.tolist()
        theirs = check.in_r("read", _READ_RDS, path=path, columns=columns, nrows=reading.nrows)
        labels = None

    if isinstance(ours, Dist):
        if np.shape(theirs) == (ours.n, ours.n):
            theirs = np.asarray(as_distances(pd.DataFrame(theirs)))
        check.distances("read", ours, theirs)
    else:
        check.table("read", ours, theirs, labels_of(ours.index), labels_of(ours.columns))
    if labels is not None:
        check.labels("read", ours.labels if isinstance(ours, Dist) else ours.index, labels)


def _read_text(
    check: StageCheck, path: Path, dialect: Dialect, selection: Selection, reading: Reading
) -> Any:
    with path.open("rb") as file:
        lines = [line for number, line in read_lines(file, reading) if number > dialect.skip]
    return check.in_r(
        "read",
        _READ_TEXT,
        lines=pd.Index(lines, dtype=object),
        sep=dialect.sep,
        dec=dialect.dec,
        na=dialect.na,
        nrows=dialect.nrows,
        thousands=dialect.thousands,
        columns=np.add(selection.columns, 1),
        labels=None if selection.labels is None else selection.labels + 1,
    )
