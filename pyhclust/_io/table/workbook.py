"""A table in a sheet of an .xlsx workbook."""

import datetime
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from pyhclust._io.reading import Reading
from pyhclust._io.table import limits
from pyhclust._io.table.assemble import FileTable, read_rows
from pyhclust._io.table.choice import listed
from pyhclust._io.table.rows import Row, is_blank


def read_workbook(file: IO[bytes], reading: Reading) -> tuple[FileTable, str]:
    """The table, and the name of its sheet: by default the first that is shown and not empty."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which do not matter.
        book = _Workbook(file)
        sheet = book.choose(reading.sheet)
        # A sheet leaves out the empty cells at the end of a row.
        reading = replace(reading, fill=True, dec=".", thousands=None)
        rows = (row for row in islice(book.rows(sheet), reading.skip, None) if not is_blank(row[1]))
        return read_rows(rows, reading, is_binary=True), sheet


class _Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        with _damage_explained():
            size = sum(member.file_size for member in ZipFile(file).infolist())
        if size > limits.WORKBOOK_BYTES:
            raise limits.exceeded(limits.WORKBOOK_BYTES, "bytes in a workbook, once expanded")
        self._formulas = self._load(results=False)

    def choose(self, name: str | None) -> str:
        sheets = self._formulas.worksheets
        names: list[str] = [sheet.title for sheet in sheets]
        if name is None:
            shown = (sheet.title for sheet in sheets if sheet.sheet_state == "visible")
            name = next(
                (n for n in shown if not all(is_blank(row[1]) for row in self.rows(n))), None
            )
            if name is None:
                raise ValueError("it is empty")
        if name not in names:
            raise ValueError(f"there is no sheet {name!r}. The sheets are {listed(names)}")
        return name

    def rows(self, name: str) -> Iterator[Row]:
        """A formula's result needs a second pass, which tells "never computed" from "empty"."""
        results = None
        for line, row in _numbered(self._formulas[name]):
            if line > limits.LINES:
                raise limits.exceeded(limits.LINES, "lines")
            values = [cell.value for cell in row]
            formulas = [column for column, cell in enumerate(row) if cell.data_type == "f"]
            if formulas:
                results = results or _numbered(self._load(results=True)[name])
                computed = next(cells for number, cells in results if number == line)
                for column in formulas:
                    values[column] = computed[column].value
                    if values[column] is None and computed[column].data_type == "n":
                        raise ValueError(
                            f"the formula in {row[column].coordinate} has no stored result. "
                            "Open the workbook in a spreadsheet program and save it"
                        )
            yield line, "\0".join(map(_text, values)).rstrip("\0")

    def _load(self, results: bool) -> Any:
        import openpyxl

        with _damage_explained():
            return openpyxl.load_workbook(self._file, read_only=True, data_only=results)


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table.
    with _damage_explained():
        yield from enumerate(sheet.iter_rows(), 1)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # Zip, XML and openpyxl each raise their own.
        raise ValueError(
            f"it is a damaged workbook, or another kind of zip file ({error})"
        ) from error
