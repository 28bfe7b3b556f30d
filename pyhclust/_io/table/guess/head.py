"""The first rows of a table, from which the reader decides how to read all of it."""

import re
from statistics import mode

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, EMPTY, INTEGER, WORD
from pyhclust._io.reading import Reading
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells, Notation
from pyhclust._io.table.rows import Row
from pyhclust._io.table.sample import Clues
from pyhclust._runtime import memory

MEANT_AS_NUMBER = re.compile(r"\W*\d[\d\W]*(\s?[^\W\d]{1,3}\d*)?")  # 4o, 12%, <0.1 or 3 kg.
_BYTES_PER_CELL = 40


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
        known = reading.dec or (",." if reading.sep == ";" else ".,")
        usual, *others = (mark for mark in known if mark != reading.thousands)
        marks = [usual, *(mark for mark in others if any(mark in row for row in padded))]
        codes = tuple(reading.na_strings or ())
        notations = (Notation(mark, reading.thousands, codes, clues.is_workbook) for mark in marks)
        self.readings = {notation: Cells(padded, width, notation) for notation in notations}
        self.cells, *_ = self.readings.values()
        self.kinds = kinds = np.maximum.reduce([cells.kinds for cells in self.readings.values()])

        self.is_word, self.is_filled = kinds == WORD, kinds != EMPTY
        self.is_number = (kinds == INTEGER) | (kinds == DECIMAL)
        # How many cells each row has, up to its last that is not empty.
        self.extents: list[int] = (width - self.is_filled[:, ::-1].argmax(axis=1)).tolist()

        data = slice(len(rows) // 2, None)
        self.usual_count = mode(self.counts[data])
        self.least_extent, self.data_extent = min(self.extents[data]), max(self.extents[data])
        numbers, words = self.is_number | (kinds == LOGICAL), self.is_word[data].sum(axis=0)
        # For each column, whether it holds numbers.
        self.is_numeric = np.where(words, numbers[data].sum(0) > words, numbers.any(0))

    def column(self, column: int) -> list[str]:
        return self.cells.columns([column])[0]

    def lacks_a_cell(self, row: int) -> bool:
        return self.counts[row + 1 : row + 2] == [self.usual_count] == [self.counts[row] + 1]
