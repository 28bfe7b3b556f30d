"""Which columns hold the labels, numbers or text."""

import re
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, INTEGER, WORD
from pyhclust._io.reading import Reading
from pyhclust._io.table.cells import LOGICAL, Cells, Notation
from pyhclust._io.table.choice import Names
from pyhclust._io.table.head import Head
from pyhclust._io.table.header import Header
from pyhclust._runtime.arrays import Bools

# Meant as a number, though R would not read it: 12%, $5, <0.1, 1,200.5 or 3 kg.
_DRESSED_NUMBER = re.compile(
    r"[-+\u2212\u2013<>\u2264\u2265~('$€£¥\s]*(\d+([.,'\s]\d{3})*([.,]\d+)?|[.,]\d+)(e[-+]?\d+)?"
    r"([-%)*$€£\s]*|\s[a-z]{1,3})"
)
_MISTYPED_NUMBER = re.compile(r"[-+]?\d[\d.,]*+\D?[\d.,]*")
_ZERO_PADDED = re.compile(r"0\d+")
_NAME_OF_LABELS = re.compile(r"(?i:(.*[\W_])?id|row[ ._]?names?)|.*[a-z]I[Dd]|Unnamed: 0")


class Roles(NamedTuple):
    """Positions in a row. `text` is part of `columns`, and `unused` ones must stay empty."""

    names: list[str]
    labels: int | None
    columns: list[int]
    text: list[int]
    unused: list[int]
    is_logical: Bools


def assign_roles(head: Head, header: Header, reading: Reading) -> Roles:
    width, data = len(header.names), slice(header.first_data_row, None)
    kinds = head.cells.kinds[data, :width]
    is_used = head.is_filled[data, :width].any(axis=0) | np.array(header.names, object).astype(bool)
    is_used = _with_inner_columns(is_used) if reading.header is False else is_used
    first = int(is_used.argmax())
    has_row_names = reading.header is not False and not header.names[first]

    names = [name or f"V{position + 1}" for position, name in enumerate(header.names)]
    if has_row_names:
        names[first] = "X"  # R's name for it.
    finder = Names(names)
    columns = [column for column in finder.chosen(reading) if is_used[column]]

    if reading.row_names is False:
        labels = None
    elif reading.row_names is not None:
        labels = first if reading.row_names == "" else finder.find(reading.row_names)
    elif has_row_names:
        labels = first
    else:
        cells = head.cells.columns([first])[0][data]
        is_free = reading.for_command and not finder.is_named(first, reading)
        labels = first if is_free and holds_labels(names[first], cells, head.notation) else None
    not_data = {labels, first if has_row_names and labels is not None else None}
    columns = [column for column in columns if column not in not_data]

    has_numbers = head.is_number[data, :width].any(axis=0)
    has_words = (kinds == WORD).any(axis=0)
    text = set(finder.find_all(reading.text))
    text.update(column for column in columns if has_words[column] and not has_numbers[column])
    mixed = [column for column in columns if has_words[column] and has_numbers[column]]
    for column, cells in zip(mixed, head.cells.columns(mixed), strict=True):
        if _is_mostly_words(cells[data], kinds[:, column].tolist()):
            text.add(column)
    is_logical = (kinds == LOGICAL).any(axis=0) & ~has_numbers
    unused = np.flatnonzero(~is_used).tolist()
    return Roles(names, labels, columns, [c for c in columns if c in text], unused, is_logical)


def _with_inner_columns(is_used: Bools) -> Bools:
    return np.logical_or.accumulate(is_used) & np.logical_or.accumulate(is_used[::-1])[::-1]


def holds_labels(name: str, texts: list[str], notation: Notation) -> bool:
    """Whether a first column with this name and these first cells holds labels, not data."""
    cells = Cells(texts, 1, notation)
    if _is_mostly_words(texts, cells.kinds.ravel().tolist()):
        return True
    decimals = cells.values[cells.kinds == DECIMAL]
    has_fractions = (decimals != decimals.round()).any()
    is_named_so = _NAME_OF_LABELS.fullmatch(name)
    return not has_fractions and bool(is_named_so or any(map(_ZERO_PADDED.fullmatch, texts)))


def _is_mostly_words(cells: list[str], kinds: list[int]) -> bool:
    """Each word counts once, so that neither a typo nor many "n/a" outweigh the numbers."""
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind == WORD]
    plain = [word for word in words if not _DRESSED_NUMBER.fullmatch(word)]
    numbers = kinds.count(INTEGER) + kinds.count(DECIMAL)
    if numbers:
        plain = [word for word in plain if not _MISTYPED_NUMBER.fullmatch(word)]
    return len(set(plain)) > numbers + len(words) - len(plain)
