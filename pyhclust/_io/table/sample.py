"""Take the first rows of a table, for `guess` to look at."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pyhclust._io.table.rows import Row

HEAD_ROWS = 200
_FEWEST_ROWS, _ENOUGH_CHARACTERS = 12, 500_000  # If the rows are very long.
_MOST_WITH_BLANKS = 10_000
_FILLERS = "\0 \t,;|"


class Clues(NamedTuple):
    """What the rows of a table no longer show."""

    is_quoted: bool = False  # The first row is quoted as R quotes a header.
    is_label_quoted: bool = False  # So are the row names below it.
    comment_names: Sequence[str] = ()  # Names in the comment just above the first row.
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
