"""A block of rows, with the number and the kind of each cell."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.decimal import DECIMAL, NA, WORD, parse_decimals, parse_word
from pyhclust._runtime.arrays import Ints

LOGICAL = DECIMAL + 1
_LOGICALS = {
    **dict.fromkeys(("TRUE", "True", "true", "T"), 1.0),
    **dict.fromkeys(("FALSE", "False", "false", "F"), 0.0),
}
_MAY_START_A_VALUE = np.array(
    [code in b"+-0iInNtTfF" or not 32 < code < 128 for code in range(256)]
)


class Notation(NamedTuple):
    """How numbers are written. If `is_binary`, they were stored as doubles and keep those bits."""

    dec: str = "."
    thousands: str | None = None
    na_strings: tuple[str, ...] = ()
    is_binary: bool = False


class Cells:
    """`rows` each hold `width` cells, joined by NUL. `values` and `kinds` have that shape.

    Words such as `Inf` and `TRUE` are not looked up in the columns that are known to be `text`.
    """

    def __init__(
        self, rows: Sequence[str], width: int, notation: Notation, text: Sequence[int] = ()
    ) -> None:
        self._rows, self.notation = rows, notation
        # The two no-break spaces that spreadsheets put in and around numbers.
        self._text = "\0".join([*rows, ""]).replace("\xa0", " ").replace("\u202f", " ").encode()
        if notation.thousands:
            self._text = _between_thousands(notation.thousands).sub(b"", self._text)
        values, kinds, self._starts = parse_decimals(self._text, len(rows) * width, notation.dec)
        self.values, self.kinds = values.reshape(-1, width), kinds.reshape(-1, width)

        if notation.is_binary:
            decimals = np.flatnonzero(kinds == DECIMAL)
            values[decimals] = [float(cell.replace(b",", b".")) for cell in self._slices(decimals)]
        self._read_words(notation, text)
        if notation.na_strings:
            codes = "".join(f"{text}\0" for text in notation.na_strings).encode()
            missing = parse_decimals(codes, len(notation.na_strings), notation.dec).values
            is_missing = np.isin(values, missing)
            values[is_missing], kinds[is_missing] = np.nan, NA

    def row(self, row: int) -> list[str]:
        return [cell.strip() for cell in self._rows[row].split("\0")]

    def columns(self, columns: Sequence[int]) -> list[list[str]]:
        """The cells of some columns, as they were written."""
        if list(columns) == [0]:
            return [[row.partition("\0")[0].strip() for row in self._rows]]
        splits = max(columns, default=-1) + 1
        rows = (row.split("\0", splits) for row in self._rows if columns)
        cells = [row[column].strip() for row in rows for column in columns]
        return [cells[first :: len(columns)] for first in range(len(columns))]

    def _read_words(self, notation: Notation, text: Sequence[int]) -> None:
        is_word = self.kinds == WORD
        is_word[:, list(text)] = False
        # Labels and names are many, and few of them start as Inf, NaN, 0x1, TRUE or a code does.
        if is_word.any() and not notation.na_strings:
            firsts = np.frombuffer(self._text, np.uint8)[self._starts[:-1][is_word.ravel()]]
            is_word[is_word] = _MAY_START_A_VALUE[firsts]
        words = np.flatnonzero(is_word)
        if words.size:
            codes, distinct = pd.factorize(np.array(self._slices(words), object))
            meanings = [_meaning(word.decode().strip(), notation) for word in distinct]
            kinds, values = np.array(meanings).T
            self.kinds.flat[words], self.values.flat[words] = kinds[codes], values[codes]

    def _slices(self, cells: Ints) -> list[bytes]:
        bounds = zip(self._starts[cells].tolist(), self._starts[cells + 1].tolist(), strict=True)
        return [self._text[start : stop - 1] for start, stop in bounds]


def _between_thousands(sign: str) -> re.Pattern[bytes]:
    """Finds the sign in 1,234,567 or India's 12,34,567, but not in 1,3."""
    sign = re.escape(sign)
    return re.compile(rf"{sign}(?<=\d.)(?=(\d\d{sign})*\d{{3}}(?!\d))".encode())


def _meaning(word: str, notation: Notation) -> tuple[int, float]:
    if not word or word in notation.na_strings:
        return NA, np.nan
    if word in _LOGICALS:
        return LOGICAL, _LOGICALS[word]
    value = parse_word(word)
    return (WORD, np.nan) if value is None else (DECIMAL, value)
