"""What the user says about a file, and what the reader finds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

import pandas as pd

Column = str | int
R_SUFFIXES = (".rds", ".rda", ".rdata")


class Sample(NamedTuple):
    """The start of a table, for choosing its labels. Columns are counted from 0."""

    names: list[str]
    chosen: list[int]
    text: set[int]
    first: int  # The first that is not empty.
    row_names: int | None  # The first, if it has no name.
    cells: Callable[[int], list[str]]


@dataclass(frozen=True)
class Reading:
    """The options of `read_csv`. `None` leaves the choice to the reader."""

    row_names: Column | None = None  # False: there are none.
    columns: Sequence[Column] | None = None
    drop: Sequence[Column] | None = None
    text: Sequence[Column] | None = None
    header: bool | None = None
    short_header: bool | None = None
    skip: int | None = None
    nrows: int | None = None
    fill: bool = False
    sep: str | None = None
    dec: str | None = None
    thousands: str | None = None
    na_strings: Sequence[str] | None = None
    comment_char: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    # Whether the caller has no use for columns of text or of integers.
    wants_doubles: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.dec not in (None, ".", ","):
            raise ValueError(f"{self.spell('dec')} must be '.' or ',', not {self.dec!r}")
        for name, count, least in (("skip", self.skip, 0), ("nrows", self.nrows, 1)):
            if count is not None and not (isinstance(count, Integral) and count >= least):
                raise ValueError(f"{self.spell(name)} must be {least} or more, not {count!r}")
        if self.thousands not in (None, *{".", ",", "'", " "} - {self.dec}):
            raise ValueError(
                f"{self.spell('thousands')} must be a point, comma, apostrophe or space, "
                f"and not the decimal mark; it is {self.thousands!r}"
            )
        sign = self.comment_char
        if sign and not (isinstance(sign, str) and len(sign) == 1 and sign not in ('"', self.sep)):
            raise ValueError(
                f"{self.spell('comment_char')} must be one character, and neither a quote nor "
                f"the separator; it is {sign!r}"
            )

    def labels_column(self, sample: Sample) -> int | None:
        """The column of labels, where `row_names` names none."""
        return sample.row_names

    def advice(self, **options: Any) -> str:
        """Options that settle an error, as the user would type them. `...` stands for any value.

        tests/cli/test_advice.py follows every call of this, and fails if one has no case.
        """
        return self.spell_all(options)

    def spell_all(self, options: dict[str, Any]) -> str:
        return ", ".join(self.spell(name, value) for name, value in options.items())

    def spell(self, name: str, value: Any = ...) -> str:
        if value is ...:
            return f"{name}="
        if name in ("drop", "text", "na_strings") and getattr(self, name):
            value = [*getattr(self, name), value]  # An argument can be given only once.
        return f"{name}={value!r}"


class Dialect(NamedTuple):
    """How a text file is written, in the terms of R's `read.table`."""

    sep: str  # "" is any run of white space.
    dec: str
    skip: int  # The lines above the first row of numbers, the header included.


class FileTable(NamedTuple):
    """A table, and where it came from. Cells and rows are counted from 0, and lines from 1."""

    frame: pd.DataFrame
    names: Sequence[str] = ()  # One for each cell of a row.
    labels: int | None = None  # The cell of each row that is its label.
    columns: Sequence[int] = ()  # The cells of each row that are the frame's columns.
    empty_rows: Sequence[int] = ()  # The frame's rows that have nothing in any cell.
    title_end: int = 0  # The header's line, if there is a title above it.
    dialect: Dialect | None = None  # For delimited text only.
    sheet: str | None = None


def either(doubt: str, *options: str) -> ValueError:
    """The error for a file that can be read in several ways."""
    return ValueError(f"{doubt}. Settle it with {' or '.join(options)}")


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Say in an error which file it is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot read {file}: {error}") from error.__cause__
