"""The first rows of a table, from which the reader decides how to read all of it."""

from collections.abc import Iterator
from itertools import islice
from statistics import mode
from typing import NamedTuple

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
_FILLERS = "\0 \t,;|"


class Clues(NamedTuple):
    """What the rows of a table no longer show."""

    is_quoted: bool = False  # The first row is quoted as R quotes a header.
    is_label_quoted: bool = False  # So are the row names below it.
    comment: Row | None = None  # The comment just above the first row.
    is_workbook: bool = False


def has_content(row: Row) -> bool:
    return bool(row[1].strip(_FILLERS))


def take_head(rows: Iterator[Row]) -> list[Row]:
    """Take rows, or lines, up to the last of the head. Blank ones are kept but do not count."""
    taken: list[Row] = []
    characters = count = 0
    for row in islice(rows, _MOST_WITH_BLANKS):
        taken.append(row)
        characters += len(row[1])
        count += bool(row[1].strip(_FILLERS))
        if count == HEAD_ROWS or (count >= _FEWEST_ROWS and characters >= _ENOUGH_CHARACTERS):
            break
    return taken


class Head:
    """Rows that are not blank, padded to one width. Their later half stands for the data."""

    def __init__(self, rows: list[Row], reading: Reading, clues: Clues, width: int = 0) -> None:
        self.lines, self.clues = [line for line, _ in rows], clues
        self.counts = [text.count("\0") + 1 for _, text in rows]
        self.width = width = max(width, *self.counts)
        if width > limits.COLUMNS:
            raise limits.exceeded(limits.COLUMNS, "columns")
        memory.require(_BYTES_PER_CELL * width * len(rows), "reading the first rows")
        padded = [row[1] + "\0" * (width - n) for row, n in zip(rows, self.counts, strict=True)]

        # The cells under each decimal mark that may be meant, the usual one first.
        known = [reading.dec] if reading.dec else [*(",." if reading.sep == ";" else ".,")]
        usual, *others = (mark for mark in known if mark != reading.thousands)
        marks = [usual, *(mark for mark in others if any(mark in row for row in padded))]
        codes = tuple(reading.na_strings or ())
        notations = (Notation(mark, reading.thousands, codes, clues.is_workbook) for mark in marks)
        self.readings = {notation: Cells(padded, width, notation) for notation in notations}
        self.cells, *_ = self.readings.values()
        self.kinds = kinds = np.maximum.reduce([cells.kinds for cells in self.readings.values()])

        self.is_word = kinds == WORD
        self.is_number = (kinds == INTEGER) | (kinds == DECIMAL)
        self.is_filled = kinds != EMPTY
        # How many cells each row has, up to its last that is not empty.
        self.extents: list[int] = (width - self.is_filled[:, ::-1].argmax(axis=1)).tolist()

        data = slice(len(rows) // 2, None)
        self.usual_count, self.least_count = mode(self.counts[data]), min(self.counts[data])
        self.data_extent = max(self.extents[data])
        numbers, words = self.is_number | (kinds == LOGICAL), self.is_word[data].sum(axis=0)
        self.is_numeric_column = np.where(words, numbers[data].sum(0) > words, numbers[1:].any(0))
