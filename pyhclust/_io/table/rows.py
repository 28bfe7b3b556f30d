"""Lines of text, split into cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from statistics import mode

# A line number, and cells joined by NUL. One string for each row is many times smaller and faster
# than one for each cell.
Row = tuple[int, str]

WHITE_SPACE = ""
_SEPARATORS = ("\t", ";", ",", "|")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": WHITE_SPACE, " ": WHITE_SPACE}
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_SAMPLED_CHARACTERS = 300


def is_blank(text: str) -> bool:
    return not text.strip("\0 \t")


def checked_separator(sep: str) -> str:
    sep = _SEPARATOR_NAMES.get(sep, sep)
    if len(sep) > 1 or sep.isalnum() or sep in ('"', "\n", "\r", "\0"):
        raise ValueError(f"the separator must be one sign, 'tab' or 'space', not {sep!r}")
    return sep


def guess_separator(lines: Sequence[str]) -> str:
    """The one that splits the most lines alike or, of several, that leaves the most digits."""
    bare = [_QUOTED.sub("text", line) for line in lines]

    def agreement(sep: str) -> int:
        counts = [line.count(sep) if sep else len(line.split()) - 1 for line in bare]
        usual = mode(counts[len(counts) // 2 :])  # The first lines may be a title.
        return counts.count(usual) if usual else 0

    def digits(sep: str) -> int:
        cells = (cell for line in bare for cell in line[:_SAMPLED_CHARACTERS].split(sep or None))
        return sum(len(cell) for cell in map(str.strip, cells) if _NUMBER.fullmatch(cell))

    agreements = {sep: agreement(sep) for sep in _SEPARATORS}
    if max(agreements.values()) < len(lines):
        agreements[WHITE_SPACE] = agreement(WHITE_SPACE)
    best = max(agreements.values())
    tied = [sep for sep, count in agreements.items() if count == best]
    return "," if best == 0 else tied[0] if len(tied) == 1 else max(tied, key=digits)


def is_all_quoted(line: str, sep: str) -> bool:
    cells = _QUOTED.sub('"', line).split(sep or None)
    return len(cells) > 1 and set(cells) == {'"'}


def split_rows(lines: Iterable[tuple[int, str]], sep: str) -> Iterator[Row]:
    """The rows that are not blank. `csv` is spared what follows the last quote of a line."""
    lines = iter(lines)
    delimiter = sep or " "
    dialect = csv.reader((), delimiter=delimiter, skipinitialspace=True, strict=True).dialect
    sign, label_end = re.escape(delimiter), f'"{delimiter}'
    # A whole cell in quotes, and any spaces after it, which `csv` would refuse.
    quoted_cell = re.compile(rf'(?<![^ {sign}])("(?:[^"]|"")*+") *(?={sign}|$)')

    def plain(text: str) -> str:
        return text.replace(sep, "\0") if sep else "\0".join(text.split())

    def quoted(line: str) -> str:
        if '\\"' in line and '"' in quoted_cell.sub("", line):
            line = line.replace('\\"', '""')  # As write.table escapes a quote.
        line = line if sep else line.rstrip()
        if sep and '" ' in line:
            line = quoted_cell.sub(r"\1", line)
        end = line.find(delimiter, line.rfind('"'))
        if end >= 0 and line.count('"', 0, end) % 2 == 0:
            return f"{by_csv(line[:end])}\0{plain(line[end + 1 :])}"
        return by_csv(line)

    def by_csv(text: str) -> str:
        # A quoted cell may go on over several lines.
        continued = chain((text + "\n",), (line + "\n" for _, line in lines))
        return "\0".join(next(csv.reader(continued, dialect)))

    for number, line in lines:
        if '"' not in line:
            text = plain(line)
        else:
            # Most often, only the label is quoted.
            label, _, rest = line.partition(label_end)
            if rest.strip() and label.rfind('"') == 0 and '"' not in rest:
                text = f"{label[1:]}\0{plain(rest)}"
            else:
                try:
                    text = quoted(line)
                except csv.Error as error:
                    raise ValueError(
                        f"line {number} has a stray or unclosed quote ({error})"
                    ) from None
        if not is_blank(text):
            yield number, text
