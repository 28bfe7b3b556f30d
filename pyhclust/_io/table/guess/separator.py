"""What separates the cells of a line."""

import re
from collections.abc import Sequence
from statistics import mode

from pyhclust._io.reading import Reading
from pyhclust._io.table.rows import WHITE_SPACE

_QUOTED = re.compile(r'"(?:[^"\\]++|""|\\"(?![\t;,| ]|$)|\\)*+"')
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_NO_DECIMAL_COMMA = re.compile(r",(?!\d)|(?<!\d),|,\d+[,.]|\.\d+,")
_SAMPLED_CHARACTERS = 300


def guess_separator(lines: Sequence[str], reading: Reading) -> str:
    """The sign that splits the most lines alike. Spaces must leave more digits to beat it."""
    bare = [_QUOTED.sub('"', line) for line in lines]
    everything = "".join(bare)
    data = slice(len(bare) // 2, None)  # The first lines may be a title.

    def agreement(sep: str) -> int:
        if sep not in everything:
            return 0
        counts = [line.count(sep) for line in bare]
        return counts.count(usual) if (usual := mode(counts[data])) else 0

    def digits(sep: str) -> int:
        cells = (c for line in bare[data] for c in line[:_SAMPLED_CHARACTERS].split(sep or None))
        return sum(len(cell) for cell in map(str.strip, cells) if _NUMBER.fullmatch(cell))

    agreements = {sep: agreement(sep) for sep in ",\t;|"}
    best = max(agreements.values())
    tied = [sep for sep, count in agreements.items() if count == best]
    sign = max(tied, key=digits) if best and len(tied) > 1 else tied[0]
    if best and sign == "\t":  # Typed tables mix tabs and spaces, but have no empty cells.
        is_typed = best < len(bare) - 1 or ("\t" not in bare[0] and bare[1][-1].isdigit())
        return WHITE_SPACE if is_typed and len({len(row.split()) for row in bare}) == 1 else sign
    if not agreement(" "):
        return sign
    if best and sign == ",":
        if any(map(_NO_DECIMAL_COMMA.search, bare)):
            return sign
        if "," in bare[0] or digits(WHITE_SPACE) <= digits(sign):
            space = " " if _has_empty_cells(bare, reading) else "space"
            raise ValueError(
                "its commas may separate the cells, or be decimal marks. Settle it with "
                f"{reading.advice(sep=',')} or {reading.advice(sep=space)}"
            )
    elif best == len(bare) or (best and digits(WHITE_SPACE) <= digits(sign)):
        return sign
    return " " if _has_empty_cells(bare, reading) else WHITE_SPACE


def _has_empty_cells(lines: list[str], reading: Reading) -> bool:
    """Whether each space ends a cell, as `write.table` has it. Otherwise they align the columns."""
    first, *rows = ([cell == "" for cell in line.split(" ")] for line in lines)
    first[0] = False  # Where pandas leaves no name above its index.
    if len({*map(len, rows)}) != 1 or len(rows[0]) - len(first) not in (0, 1):
        return False
    gaps = {tuple(row[1:]) for row in (first, *rows) if len(row) == len(rows[0])}
    if len({*map(sum, rows)}) > 1:
        return True
    if len(gaps) == 1 and (any(first) or not any(rows[0][1:])):
        return False
    if not lines[0].strip('" '):
        return True
    raise ValueError(
        "its spaces may align the columns, or may each end a cell, some of them empty. Settle it "
        f"with {reading.advice(sep='space')} or {reading.advice(sep=' ')}"
    )


def is_quoted_as_by_r(lines: Sequence[str], sep: str) -> bool:
    """R quotes all names, even those that look like numbers, and never numbers."""
    first, last = ({*_QUOTED.sub('"', lines[at]).split(sep or None)} for at in (0, -1))
    return first == {'"'} != last
