"""Where a table starts, and what its columns are called."""

import re
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.decimal import DECIMAL
from pyhclust._io.reading import Reading
from pyhclust._io.table.head import Head

_FIRST_YEAR, _LAST_YEAR = 1800, 2100
_NO_NAME = re.compile(r"[\W\d].*|n\W?[ad]\.?|null|none|missing", re.IGNORECASE)


class Header(NamedTuple):
    """`names` has one entry for each cell of a row, "" where the file gives none."""

    names: list[str]
    title_rows: int
    first_data_row: int


def find_header(head: Head, reading: Reading) -> Header:
    if reading.header is False:
        width = max(head.usual_count, head.data_extent) if not reading.fill else max(head.counts)
        return Header([""] * width, 0, 0)
    row = 0 if reading.skip is not None else _row_below_title(head)
    names = head.cells.row(row)[: head.extents[row]]
    if reading.header is None and not (reading.row_names in names or _is_header(head, row)):
        raise ValueError(
            f"line {head.lines[row]} may be a header or data, since it holds "
            f"{', '.join(map(repr, names[:4]))}{', ...' * (len(names) > 4)}. Settle it with "
            f"{reading.option('header', True)} or {reading.option('header', False)}"
        )
    if _is_one_short(head, row):
        if len(names) == 1 and reading.sep == "," and reading.row_names is None:
            _refuse_decimal_commas(head, row + 1, reading)
        names = ["", *names]
    elif head.counts[row] > len(names) and head.is_word[row + 1 :, len(names)].all():
        names.append("")  # Labels or remarks in a last column that has no name.
    return Header(names, row, row + 1)


def _row_below_title(head: Head) -> int:
    """The last header among the rows at the top that may be a title, and the one after them."""
    found = None
    for row in range(len(head.lines) - 1):
        if found is not None and _numbers(head, row):
            break
        is_short_header = _is_one_short(head, row) and (row == 0 or not _numbers(head, row))
        spans = head.extents[row] >= head.data_extent or is_short_header
        if spans and _is_header(head, row) and (found is None or _holds_names(head, row)):
            found = row
        if not _may_be_title(head, row):
            break
    return found or 0


def _may_be_title(head: Head, row: int) -> bool:
    is_set_apart = head.lines[row + 1] > head.lines[row] + 1 and not _numbers(head, row)
    is_comment = head.cells.row(row)[0].startswith("#")
    is_sparse = head.is_filled[row].sum() == 1 and head.data_extent > 2
    return head.extents[row] < head.data_extent or is_set_apart or is_comment or is_sparse


def _is_header(head: Head, row: int) -> bool:
    words = np.count_nonzero(head.is_word[row] & head.is_numeric_column)
    numbers = _numbers(head, row)
    return bool(
        not head.is_numeric_column.any()
        or (words >= max(1, numbers) and (not numbers or _holds_names(head, row)))
        or _has_empty_corner(head, row)
        or _is_one_short(head, row)
        or _holds_years(head, row)
    )


def _holds_names(head: Head, row: int) -> bool:
    """As opposed to a row of data with nothing but typos and codes for missing values."""
    texts = head.cells.row(row)
    columns = np.flatnonzero(head.is_word[row] & head.is_numeric_column)
    return not all(_NO_NAME.fullmatch(texts[column]) for column in columns)


def _numbers(head: Head, row: int) -> int:
    return int(np.count_nonzero(head.is_number[row] & head.is_numeric_column))


def _has_empty_corner(head: Head, row: int) -> bool:
    """As `write.csv` leaves it above the row names."""
    first = head.is_filled[row:].any(axis=0).argmax()
    below = head.cells.kinds[row + 1 :, first]
    return not head.is_filled[row, first] and not (below == DECIMAL).all()


def _is_one_short(head: Head, row: int) -> bool:
    """As `write.table` leaves it: there is no cell above the row names."""
    is_cut_short_data = head.is_word[row, 0] and _numbers(head, row) == head.extents[row] - 1 > 0
    return (
        head.counts[row + 1 : row + 2] == [head.usual_count] == [head.counts[row] + 1]
        and head.extents[row] == head.data_extent - 1
        and bool(head.is_filled[row, 0])
        and not is_cut_short_data
    )


def _holds_years(head: Head, row: int) -> bool:
    """Rising years, above numbers that are not all years too."""
    years, below = np.split(head.cells.values[row:, head.is_number[row]], [1])
    return bool(
        head.is_word[row, 0]
        and years.size > 1
        and (np.diff([_FIRST_YEAR, *years[0], _LAST_YEAR]) > 0).all()
        and (years % 1 == 0).all()
        and ((below < _FIRST_YEAR) | (below > _LAST_YEAR) | (below != below.round())).any()
    )


def _refuse_decimal_commas(head: Head, row: int, reading: Reading) -> None:
    """One column saved by `write.csv2` has commas in its numbers and nowhere else."""
    if not (head.is_word[row:] | (head.cells.kinds[row:] == DECIMAL)).any():
        raise ValueError(
            f"line {head.lines[row]} may hold a label and a number, or one number with a decimal "
            f"comma. Settle it with {reading.option('row_names', 1)} or "
            + reading.option("sep", ";")
        )
