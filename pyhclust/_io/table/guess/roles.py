"""Which columns hold the labels, numbers or text, and how the numbers are written."""

import re
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, INTEGER, WORD, Bytes
from pyhclust._io.reading import Reading, Sample
from pyhclust._io.table.cells import LOGICAL, Notation
from pyhclust._io.table.choice import Names
from pyhclust._io.table.guess.head import Head
from pyhclust._io.table.guess.header import Header
from pyhclust._runtime.arrays import Bools

_MEANT_AS_NUMBER = re.compile(r"\W*\d[\d\W]*(\s?[^\W\d]{1,3}\d*)?")  # 4o, 12%, <0.1 or 3 kg.
_LIST = re.compile(r"\w[;|]\w")


class Roles(NamedTuple):
    """Positions in a row. `text` and `unnamed` are parts of `columns`."""

    names: list[str]
    labels: int | None
    columns: list[int]
    text: list[int]
    unnamed: list[int]
    is_logical: Bools
    notation: Notation


def assign_roles(head: Head, header: Header, reading: Reading) -> Roles:
    width, data = len(header.names), slice(header.first_data_row, None)
    is_named = np.array(header.names, object).astype(bool)
    first = int((is_named | head.is_filled[data].any(axis=0)[:width]).argmax())
    row_names = None if reading.header is False or is_named[first] else first
    names = [name or f"V{position + 1}" for position, name in enumerate(header.names)]
    if row_names is not None:
        names[row_names] = "X"  # R's name for it.
    finder = Names(names)
    chosen, told = finder.chosen(reading), set(finder.find_all(reading.text))

    def cells(column: int) -> list[str]:
        return head.cells.columns([column])[0][data]

    def text_among(kinds: Bytes) -> set[int]:
        has_words = np.flatnonzero((kinds[data, :width] == WORD).any(axis=0)).tolist()
        pairs = zip(has_words, head.cells.columns(has_words), strict=True)
        return told | {at for at, texts in pairs if _is_text(texts[data], kinds[data, at])}

    labels = None
    if reading.row_names is not None and reading.row_names is not False:
        labels = first if reading.row_names == "" else finder.find(reading.row_names)
    notation, *others = head.readings
    if others:  # The mark that leaves the fewest words where numbers are wanted.
        voters = sorted({*chosen} - text_among(head.kinds) - {row_names, labels})
        words = {n: (c.kinds[data][:, voters] == WORD).sum() for n, c in head.readings.items()}
        notation = min(words, key=words.__getitem__)
    kinds = head.readings[notation].kinds
    texts = text_among(kinds)
    if reading.row_names is None:
        labels = reading.labels_column(Sample(names, chosen, texts, first, row_names, cells))
    columns = [at for at in chosen if at != labels and (at != row_names or labels is None)]
    is_logical = (kinds == LOGICAL)[data].any(axis=0) & ~head.is_number[data].any(axis=0)
    text, unnamed = (
        [at for at in columns if at in texts],
        [at for at in columns if not is_named[at]],
    )
    return Roles(names, labels, columns, text, unnamed, is_logical, notation)


def _is_text(cells: list[str], kinds: Bytes) -> bool:
    """Each word counts once, so that neither a typo nor many "n/a" outweigh the numbers."""
    numbers = int(np.count_nonzero((kinds == INTEGER) | (kinds == DECIMAL)))
    if not numbers:
        return True
    words = [cell for cell, kind in zip(cells, kinds.tolist(), strict=True) if kind == WORD]
    plain = [word for word in words if not _MEANT_AS_NUMBER.fullmatch(word)]
    return len({*plain}) > numbers + len(words) - len(plain) or any(map(_LIST.search, words))
