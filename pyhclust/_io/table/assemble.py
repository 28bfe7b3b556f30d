"""Read the rows of a table block by block."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from pyhclust._io.reading import Dialect, FileTable, Reading
from pyhclust._io.table.cells import Cells
from pyhclust._io.table.gather import Gathered
from pyhclust._io.table.guess.head import Head
from pyhclust._io.table.guess.header import find_header
from pyhclust._io.table.guess.roles import assign_roles, in_doubt
from pyhclust._io.table.problems import Problems
from pyhclust._io.table.rows import Row, is_blank
from pyhclust._io.table.sample import Clues, has_content, take_head

_BLOCK_CHARACTERS = 2**19


def read_rows(rows: Iterator[Row], reading: Reading, clues: Clues) -> FileTable:
    first_rows = take_head(rows)
    filled = [row for row in first_rows if not is_blank(row[1])]
    if not any(map(has_content, filled)):
        raise ValueError("it is empty")
    head = Head(filled, reading, clues)
    names, start = find_header(head, reading)
    if reading.nrows is not None and start + reading.nrows < len(filled):
        del filled[start + reading.nrows :]
        head = Head(filled, reading, clues, head.width)  # What is below the table has no say.
    if start == len(filled):
        raise ValueError("it has a header, but no rows of data")
    roles = assign_roles(head, names, start, reading)

    header_line = head.lines[start - 1] if start else 0
    data: Iterable[Row] = chain((row for row in first_rows if row[0] > header_line), rows)
    # Where rows are known by their numbers, an empty one counts, as it does in R.
    is_numbered = roles.labels is None and (reading.wants_doubles or 0 not in roles.text)
    if reading.nrows is not None:
        data = islice((row for row in data if is_numbered or not is_blank(row[1])), reading.nrows)
    problems = Problems(roles, reading, head.lines[start], has_header=start > 0)
    gathered, empty_rows = Gathered(roles, problems), list[int]()
    doubted = set() if roles.notation == next(iter(head.readings)) else {*gathered.numeric}
    for lines, texts in _blocks(data, problems, empty_rows if is_numbered else None):
        cells = Cells(texts, len(roles.names), roles.notation, gathered.as_text)
        gathered.add(cells, lines)
        doubted = doubted and in_doubt(cells, lines, doubted, reading)

    frame, columns = gathered.frame(not (reading.wants_doubles or clues.is_workbook))
    dialect = Dialect(reading.sep or "", roles.notation.dec, head.lines[start] - 1)
    title_end = header_line if start > 1 else 0
    return FileTable(frame, roles.names, roles.labels, columns, empty_rows, title_end, dialect)


def _blocks(
    rows: Iterable[Row], problems: Problems, empty_rows: list[int] | None
) -> Iterator[tuple[list[int], list[str]]]:
    """The line numbers and texts of rows that each have the table's width.

    Empty rows are noted in `empty_rows`, or left out if that is `None`.
    """
    separators = len(problems.roles.names) - 1
    lines: list[int] = []
    texts: list[str] = []
    characters = done = 0
    for line, text in rows:
        if text < "!" and is_blank(text):  # The comparison spares most rows the call.
            if empty_rows is None:
                continue
            empty_rows.append(done + len(lines))
            text = "\0" * separators
        elif extra := text.count("\0") - separators:
            text = _fitted(line, text, extra, done + len(lines), problems)
        lines.append(line)
        texts.append(text)
        characters += len(text) + 1
        if characters >= _BLOCK_CHARACTERS:
            yield lines, texts
            lines, texts, characters, done = [], [], 0, done + len(lines)
    if lines:
        yield lines, texts


def _fitted(line: int, text: str, extra: int, rows_above: int, problems: Problems) -> str:
    if extra < 0:
        if not problems.reading.fill:
            raise problems.short_row(line, text, rows_above)
        return text + "\0" * -extra
    beyond = text.split("\0", len(problems.roles.names))[-1]
    if not is_blank(beyond):
        raise problems.long_row(line, text)
    return text[: -1 - len(beyond)]
