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
        counts = [line.count(sep) for line in lines]
        return counts.count(usual) if (usual := mode(counts[data])) else 0

    def digits(sep: str) -> int:
        cells = (cell for line in lines[data][:20] for cell in line[:300].split(sep or None))
        return sum(len(cell) for cell in map(str.strip, cells) if _NUMBER.fullmatch(cell))

    sign = max(",\t;|", key=lambda sep: (count := agreement(sep), count and digits(sep)))
    best = agreement(sign)
    if sign == "\t":  # Typed tables mix tabs and spaces, but have no empty cells.
        is_typed = best < len(lines) - 1 or ("\t" not in lines[0] and lines[1][-1].isdigit())
        return WHITE_SPACE if is_typed and len({len(row.split()) for row in lines}) == 1 else sign
    if not agreement(" ") or (best and digits(sign) >= digits(WHITE_SPACE)):
        return sign
    is_comma, is_no_mark = best and sign == ",", any(map(_NO_DECIMAL_COMMA.search, lines))
    if is_comma and is_no_mark and digits(sign):
        return sign
    if is_comma and not is_no_mark and "," in lines[0]:
        doubt, space = "its commas may be decimal marks", _kind_of_space(lines, reading) or "space"
        raise either(doubt, reading.advice(sep=","), reading.advice(sep=space))
    return sign if best == len(lines) else _kind_of_space(lines, reading)


def _kind_of_space(lines: list[str], reading: Reading) -> str:
    """The separator: each space, as from `write.table`, or runs of spaces that align columns."""
    first, *rows = (tuple(cell == "" for cell in line.split(" ")) for line in lines)
    if {*map(len, rows)} not in ({len(first)}, {len(first) + 1}):
        return WHITE_SPACE
    if {*rows} in ({first}, {(False, *first)}) or not any(map(any, rows)):
        return WHITE_SPACE
    if len({*map(sum, rows)}) > 1 or not lines[0].strip('" '):
        return " "
    doubt = "its spaces may align the columns, or may end empty cells"
    raise either(doubt, reading.advice(sep="space"), reading.advice(sep=" "))
