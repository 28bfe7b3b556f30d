"""Read the rows of a table block by block."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from pyhclust._io.reading import Dialect, FileTable, Reading
from pyhclust._io.table.cells import Cells
from pyhclust._io.table.gather import Gathered
from pyhclust._io.table.guess.head import Clues, Head, has_content, take_head
from pyhclust._io.table.guess.header import find_header
from pyhclust._io.table.guess.roles import assign_roles
from pyhclust._io.table.guess.thousands import MarkInDoubt
from pyhclust._io.table.problems import Problems
from pyhclust._io.table.rows import Row, is_blank

_BLOCK_CHARACTERS = 2**19


def read_rows(rows: Iterator[Row], reading: Reading, clues: Clues) -> FileTable:
    first_rows = take_head(rows)
    filled = [row for row in first_rows if not is_blank(row[1])]
    if not any(map(has_content, filled)):
        raise ValueError("it is empty")
    head = Head(filled, reading, clues)
    header = find_header(head, reading)
    start = header.first_data_row
    if reading.nrows is not None and start + reading.nrows < len(filled):
        del filled[start + reading.nrows :]
        head = Head(filled, reading, clues, head.width)  # What is below the table has no say.
    if start == len(filled):
        raise ValueError("it has a header, but no rows of data")
    roles = assign_roles(head, header, reading)

    header_line = head.lines[start - 1] if start else 0
    data: Iterable[Row] = chain((row for row in first_rows if row[0] > header_line), rows)
    # Where rows are known by their numbers, an empty one counts, as it does in R.
    if roles.labels is not None or (0 in roles.text and not reading.wants_doubles):
        data = (row for row in data if row[1][:1] > " " or not is_blank(row[1]))
    problems = Problems(roles, reading, head.lines[start], has_header=start > 0)
    gathered, empty_rows = Gathered(roles, problems), list[int]()
    is_unusual = roles.notation != next(iter(head.readings))
    mark = MarkInDoubt(roles.notation.dec, gathered.numeric) if is_unusual else None
    for lines, texts in _blocks(islice(data, reading.nrows), problems, empty_rows):
        cells = Cells(texts, len(roles.names), roles.notation, gathered.as_text)
        gathered.add(cells, lines)
        if mark:
            mark.look_at(cells, lines)
    if mark:
        mark.require_settled(reading)

    frame, columns = gathered.frame(not (reading.wants_doubles or clues.is_workbook))
    dialect = Dialect(reading.sep or "", roles.notation.dec, head.lines[start] - 1)
    title_end = header_line if start > 1 else 0
    return FileTable(frame, roles.names, roles.labels, columns, empty_rows, title_end, dialect)


def _blocks(
    rows: Iterable[Row], problems: Problems, empty_rows: list[int]
) -> Iterator[tuple[list[int], list[str]]]:
    """The line numbers and texts of rows that each have the table's width."""
    width = len(problems.roles.names)
    lines: list[int] = []
    texts: list[str] = []
    characters = 0
    for count, (line, text) in enumerate(rows):
        extra = text.count("\0") + 1 - width
        if text[:1] <= " " and is_blank(text):
            empty_rows.append(count)
            text = "\0" * (width - 1)
        elif extra > 0:
            cells = text.split("\0", width)
            if not is_blank(cells[-1]):
                raise problems.long_row(line, text)
            text = text[: -1 - len(cells[-1])]
        elif extra < 0:
            if not problems.reading.fill:
                raise problems.short_row(line, text, count)
            text += "\0" * -extra
        lines.append(line)
        texts.append(text)
        characters += len(text) + 1
        if characters >= _BLOCK_CHARACTERS:
            yield lines, texts
            lines, texts, characters = [], [], 0
    if lines:
        yield lines, texts
