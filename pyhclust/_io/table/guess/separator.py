"""What separates the cells of a line. Quoted cells reach this module as a lone quote."""

import re
from statistics import mode

from pyhclust._io.reading import Reading, either
from pyhclust._io.table.rows import WHITE_SPACE

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_NO_DECIMAL_COMMA = re.compile(r",(?!\d)|(?<!\d),|,\d+[,.]|\.\d+,")


def guess_separator(lines: list[str], reading: Reading) -> str:
    """The sign that splits the most lines alike, unless spaces leave more digits than it does."""
    data = slice(len(lines) // 2, None)  # The first lines may be a title.

    def agreement(sep: str) -> int:
        counts = [line.count(sep) for line in lines] if sep in lines[data.start] + lines[-1] else []
        return counts.count(usual) if (usual := mode(counts[data] or [0])) else 0

    def digits(sep: str) -> int:
        cells = (cell for line in lines[data] for cell in line[:300].split(sep or None))
        return sum(len(cell) for cell in map(str.strip, cells) if _NUMBER.fullmatch(cell))

    best = max(agreements := [*map(agreement, ",\t;|")])
    tied = [sep for sep, count in zip(",\t;|", agreements, strict=True) if count == best]
    sign = max(tied, key=digits) if best and len(tied) > 1 else tied[0]
    if best and sign == "\t":  # Typed tables mix tabs and spaces, but have no empty cells.
        is_typed = best < len(lines) - 1 or ("\t" not in lines[0] and lines[1][-1].isdigit())
        return WHITE_SPACE if is_typed and len({len(row.split()) for row in lines}) == 1 else sign
    is_comma = best and sign == ","
    if not agreement(" ") or (is_comma and any(map(_NO_DECIMAL_COMMA.search, lines))):
        return sign
    if is_comma and "," in lines[0]:
        doubt, space = "its commas may be decimal marks", _kind_of_space(lines, reading) or "space"
        raise either(doubt, reading.advice(sep=","), reading.advice(sep=space))
    is_sign = best == len(lines) or (best and digits(WHITE_SPACE) <= digits(sign))
    return sign if is_sign else _kind_of_space(lines, reading)


def _kind_of_space(lines: list[str], reading: Reading) -> str:
    """Each space may end a cell, as `write.table` has it, or runs of them may align the columns."""
    first, *rows = (tuple(cell == "" for cell in line.split(" ")) for line in lines)
    if len({*map(len, rows)}) != 1 or len(rows[0]) - len(first) not in (0, 1):
        return WHITE_SPACE
    if len({*map(sum, rows)}) > 1:
        return " "
    gaps = {row[1:] for row in (first, *rows) if len(row) == len(rows[0])}
    if len(gaps) == 1 and (any(first[1:]) or not any(*gaps)):
        return WHITE_SPACE
    if not lines[0].strip('" '):
        return " "
    doubt = "its spaces may align the columns, or may end empty cells"
    raise either(doubt, reading.advice(sep="space"), reading.advice(sep=" "))
