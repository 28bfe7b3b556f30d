"""Lines of text, split into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from pyhclust._io.table.comments import is_comment_in_table

# A line number, and cells joined by NUL. One string for each row is many times smaller and faster
# than one for each cell.
Row = tuple[int, str]

WHITE_SPACE = ""
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": WHITE_SPACE}
_QUOTED = re.compile(r'"(?:[^"\\]++|""|\\"(?![\t;,| ]|$)|\\)*+"')


def without_quoted_text(line: str) -> str:
    """The line with a lone quote in place of each quoted cell."""
    return _QUOTED.sub('"', line) if '"' in line else line


def is_blank(text: str) -> bool:
    return not text.strip("\0 \t")


def checked_separator(sep: str) -> str:
    sep = _SEPARATOR_NAMES.get(sep, sep)
    if len(sep) > 1 or sep.isalnum() or sep in ('"', "\n", "\r", "\0"):
        raise ValueError(f"the separator must be one sign, 'tab' or 'space', not {sep!r}")
    return sep


def quoted_cells(sep: str) -> re.Pattern[str]:
    """Finds a whole cell in quotes, and any spaces after it, which `csv` would refuse."""
    sign = re.escape(sep or " ")
    return re.compile(rf'(?<![^ {sign}])("(?:[^"]|"")*+") *(?={sign}|$)')


def with_doubled_quotes(line: str, quoted_cell: re.Pattern[str]) -> str:
    """The line with `write.table`'s backslash before a quote changed to CSV's second quote."""
    if '\\"' in line and '"' in quoted_cell.sub("", line):
        return line.replace('\\"', '""')
    return line


def split_rows(lines: Iterable[tuple[int, str]], sep: str, finds_comments: bool) -> Iterator[Row]:
    """Split lines into rows. A line of only separators is a row, and an empty one is not.

    The slow `csv` module reads a line only up to its last quote.
    """
    lines = iter(lines)
    delimiter = sep or " "
    dialect = csv.reader((), delimiter=delimiter, skipinitialspace=sep != " ", strict=True).dialect
    label_end, quoted_cell = f'"{delimiter}', quoted_cells(sep)

    def plain(text: str) -> str:
        return text.replace(sep, "\0") if sep else "\0".join(text.split())

    def quoted(line: str) -> str:
        line = with_doubled_quotes(line, quoted_cell)
        line = line if sep else line.strip()
        if sep.strip(" ") and '" ' in line:
            line = quoted_cell.sub(r"\1", line)
        end = line.find(delimiter, line.rfind('"'))
        if end >= 0 and line.count('"', 0, end) % 2 == 0:
            return f"{by_csv(line[:end])}\0{plain(line[end + 1 :])}"
        return by_csv(line)

    def by_csv(text: str) -> str:
        # A quoted cell may go on over several lines.
        continued = chain((text + "\n",), (line + "\n" for _, line in lines))
        return "\0".join(next(csv.reader(continued, dialect)))

    def is_row(line: str) -> bool:
        is_empty = not (line.strip() or (sep and sep in line))
        return not (is_empty or (finds_comments and is_comment_in_table(line, sep)))

    for number, line in lines:
        if '"' not in line:
            if line >= "$" or is_row(line):  # Spaces and the signs of comments sort before "$".
                yield number, line.replace(sep, "\0") if sep else plain(line)
            continue
        # Most often, only the label is quoted.
        label, _, rest = line.partition(label_end)
        if rest.strip() and label.rfind('"') == 0 and '"' not in rest:
            yield number, f"{label[1:]}\0{plain(rest)}"
        elif is_row(line):
            try:
                yield number, quoted(line)
            except csv.Error as error:
                raise ValueError(f"line {number} has a stray or unclosed quote ({error})") from None
