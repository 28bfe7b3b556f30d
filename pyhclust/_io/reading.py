"""What the user says about a file, and what the reader finds."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """The options of `read_csv` and the commands. `None` leaves the choice to the reader."""

    row_names: str | int | None = None
    columns: Sequence[str | int] | None = None
    drop: Sequence[str | int] | None = None
    header: bool | None = None
    skip: int | None = None
    sep: str | None = None
    dec: str | None = None
    na: Sequence[str] | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Dialect:
    """How a text file is written, in the terms of R's `read.table`."""

    encoding: str  # Python's name for it.
    sep: str  # "" is any run of white space.
    dec: str
    na: tuple[str, ...]
    skip: int  # The lines above the first row of numbers, the header included.


@dataclass(frozen=True)
class Selection:
    """The cells of each row that were used, counted from 0."""

    labels: int | None
    columns: tuple[int, ...]
