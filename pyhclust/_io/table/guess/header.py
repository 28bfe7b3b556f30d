"""Where a table starts, and what its columns are called."""

import re
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL, INTEGER
from pyhclust._io.reading import Reading
from pyhclust._io.table.guess.head import Head

_FIRST_YEAR, _LAST_YEAR = 1800, 2100
_TYPO_OR_GAP = re.compile(r"[\W\d].*|n\W?[ad]\.?|null|none|missing", re.IGNORECASE)


class Header(NamedTuple):
    """`names` has one entry for each cell of a row, "" where the file gives none."""

    names: list[str]
    first_data_row: int = 0


def find_header(head: Head, reading: Reading) -> Header:
    if reading.header is False:
        width = max(head.counts) if reading.fill else max(head.usual_count, head.data_extent)
        return Header([""] * width)
    top = range(1 if reading.skip is not None else _title_rows(head) + 1)
    fitting = [row for row in top if _is_header(head, row, reading)]
    if not fitting and head.clues.comment:  # Where np.savetxt puts its header.
        names = [name.strip() for name in head.clues.comment[1].split("\0")]
        if len(names) == head.usual_count and all(re.search(r"[^\W\d]", n) for n in names):
            return Header(names)
    if not fitting and reading.header is None:
        raise _question(head, top[-1], reading)
    row = max([row for row in fitting if _has_names(head, row)] or fitting[:1] or [0])

    names = head.cells.row(row)[: max(head.extents[row], min(head.counts[row], head.usual_count))]
    is_short = reading.short_header if len(names) < head.width else None
    if is_short is None and _lacks_a_cell(head, row):
        is_short = _lacks_first_cell(head, row, reading)
    return Header(
        names if is_short is None else ["", *names] if is_short else [*names, ""], row + 1
    )


def _title_rows(head: Head) -> int:
    """How many rows at the top do not fill the table, or are set apart from it."""
    for row, (line, following) in enumerate(zip(head.lines, head.lines[1:], strict=False)):
        is_apart = following > line + 1 and not head.is_number[row].any()
        is_narrow = head.extents[row] < head.data_extent or head.is_filled[row].sum() == 1
        if not (is_apart or is_narrow or head.cells.row(row)[0].startswith("#")):
            return row
    return 0


def _is_header(head: Head, row: int, reading: Reading) -> bool:
    """Whether a row spans the table, and cannot be a row of its data."""
    shift = int(_lacks_a_cell(head, row))
    if head.counts[row] + shift < head.least_count:
        return False
    cells = head.cells.row(row)
    if reading.row_names in cells or (row == 0 and head.clues.is_quoted and head.extents[0] > 1):
        return True
    is_numeric = np.roll(head.is_numeric_column, -shift)
    words, numbers = (np.sum(kind[row] & is_numeric) for kind in (head.is_word, head.is_number))
    if not is_numeric.any():
        return bool(head.is_word[row, min(max(head.data_extent, 2), head.usual_count) - 1 - shift])
    if words >= max(numbers, is_numeric.sum() / 2):
        return not numbers or _has_names(head, row)
    return _numbers_are_names(head, row, shift)


def _has_names(head: Head, row: int) -> bool:
    texts = head.cells.row(row)
    columns = np.flatnonzero(head.is_word[row] & head.is_numeric_column)
    return not all(_TYPO_OR_GAP.fullmatch(texts[column]) for column in columns)


def _numbers_are_names(head: Head, row: int, shift: int) -> bool:
    """Distinct whole numbers that stand beside labels, repeat them, or are a run of years."""
    first = int(head.is_filled[row:].any(axis=0).argmax())
    names = head.cells.row(row)[first + 1 - shift : head.extents[row]]
    labels = head.cells.columns([first])[0][row + 1 :]
    if not (names and labels and all(map(str.isdecimal, names)) and len({*names}) == len(names)):
        return False
    if len(names) > 1 and names[: len(labels)] == labels:
        return True
    is_text = not head.is_numeric_column[first] and head.is_word[row + 1 :, first].any()
    if shift or not head.is_filled[row, first]:
        counts = (list(map(str, range(start, start + len(labels)))) for start in (0, 1))
        return bool(is_text) or (len(labels) > 2 and labels in counts)
    years, below = np.array(names, float), head.cells.values[row + 1 :]
    steps, has_years = np.diff(years), (below >= _FIRST_YEAR) & (below <= _LAST_YEAR)
    is_run = steps.size and ((steps > 0) & (steps <= (10 if steps.size > 1 else 1))).all()
    are_years = years[0] >= _FIRST_YEAR and years[-1] <= _LAST_YEAR
    return bool(is_text and is_run and are_years and 2 * has_years.sum() < len(names) * len(labels))


def _lacks_a_cell(head: Head, row: int) -> bool:
    return head.counts[row + 1 : row + 2] == [head.usual_count] == [head.counts[row] + 1]


def _lacks_first_cell(head: Head, row: int, reading: Reading) -> bool:
    """`write.table` puts no cell above the row names. Other programs end rows with a separator."""
    first, last = head.kinds[row + 1 :, 0], head.counts[row]
    labels = head.cells.columns([0])[0][row + 1 :]
    are_labels = head.is_word[row + 1 :, 0].any() or (
        (first == INTEGER).all() and len({*labels}) == len(labels)
    )
    ends_empty = not head.is_filled[row + 1 :, last].any()
    if not head.is_filled[row, 0] or (ends_empty and not are_labels):
        return False
    # One column that `write.csv2` saved has commas in its numbers, and nowhere else.
    is_split = (last, reading.sep, reading.row_names) == (1, ",", None) and not (
        ends_empty
        or head.clues.is_label_quoted
        or (head.is_word | (head.kinds == DECIMAL))[row + 1 :].any()
    )
    if are_labels and not (
        is_split or head.clues.is_workbook or (ends_empty and not head.clues.is_label_quoted)
    ):
        return True
    raise ValueError(
        f"line {head.lines[row]} has one cell fewer than the rows below it. If they start with row "
        f"names, use {reading.advice(short_header=True)}. If their last cell has no name, use "
        + reading.advice(short_header=False)
        + (
            f". If they have decimal commas, use {reading.advice(sep=';')}"
            if (last, reading.sep) == (1, ",")
            else ""
        )
    )


def _question(head: Head, title_rows: int, reading: Reading) -> ValueError:
    cells = head.cells.row(0)[: head.extents[0]]
    below = next((row for row in range(1, title_rows) if head.is_number[row].any()), title_rows)
    return ValueError(
        f"line {head.lines[0]} may be a header or data, since it holds "
        f"{', '.join(map(repr, cells[:4])):.200}{', ...' * (len(cells) > 4)}. Settle it with "
        f"{reading.advice(header=True)} or {reading.advice(header=False)}"
        + (f". If it is a title, use {reading.advice(skip=head.lines[below] - 1)}" if below else "")
    )
