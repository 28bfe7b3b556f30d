"""Where a table starts, and what its columns are called."""

import re

import numpy as np

from pyhclust._io.reading import Reading, either
from pyhclust._io.table.choice import listed
from pyhclust._io.table.guess.head import MEANT_AS_NUMBER, Head

_YEARS = np.arange(1800, 2101)
_MISSING = re.compile(r"[-?.]*|#?n\W?[ad]\.?|null|none|missing", re.IGNORECASE)


def find_header(head: Head, reading: Reading) -> tuple[list[str], int]:
    """A name for each cell of a row, "" where the file gives none, and the first row of data."""
    if reading.header is False:
        return [""] * (head.width if reading.fill else max(head.usual_count, head.data_extent)), 0
    last = 0 if reading.skip is not None else _below_title(head)
    fitting = [row for row in range(last + 1) if _is_header(head, row, reading)]
    if not fitting and len(head.clues.comment_names) == head.usual_count:
        return [*head.clues.comment_names], 0
    if not fitting and reading.header is None:
        cells = listed(head.cells.row(0)[:4])[:200]
        doubt = f"line {head.lines[0]} may be a header or data, since it starts with {cells}"
        options = [reading.advice(header=True), reading.advice(header=False)]
        if last:
            below = 1 + head.is_number[1 : last + 1].any(axis=1).argmax()
            options.append(f"{reading.advice(skip=head.lines[below] - 1)} if it is a title")
        raise either(doubt, *options)
    # A title may fit too, and so may a row of typos below the header.
    worded = [at for at in fitting if not any(map(MEANT_AS_NUMBER.fullmatch, head.cells.row(at)))]
    row = max(worded or fitting[:1], default=0)
    names = head.cells.row(row)[: max(head.extents[row], min(head.counts[row], head.usual_count))]
    is_short = reading.short_header if len(names) < head.width else None
    if is_short is None and head.lacks_a_cell(row):
        is_short = _is_above_row_names(head, row, reading)
    if is_short is not None:
        names.insert(0 if is_short else len(names), "")
    return names, row + 1


def _below_title(head: Head) -> int:
    """The first row that fills the table, and that no empty line sets apart from it."""
    for row in range(len(head.lines) - 1):
        is_set_apart = head.lines[row + 1] > head.lines[row] + 1 and not head.is_number[row].any()
        is_full = head.extents[row] >= head.data_extent and head.is_filled[row].sum() > 1
        if is_full and not is_set_apart:
            return row
    return 0


def _is_header(head: Head, row: int, reading: Reading) -> bool:
    """Whether a row spans the table, and cannot be a row of its data."""
    shift = int(head.lacks_a_cell(row))
    if head.counts[row] + shift < head.least_extent:
        return False
    cells = head.cells.row(row)
    if reading.row_names in cells or (head.clues.is_quoted and not row):
        return True
    columns = np.flatnonzero(head.is_numeric[shift:])
    names = sum(not _MISSING.fullmatch(cells[at]) for at in columns[head.is_word[row, columns]])
    if numbers := head.is_number[row, columns].sum():
        return bool(names > numbers) or _numbers_are_names(head, row, shift)
    return names >= len(columns) / 2


def _numbers_are_names(head: Head, row: int, shift: int) -> bool:
    """Whether a row's numbers repeat the labels, stand beside an empty corner, or are years."""
    corner = int(head.is_filled[row:].any(axis=0).argmax())
    start, labels = corner + 1 - shift, head.column(corner)[row + 1 :]
    names = head.cells.row(row)[start : head.extents[row]]
    values = head.cells.values[row:, start:][:, head.is_number[row, start:]]
    if head.is_number[row, corner] and not shift:  # A symmetric table repeats its first column.
        return False
    if names[: len(labels)] == labels and len({*labels}) > 1:
        return True
    steps, is_corner_empty = np.diff(values[0]), shift or not head.is_filled[row, corner]
    is_sorted = {*np.sign(steps)} in ({1}, {-1})
    if is_corner_empty and (not head.is_numeric[corner] or _is_range_index(labels)):
        return all(map(str.isdecimal, names)) or (is_sorted and len(names) > 2)
    if is_sorted and np.isin(values[0], _YEARS).all() and abs(steps).max() <= 10:
        # Two measurements may look like years by chance, but then those below are large too.
        return not (np.isin(values, _YEARS).all() if len(steps) > 1 else (values[1:] > 500).any())
    return bool(is_corner_empty) and _is_range_index(names)


def _is_range_index(cells: list[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, as pandas numbers what has no names."""
    return len(cells) > 2 and cells == [*map(str, range(len(cells)))]


def _is_above_row_names(head: Head, row: int, reading: Reading) -> bool:
    """Whether a header that is one cell short lacks its first cell, as from `write.table`.

    Otherwise it lacks the last, since some programs end rows with a separator.
    """
    labels, is_text = head.column(0)[row + 1 :], not head.is_numeric[0]
    are_labels = is_text or len({*filter(str.isdecimal, labels)}) == len(labels)
    ends_empty = not head.is_filled[row + 1 :, head.counts[row]].any()
    if not head.is_filled[row, 0] or (ends_empty and not are_labels):
        return False
    # One column that `write.csv2` saved has commas in its numbers, and nowhere else.
    is_split = head.counts[row] == 1 and reading.sep == "," and not (is_text or reading.row_names)
    is_unlikely = is_split or ends_empty or head.clues.is_workbook or not are_labels
    if head.clues.is_label_quoted or not is_unlikely:
        return True
    raise either(
        f"line {head.lines[row]} has one cell fewer than the rows below it",
        f"{reading.advice(short_header=True)} if they start with row names",
        f"{reading.advice(short_header=False)} if their last cell has no name",
        *([f"{reading.advice(sep=';')} if they have decimal commas"] if is_split else []),
    )
