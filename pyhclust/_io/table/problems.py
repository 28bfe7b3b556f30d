"""What is wrong with a row, and the options that would settle it."""

import re
from dataclasses import dataclass

from pyhclust._io.reading import Reading
from pyhclust._io.table.choice import Names, Roles
from pyhclust._io.table.rows import WHITE_SPACE

_SHOWN_CHARACTERS = 40
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\s])(\d\d\1)*\d{3}(\1\d{3})*([.,]\d+)?")
_DECIMAL = re.compile(r"[-+]?\d*([.,])\d+(e[-+]?\d+)?", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)([#!%])(?:\s|\w[a-z])")  # But not #N/A.


def notation_advice(cell: str, dec: str | None, reading: Reading) -> str:
    """Sentences on how a word may yet be a number, if it may. `dec` is the mark in use."""
    advice = ""
    if (grouped := _GROUPED.fullmatch(cell)) and not reading.thousands:
        sign = grouped[1].strip() or " "
        advice += f". If it has thousands separators, use {reading.advice(thousands=sign)}"
    if (decimal := _DECIMAL.fullmatch(cell)) and decimal[1] not in (dec, reading.thousands):
        advice += (
            f". The decimal mark was taken to be {dec!r}; to change that, use "
            + reading.advice(dec=decimal[1])
        )
    return advice


@dataclass(frozen=True)
class Problems:
    roles: Roles
    reading: Reading
    first_data_line: int
    has_header: bool

    def not_a_number(self, line: int, cells: list[str], column: int) -> ValueError:
        reading, cell = self.reading, cells[column]
        name = Names(self.roles.names).reference(column)
        advice = notation_advice(cell, self.roles.notation.dec, reading)
        if not advice and len(cell) <= _SHOWN_CHARACTERS:
            advice = f". Correct it, or count it as missing with {reading.advice(na_strings=cell)}"
        advice += f". To leave the column out, use {reading.advice(drop=name)}"
        if self.roles.labels is None:
            advice += f". If it holds the labels, use {reading.advice(row_names=name)}"
        if not reading.wants_doubles:
            advice += f". To keep it as text, use {reading.advice(text=name)}"
        expected = "TRUE or FALSE" if self.roles.is_logical[column] else "a number"
        problem = f"has {_short(cell)!r} in column {name!r}, which is not {expected}"
        return self._error(line, cells, problem, advice)

    def short_row(self, line: int, text: str, rows_above: int) -> ValueError:
        cells, reading = text.split("\0"), self.reading
        problem = f"has {len(cells):,} of the table's {len(self.roles.names):,} cells"
        advice = (
            ", as if the file were cut short. If the rest are missing values, use "
            + reading.advice(fill=True)
        )
        if reading.sep == WHITE_SPACE:
            advice += (
                f". If each space ends a cell, even an empty one, use {reading.advice(sep=' ')}"
            )
        if rows_above:
            advice += f". If it is a note below the table, use {reading.advice(nrows=rows_above)}"
        return self._error(line, cells, problem, advice)

    def long_row(self, line: int, text: str) -> ValueError:
        cells = text.rstrip("\0 \t").split("\0")
        problem = f"has {len(cells):,} cells, but the table has {len(self.roles.names):,} columns"
        advice = (
            ". Name every column, quote any cell that holds the separator, or give the separator "
            f"with {self.reading.advice(sep=...)}"
        )
        return self._error(line, cells, problem, advice)

    def _error(self, line: int, cells: list[str], problem: str, advice: str) -> ValueError:
        place, reading = f"line {line}", self.reading
        if self.roles.labels is not None and self.roles.labels < len(cells):
            place += f" (row {_short(cells[self.roles.labels].strip())!r})"
        is_text = not self.roles.notation.is_binary
        if is_text and not reading.comment_char and (comment := _COMMENT.search(" ".join(cells))):
            advice += f". If it has a comment, use {reading.advice(comment_char=comment[1])}"
        elif line == self.first_data_line:
            if self.has_header:
                advice += f". If it is the header, use {reading.advice(skip=line - 1)}"
            advice += f". If the data start below it, use {reading.advice(skip=line, header=False)}"
        return ValueError(f"{place} {problem}{advice}")


def _short(cell: str) -> str:
    return cell if len(cell) <= _SHOWN_CHARACTERS else f"{cell[:_SHOWN_CHARACTERS]}..."
