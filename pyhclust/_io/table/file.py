"""A table in any of the formats that hold one."""

import io

from pyhclust._io.reading import FileTable, Reading
from pyhclust._io.table.text import read_text
from pyhclust._io.table.workbook import read_workbook

_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"


def read_table(file: io.BufferedReader, reading: Reading) -> FileTable:
    if file.peek().startswith(_OLD_EXCEL):
        raise ValueError("it is an .xls workbook, or has a password. Save it as .xlsx or CSV")
    if file.peek().startswith(_ZIP):
        return read_workbook(file if file.seekable() else io.BytesIO(file.read()), reading)
    return read_text(file, reading)
