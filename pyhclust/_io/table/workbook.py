"""A table in a sheet of an .xlsx workbook."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from pyhclust._io.reading import FileTable, Reading
from pyhclust._io.table import limits
from pyhclust._io.table.assemble import read_rows
from pyhclust._io.table.choice import listed
from pyhclust._io.table.rows import Row, is_blank
from pyhclust._io.table.sample import Clues

_NUMBER = re.compile(r"\s*(-?[\d.,]+(e.\d+)?|True|False)\s*")


def read_workbook(file: IO[bytes], reading: Reading) -> FileTable:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which do not matter.
        book = _Workbook(file)
        sheet = book.choose(reading)
        # A sheet leaves out the empty cells at the end of a row.
        dec = reading.dec or ("," if reading.thousands == "." else ".")
        reading = replace(reading, fill=True, dec=dec)
        rows = _trimmed(islice(book.rows(sheet, dec), reading.skip, None))
        table = read_rows(rows, reading, Clues(is_workbook=True))
        return table._replace(dialect=None, sheet=sheet)


def _trimmed(rows: Iterator[Row]) -> Iterator[Row]:
    """Without the empty rows above and below all others."""
    last = None
    for line, text in rows:
        if not is_blank(text):
            yield from ((empty, "") for empty in range((last or line) + 1, line))
            yield (last := line), text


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
                f"it has the sheets {listed(names)}. Choose one with {reading.advice(sheet=...)}"
            )
        return names[0]

    def rows(self, name: str, dec: str) -> Iterator[Row]:
        """The rows of a sheet. The results of formulas come from a second pass over it."""
        results = None
        for line, row in _numbered(self._formulas[name]):
            values = [cell.value for cell in row]
            formulas = [column for column, cell in enumerate(row) if cell.data_type == "f"]
            if formulas:
                results = results or _numbered(self._load(results=True)[name])
                computed = next(cells for number, cells in results if number == line)
                for column in formulas:
                    values[column] = computed[column].value
                    if self._is_placeholder(computed[column]):
                        raise ValueError(
                            f"the formula in {row[column].coordinate} has no stored result: the "
                            "program that wrote it computes no formulas. Open the workbook in a "
                            "spreadsheet program, recalculate it and save it"
                        )
            yield line, "\0".join(_text(value, dec) for value in values).rstrip("\0")

    def _is_placeholder(self, result: Any) -> bool:
        """Whether a formula was never computed: XlsxWriter then stores 0, and others nothing."""
        if result.value is None:
            return result.data_type == "n" or self._lacks_results
        return result.value == 0 and result.data_type == "n" and self._asks_to_recalculate

    @cached_property
    def _asks_to_recalculate(self) -> bool:
        settings = self._elements(r"xl/workbook\.xml", "calcPr")
        return any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)

    @cached_property
    def _lacks_results(self) -> bool:
        cells = self._elements(r"xl/worksheets/[^/]+\.xml", "c")
        return any(each.find("{*}f") is not None and each.find("{*}v") is None for each in cells)

    def _elements(self, members: str, tag: str) -> Iterator[Element]:
        """Elements of the raw XML, for what openpyxl does not show."""
        with ZipFile(self._file) as archive:
            for name in filter(re.compile(members).fullmatch, archive.namelist()):
                with archive.open(name) as member, _damage_explained():
                    for _, element in iterparse(member):
                        if element.tag.endswith(f"}}{tag}"):
                            yield element
                        elif element.tag.endswith("}row"):
                            element.clear()

    def _load(self, results: bool) -> Any:
        import openpyxl

        with _damage_explained():
            return openpyxl.load_workbook(self._file, read_only=True, data_only=results)


def _has_numbers(sheet: Any) -> bool:
    """Whether a sheet has numbers, also as text or as formulas."""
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
