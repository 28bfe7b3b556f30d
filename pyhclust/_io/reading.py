"""What the user says about a file, and what the reader finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

Column = str | int


@dataclass(frozen=True)
class Reading:
    """The options of `read_csv` and the commands. `None` leaves the choice to the reader."""

    row_names: Column | None = None  # False: there are none.
    columns: Sequence[Column] | None = None
    drop: Sequence[Column] | None = None
    text: Sequence[Column] | None = None
    header: bool | None = None
    skip: int | None = None
    nrows: int | None = None
    fill: bool = False
    sep: str | None = None
    dec: str | None = None
    thousands: str | None = None
    na_strings: Sequence[str] | None = None
    encoding: str | None = None
    sheet: str | None = None
    for_command: bool = False

    def __post_init__(self) -> None:
        if self.dec not in (None, ".", ","):
            raise ValueError(f"{self.option('dec')} must be '.' or ',', not {self.dec!r}")
        for name, count, least in (("skip", self.skip, 0), ("nrows", self.nrows, 1)):
            if count is not None and not (isinstance(count, Integral) and count >= least):
                raise ValueError(f"{self.option(name)} must be {least} or more, not {count!r}")
        if self.thousands not in (None, *{".", ",", "'", " "} - {self.dec}):
            raise ValueError(
                f"{self.option('thousands')} must be a point, comma, apostrophe or space, "
                f"and not the decimal mark; it is {self.thousands!r}"
            )

    def option(self, name: str, value: object = None) -> str:
        """How a message spells an option: as the user would type it."""
        if not self.for_command:
            return f"{name}=" if value is None else f"{name}={value!r}"
        flag = name.replace("_", "-")
        if value is None or isinstance(value, bool):
            return f"--no-{flag}" if value is False else f"--{flag}"
        if str(value).replace(".", "a").replace("_", "a").isalnum():
            return f"--{flag} {value}"
        return f"--{flag}={value!r}"


@dataclass(frozen=True)
class Dialect:
    """How a text file is written, in the terms of R's `read.table`."""

    sep: str  # "" is any run of white space.
    dec: str
    na: tuple[str, ...]
    skip: int  # The lines above the first row of numbers, the header included.
    nrows: int | None = None
    thousands: str | None = None  # R cannot read these.


@dataclass(frozen=True)
class Selection:
    """The cells of each row that were used, counted from 0."""

    labels: int | None
    columns: tuple[int, ...]
