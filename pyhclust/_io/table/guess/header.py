"""Where a table starts, and what its columns are called."""

import re

import numpy as np

from pyhclust._io.reading import Reading, either
from pyhclust._io.table.choice import listed
from pyhclust._io.table.guess.head import Head, counts_rows

_YEAR = re.compile(r"(18|19|20)\d\d")
_TYPO_OR_GAP = re.compile(r"[\W\d].*|n\W?[ad]\.?|null|none|missing", re.IGNORECASE)


def find_header(head: Head, reading: Reading) -> tuple[list[str], int]:
    """A name for each cell of a row, "" where the file gives none, and the first row of data."""
    if reading.header is False:
        return [""] * (head.width if reading.fill else max(head.usual_count, head.data_extent)), 0
    titles = (row for row in range(len(head.lines) - 1) if not _may_be_title(head, row))
    top = range(1 if reading.skip is not None else next(titles, 0) + 1)
    fitting = [row for row in top if _is_header(head, row, reading)]
    if not fitting and len(head.clues.comment_names) == head.usual_count:
        return [*head.clues.comment_names], 0
    if not fitting and reading.header is None:
        cells = listed(head.cells.row(0)[:4])[:200]
        doubt = f"line {head.lines[0]} may be a header or data, since it starts with {cells}"
        options = [reading.advice(header=True), reading.advice(header=False)]
        if below := next((row for row in top[1:] if head.is_number[row].any()), top[-1]):
            options.append(f"{reading.advice(skip=head.lines[below] - 1)} if it is a title")
        raise either(doubt, *options)
    row = max([row for row in fitting if _has_names(head, row)] or fitting[:1] or [0])
    names = head.cells.row(row)[: max(head.extents[row], min(head.counts[row], head.usual_count))]
    is_short = reading.short_header if len(names) < head.width else None
    if is_short is None and head.lacks_a_cell(row):
        is_short = _is_above_row_names(head, row, reading)
    return names if is_short is None else ["", *names] if is_short else [*names, ""], row + 1


def _may_be_title(head: Head, row: int) -> bool:
    is_set_apart = head.lines[row + 1] > head.lines[row] + 1 and not head.is_number[row].any()
    return is_set_apart or head.extents[row] < head.data_extent or head.is_filled[row].sum() == 1


def _is_header(head: Head, row: int, reading: Reading) -> bool:
    """Whether a row spans the table, and cannot be a row of its data."""
    shift = int(head.lacks_a_cell(row))
    if head.counts[row] + shift < head.least_count:
        return False
    if reading.row_names in head.cells.row(row) or (head.clues.is_quoted and not row):
        return True
    is_numeric = np.roll(head.is_numeric, -shift) if shift else head.is_numeric
    words, numbers = ((kind[row] & is_numeric).sum() for kind in (head.is_word, head.is_number))
    if not is_numeric.any():
        return bool(head.is_word[row, min(max(head.data_extent, 2), head.usual_count) - 1 - shift])
    if words >= max(numbers, is_numeric.sum() / 2):
        return not numbers or _has_names(head, row)
    return _numbers_are_names(head, row, shift)


def _has_names(head: Head, row: int) -> bool:
    texts, is_name = head.cells.row(row), head.is_word[row] & head.is_numeric
    return not all(_TYPO_OR_GAP.fullmatch(texts[column]) for column in np.flatnonzero(is_name))


def _numbers_are_names(head: Head, row: int, shift: int) -> bool:
    """Distinct whole numbers that repeat the labels, stand beside them, or are a run of years."""
    first = int(head.is_filled[row:].any(axis=0).argmax())
    names = head.cells.row(row)[first + 1 - shift : head.extents[row]]
    labels, is_text = head.column(first)[row + 1 :], not head.is_numeric[first]
    if not (names and labels and all(map(str.isdecimal, names)) and len({*names}) == len(names)):
        return False
    if len(names) > 1 and names[: len(labels)] == labels:
        return True
    if shift or not head.is_filled[row, first]:
        return is_text or (len(labels) > 2 and counts_rows(labels))
    steps = {*np.diff(np.array(names, float))}
    is_run = steps == {1} or (len(names) > 2 and steps <= {*range(1, 11)})
    is_year = [all(map(_YEAR.fullmatch, head.cells.row(at)[first + 1 :])) for at in (row, row + 1)]
    return is_text and is_run and is_year == [True, False]


def _is_above_row_names(head: Head, row: int, reading: Reading) -> bool:
    """`write.table` puts no cell above the row names. Other programs end rows with a separator."""
    labels, last, is_text = head.column(0)[row + 1 :], head.counts[row], not head.is_numeric[0]
    are_labels = is_text or len({*filter(str.isdecimal, labels)}) == len(labels)
    ends_empty = not head.is_filled[row + 1 :, last].any()
    if not head.is_filled[row, 0] or (ends_empty and not are_labels):
        return False
    # One column that `write.csv2` saved has commas in its numbers, and nowhere else.
    is_split = (last, reading.sep, reading.row_names) == (1, ",", None) and not is_text
    is_unlikely = is_split or ends_empty or head.clues.is_workbook or not are_labels
    if head.clues.is_label_quoted or not is_unlikely:
        return True
    raise either(
        f"line {head.lines[row]} has one cell fewer than the rows below it",
        f"{reading.advice(short_header=True)} if they start with row names",
        f"{reading.advice(short_header=False)} if their last cell has no name",
        *([f"{reading.advice(sep=';')} if they have decimal commas"] if is_split else []),
    )
