"""A table in a sheet of an .xlsx workbook."""

import datetime
import re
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

_NUMBER = re.compile(r"\s*(-?[\d.,]+(e.\d+)?|True|False)\s*")


def read_workbook(file: IO[bytes], reading: Reading) -> tuple[FileTable, str]:
    """The table, and the name of its sheet."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which do not matter.
        book = _Workbook(file)
        sheet = book.choose(reading)
        # A sheet leaves out the empty cells at the end of a row.
        dec = reading.dec or ("," if reading.thousands == "." else ".")
        reading = replace(reading, fill=True, dec=dec)
        rows = (
            row for row in islice(book.rows(sheet, dec), reading.skip, None) if not is_blank(row[1])
        )
        return read_rows(rows, reading, is_binary=True), sheet


class _Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        with _damage_explained():
            size = sum(member.file_size for member in ZipFile(file).infolist())
        if size > limits.WORKBOOK_BYTES:
            raise limits.exceeded(limits.WORKBOOK_BYTES, "bytes in a workbook, once expanded")
        self._formulas = self._load(results=False)

    def choose(self, reading: Reading) -> str:
        sheets = {sheet.title: sheet for sheet in self._formulas.worksheets}
        if reading.sheet is not None:
            if reading.sheet not in sheets:
                raise ValueError(f"it has no sheet {reading.sheet!r}, only {listed([*sheets])}")
            return reading.sheet
        names: list[str] = [name for name in sheets if sheets[name].sheet_state == "visible"]
        if len(names) > 1:
            names = [name for name in names if _has_numbers(sheets[name])] or names
        if not names:
            raise ValueError("it is empty")
        if len(names) > 1:
            raise ValueError(
                f"it has the sheets {listed(names)}. Choose one with {reading.option('sheet')}"
            )
        return names[0]

    def rows(self, name: str, dec: str) -> Iterator[Row]:
        """A formula's result needs a second pass, which tells "never computed" from "empty"."""
        results = None
        for line, row in _numbered(self._formulas[name]):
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
            yield line, "\0".join(_text(value, dec) for value in values).rstrip("\0")

    def _load(self, results: bool) -> Any:
        import openpyxl

        with _damage_explained():
            return openpyxl.load_workbook(self._file, read_only=True, data_only=results)


def _has_numbers(sheet: Any) -> bool:
    """They may be stored as text, or be the results of formulas."""
    cells = (cell for _, row in _numbered(sheet) for cell in row)
    return any(cell.data_type == "f" or _NUMBER.fullmatch(str(cell.value)) for cell in cells)


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table.
    with _damage_explained():
        rows = enumerate(sheet.iter_rows(), 1)
        yield from islice(rows, limits.LINES)
        if next(rows, None):
            raise limits.exceeded(limits.LINES, "lines")


def _text(value: object, dec: str) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", dec)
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
