"""A table in a text file."""

import io
from dataclasses import replace
from itertools import chain, dropwhile, islice

from pyhclust._io.reading import Dialect, Reading
from pyhclust._io.table.assemble import FileTable, read_rows
from pyhclust._io.table.head import has_content, take_head
from pyhclust._io.table.lines import read_lines
from pyhclust._io.table.rows import checked_separator, guess_separator, is_all_quoted, split_rows


def read_text(file: io.BufferedReader, reading: Reading) -> tuple[FileTable, Dialect]:
    all_lines = islice(read_lines(file, reading), reading.skip, None)
    lines = dropwhile(lambda line: not has_content(line), all_lines)
    first_lines = take_head(lines)
    filled = [line for _, line in filter(has_content, first_lines)]
    if not filled:
        raise ValueError("it is empty")
    sep = guess_separator(filled) if reading.sep is None else checked_separator(reading.sep)

    header = reading.header
    if header is None and is_all_quoted(filled[0], sep) and not is_all_quoted(filled[-1], sep):
        header = True  # R quotes names, even those that look like numbers, and never numbers.
    rows = split_rows(chain(first_lines, lines), sep)
    table = read_rows(rows, replace(reading, sep=sep, header=header))
    na = ("NA", *table.notation.na_strings)
    dec, skip = table.notation.dec, table.first_data_line - 1
    return table, Dialect(sep, dec, na, skip, reading.nrows, reading.thousands)
