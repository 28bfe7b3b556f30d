"""What is wrong with a row, and the option that would settle it."""

import re
from dataclasses import dataclass

from pyhclust._io.reading import Reading
from pyhclust._io.table.cells import Notation
from pyhclust._io.table.roles import Roles

_SHOWN_CHARACTERS = 40
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,' ])\d{3}(\1\d{3})*([.,]\d+)?")
_DECIMAL = re.compile(r"[-+]?\d*([.,])\d+(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Problems:
    roles: Roles
    reading: Reading
    notation: Notation
    first_data_line: int

    def not_a_number(self, line: int, cells: list[str], column: int) -> ValueError:
        option, cell, name = self.reading.option, cells[column], self.roles.names[column]
        if (grouped := _GROUPED.fullmatch(cell)) and grouped[1] != self.notation.dec:
            advice = (
                f"If it has thousands separators, say so with {option('thousands', grouped[1])}"
            )
        elif (decimal := _DECIMAL.fullmatch(cell)) and decimal[1] != self.notation.dec:
            advice = (
                f"The decimal mark was taken to be {self.notation.dec!r}; to change that, use "
                + option("dec", decimal[1])
            )
        else:
            advice = (
                f"Correct it, count it as missing with {option('na_strings', _short(cell))}, or "
                f"leave the column out with {option('drop', name)}"
            )
            if self.roles.labels is None:
                advice += f". If the column holds the labels, use {option('row_names', name)}"
            if not self.reading.for_command:
                advice += f". To keep it as text, use {option('text', name)}"
        expected = "TRUE or FALSE" if self.roles.is_logical[column] else "a number"
        return self._error(
            line,
            cells,
            f"has {_short(cell)!r} in column {name!r}, which is not {expected}. {advice}",
        )

    def short_row(self, line: int, text: str) -> ValueError:
        cells = text.split("\0")
        return self._error(
            line,
            cells,
            f"has {len(cells):,} of the table's {len(self.roles.names):,} cells, as if the "
            f"file were cut short. If it is a note, end the table with "
            f"{self.reading.option('nrows')}. If the rest are missing values, use "
            + self.reading.option("fill", True),
        )

    def long_row(self, line: int, text: str) -> ValueError:
        cells = text.rstrip("\0 \t").split("\0")
        return self._error(
            line,
            cells,
            f"has {len(cells):,} cells, but the table has {len(self.roles.names):,} columns. Name "
            "every column, quote any cell that holds the separator, or give the separator with "
            + self.reading.option("sep"),
        )

    def stray_cell(self, line: int, cells: list[str], column: int) -> ValueError:
        problem = f"has {_short(cells[column])!r} in column {column + 1}, which has no name"
        return self._error(line, cells, problem)

    def _error(self, line: int, cells: list[str], problem: str) -> ValueError:
        place = f"line {line}"
        if self.roles.labels is not None and self.roles.labels < len(cells):
            place += f" (row {_short(cells[self.roles.labels].strip())!r})"
        if line == self.first_data_line:
            problem += f". If the table starts further down, use {self.reading.option('skip')}"
        return ValueError(f"{place} {problem}")


def _short(cell: str) -> str:
    return cell if len(cell) <= _SHOWN_CHARACTERS else f"{cell[:_SHOWN_CHARACTERS]}..."
