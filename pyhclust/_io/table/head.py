"""The first rows of a table, from which the reader decides how to read all of it."""

import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, EMPTY, INTEGER, WORD
from pyhclust._io.reading import Reading
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells, Notation
from pyhclust._io.table.rows import Row
from pyhclust._runtime import memory

HEAD_ROWS = 200
_FEWEST_ROWS, _ENOUGH_CHARACTERS = 12, 500_000  # If the rows are very long.
_MOST_WITH_BLANKS = 10_000
_BYTES_PER_CELL = 40


def has_content(row: Row) -> bool:
    return bool(row[1].strip(" \t,;|"))


def take_head(rows: Iterator[Row]) -> list[Row]:
    """Take rows, or lines, up to the last of the head. Blank ones are kept but do not count."""
    taken: list[Row] = []
    characters = count = 0
    for row in islice(rows, _MOST_WITH_BLANKS):
        taken.append(row)
        characters += len(row[1])
        count += has_content(row)
        if count == HEAD_ROWS or (count >= _FEWEST_ROWS and characters >= _ENOUGH_CHARACTERS):
            break
    return taken


class Head:
    """The rows, padded to one width. Their later half stands for the data: no title is there."""

    def __init__(self, rows: list[Row], reading: Reading, is_binary: bool) -> None:
        self.lines = [line for line, _ in rows]
        self.counts = [text.count("\0") + 1 for _, text in rows]
        width = max(self.counts)
        if width > limits.COLUMNS:
            raise limits.exceeded(limits.COLUMNS, "columns")
        memory.require(_BYTES_PER_CELL * width * len(rows), "reading the first rows")
        padded = [row[1] + "\0" * (width - n) for row, n in zip(rows, self.counts, strict=True)]
        self.notation, self.cells = _read(padded, width, self.lines, reading, is_binary)

        kinds = self.cells.kinds
        self.is_word = kinds == WORD
        self.is_number = (kinds == INTEGER) | (kinds == DECIMAL)
        self.is_filled = kinds != EMPTY
        # How many cells each row has, up to its last that is not empty.
        self.extents: list[int] = (width - self.is_filled[:, ::-1].argmax(axis=1)).tolist()

        data = slice(len(rows) // 2, None)
        self.usual_count = mode(self.counts[data])
        self.data_extent = max(self.extents[data])
        numbers = (self.is_number | (kinds == LOGICAL))[data].sum(axis=0)
        self.is_numeric_column = numbers > self.is_word[data].sum(axis=0)


def _read(
    rows: list[str], width: int, lines: list[int], reading: Reading, is_binary: bool
) -> tuple[Notation, Cells]:
    """Read the cells with the decimal mark that makes the most of them numbers."""
    usual, unusual = (",", ".") if reading.sep == ";" else (".", ",")
    marks = (
        [reading.dec] if reading.dec else [m for m in (usual, unusual) if m != reading.thousands]
    )
    if not any(marks[-1] in row for row in rows):
        marks = marks[:1]
    na_strings = tuple(reading.na_strings or ())
    notations = [Notation(mark, reading.thousands, na_strings, is_binary) for mark in marks]
    notation, cells = min(
        ((notation, Cells(rows, width, notation)) for notation in notations),
        key=lambda attempt: np.count_nonzero(attempt[1].kinds[len(rows) > 1 :] == WORD),
    )
    if len(marks) > 1 and notation.dec == unusual:
        _refuse_thousands(cells, lines, unusual, reading)
    return notation, cells


def _refuse_thousands(cells: Cells, lines: list[int], mark: str, reading: Reading) -> None:
    """1,234 in a file with tabs, or 1.234 in one with semicolons, needs another cell to tell."""
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}")
    doubt = None
    for row, line in enumerate(lines):
        texts = cells.row(row)
        for column in np.flatnonzero(cells.kinds[row] == DECIMAL):
            if grouped.fullmatch(texts[column]):
                doubt = doubt or f"{texts[column]!r} on line {line}"
            elif mark in texts[column]:
                return
    if doubt:
        raise ValueError(
            f"{doubt} may have a decimal mark or a thousands separator. Settle it with "
            f"{reading.option('dec', mark)} or {reading.option('thousands', mark)}"
        )
