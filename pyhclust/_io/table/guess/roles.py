"""Which columns hold the labels, numbers or text, and which mark their numbers have."""

import re

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, INTEGER, WORD, Bytes
from pyhclust._io.reading import Reading, Sample, either
from pyhclust._io.table.cells import LOGICAL, Cells
from pyhclust._io.table.choice import Names, Roles
from pyhclust._io.table.guess.head import MEANT_AS_NUMBER, Head

_LIST = re.compile(r"\w[;|]\w")
_GROUPED_OR_LIST = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}|[1-9]\d*,[1-9]\d?")


def assign_roles(head: Head, given: list[str], start: int, reading: Reading) -> Roles:
    is_named = np.array(given, object).astype(bool)
    first = int((is_named | head.is_filled[start:].any(axis=0)[: len(given)]).argmax())
    row_names = None if reading.header is False or is_named[first] else first
    names = [name or ("X" if at == row_names else f"V{at + 1}") for at, name in enumerate(given)]
    finder = Names(names)
    chosen, labels = finder.chosen(reading), finder.labels(reading, first)

    def text_among(kinds: Bytes) -> set[int]:
        worded = np.flatnonzero((kinds[start:, : len(names)] == WORD).any(axis=0)).tolist()
        pairs = zip(worded, head.cells.columns(worded), strict=True)
        found = (at for at, cells in pairs if _is_text(cells[start:], kinds[start:, at]))
        return {*found, *finder.find_all(reading.text)}

    notation, *others = head.readings
    if others:  # The mark that leaves the fewest words where numbers are wanted.
        voters = np.s_[start:, sorted({*chosen} - text_among(head.kinds) - {row_names, labels})]
        notation = min(head.readings, key=lambda n: (head.readings[n].kinds[voters] == WORD).sum())
    texts = text_among(head.readings[notation].kinds)
    if reading.row_names is None:
        sample = Sample(names, chosen, texts, first, row_names, lambda at: head.column(at)[start:])
        labels = reading.labels_column(sample)
    columns = [at for at in chosen if labels is None or at not in (labels, row_names)]
    is_logical = (head.kinds[start:] == LOGICAL).any(axis=0) & ~head.is_number[start:].any(axis=0)
    return Roles(names, labels, columns, sorted(texts & {*columns}), is_named, is_logical, notation)


def _is_text(cells: list[str], kinds: Bytes) -> bool:
    """Whether a column is text, and not numbers with typos. Each distinct word counts once."""
    if not (numbers := int(np.count_nonzero((kinds == INTEGER) | (kinds == DECIMAL)))):
        return True
    words = [cell for cell, kind in zip(cells, kinds.tolist(), strict=True) if kind == WORD]
    plain = [word for word in words if not MEANT_AS_NUMBER.fullmatch(word)]
    return len({*plain}) > numbers + len(words) - len(plain) or any(map(_LIST.search, words))


def in_doubt(cells: Cells, lines: list[int], columns: set[int], reading: Reading) -> set[int]:
    """The columns that have yet to show that an unusual mark is no thousands separator.

    1,234 shows nothing, 1,3 may be a list and so speaks only for its column, and 0,5 settles all.
    """
    mark = cells.notation.dec
    seen = [at for at in sorted(columns) if (cells.kinds[:, at] == DECIMAL).any()]
    marked = [[cell for cell in texts if mark in cell] for texts in cells.columns(seen)]
    if any(not _GROUPED_OR_LIST.fullmatch(cell) for texts in marked for cell in texts):
        return set()
    for at, texts in zip(seen, marked, strict=True):
        if texts and all(cell[-4:-3] == mark for cell in texts):
            line = lines[cells.columns([at])[0].index(texts[0])]
            doubt = f"{texts[0]!r} on line {line} may have decimals or a thousands separator"
            raise either(doubt, reading.advice(dec=mark), reading.advice(thousands=mark))
    return columns - {at for at, texts in zip(seen, marked, strict=True) if texts}
