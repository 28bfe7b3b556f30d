"""Read the rows of a table block by block, into one frame."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.decimal import DECIMAL, EMPTY, WORD
from pyhclust._io.reading import Reading, Selection
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells, Notation
from pyhclust._io.table.head import Head, take_head
from pyhclust._io.table.header import find_header
from pyhclust._io.table.problems import Problems
from pyhclust._io.table.roles import Roles, assign_roles
from pyhclust._io.table.rows import Row, is_blank
from pyhclust._runtime import memory

_BLOCK_CHARACTERS = 2**19
_GROWTH = 2**26  # The bytes of numbers between two looks at the free memory.


class FileTable(NamedTuple):
    frame: pd.DataFrame
    selection: Selection
    notation: Notation
    title_lines: int
    first_data_line: int


def read_rows(rows: Iterator[Row], reading: Reading, is_binary: bool = False) -> FileTable:
    first_rows = take_head(rows)
    if not first_rows:
        raise ValueError("it is empty")
    head = Head(first_rows, reading, is_binary)
    header = find_header(head, reading)
    if reading.nrows is not None and header.first_data_row + reading.nrows < len(first_rows):
        first_rows = first_rows[: header.first_data_row + reading.nrows]
        head = Head(first_rows, reading, is_binary)  # What stands below the table has no say.
    if header.first_data_row == len(first_rows):
        raise ValueError("it has a header, but no rows of data")
    roles = assign_roles(head, header, reading)
    first_data_line = head.lines[header.first_data_row]
    problems = Problems(roles, reading, head.notation, first_data_line)

    width = len(roles.names)
    columns = _Columns(roles, head.notation, problems)
    data = islice(chain(first_rows[header.first_data_row :], rows), reading.nrows)
    for lines, texts in _blocks(data, width, problems):
        columns.add(lines, texts)
    title_lines = head.lines[header.title_rows] - 1 if header.title_rows else 0
    selection = Selection(roles.labels, tuple(roles.columns))
    return FileTable(columns.frame(), selection, head.notation, title_lines, first_data_line)


def _blocks(
    rows: Iterable[Row], width: int, problems: Problems
) -> Iterator[tuple[list[int], list[str]]]:
    """The line numbers and texts of rows that each have `width` cells."""
    lines: list[int] = []
    texts: list[str] = []
    characters = 0
    for line, text in rows:
        extra = text.count("\0") + 1 - width
        if extra > 0:
            cells = text.split("\0", width)
            if not is_blank(cells[-1]):
                raise problems.long_row(line, text)
            text = text[: -1 - len(cells[-1])]
        elif extra < 0:
            if not problems.reading.fill:
                raise problems.short_row(line, text)
            text += "\0" * -extra
        lines.append(line)
        texts.append(text)
        characters += len(text) + 1
        if characters >= _BLOCK_CHARACTERS:
            yield lines, texts
            lines, texts, characters = [], [], 0
    if lines:
        yield lines, texts


class _Columns:
    """What has been read so far. Only the labels and the columns of text are kept as text."""

    def __init__(self, roles: Roles, notation: Notation, problems: Problems) -> None:
        self._roles = roles
        self._notation = notation
        self._problems = problems
        text = set(roles.text)
        self._numeric = np.array([c for c in roles.columns if c not in text], np.int64)
        self._numbers = bytearray()  # It grows in place, where a list of blocks would be copied.
        self._has_decimals = np.zeros(len(self._numeric), bool)
        labels = [] if roles.labels is None else [roles.labels]
        self._texts: dict[int, list[str]] = {column: [] for column in [*labels, *roles.text]}
        self._count = 0

    def add(self, lines: list[int], rows: list[str]) -> None:
        cells = Cells(rows, len(self._roles.names), self._notation, [*self._texts])
        kinds = cells.kinds.take(self._numeric, axis=1)
        is_wrong = (kinds >= WORD) & ((kinds == LOGICAL) != self._roles.is_logical[self._numeric])
        is_wrong |= kinds == WORD
        if is_wrong.any():
            row, column = np.argwhere(is_wrong)[0]
            raise self._problems.not_a_number(lines[row], cells.row(row), self._numeric[column])
        for row, column in np.argwhere(cells.kinds[:, self._roles.unused] != EMPTY)[:1]:
            raise self._problems.stray_cell(lines[row], cells.row(row), self._roles.unused[column])

        self._count += len(lines)
        if self._count * len(self._roles.names) > limits.CELLS:
            raise limits.exceeded(limits.CELLS, "cells")
        if len(self._numbers) % _GROWTH + 8 * kinds.size >= _GROWTH:
            memory.require(2 * _GROWTH + len(self._numbers) / 8, f"reading past line {lines[0]:,}")
        self._numbers.extend(cells.values.take(self._numeric, axis=1).ravel().view(np.uint8).data)
        self._has_decimals |= (kinds == DECIMAL).any(axis=0)
        for kept, more in zip(self._texts.values(), cells.columns([*self._texts]), strict=True):
            kept += more

    def frame(self) -> pd.DataFrame:
        roles = self._roles
        values = np.frombuffer(self._numbers).reshape(self._count, len(self._numeric))
        if not self._has_decimals.all():  # R reads these columns as integers, which have no -0.
            values += np.where(self._has_decimals, -0.0, 0.0)
        index = None
        if roles.labels is not None:
            name = roles.names[roles.labels]
            index = pd.Index(self._texts[roles.labels], name=None if name == "X" else name)
        frame = pd.DataFrame(values, copy=False)
        if roles.text:
            missing = ["NA", *self._notation.na_strings]
            text = pd.DataFrame({column: self._texts[column] for column in roles.text})
            frame = frame.set_axis(self._numeric, axis=1).join(text.mask(text.isin(missing)))
            frame = frame.loc[:, ~frame.columns.duplicated()][roles.columns]
        frame.columns = pd.Index([roles.names[column] for column in roles.columns])
        if index is not None:
            frame.index = index
        return frame
