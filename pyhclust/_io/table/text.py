"""A table in a text file."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

from pyhclust._io.reading import FileTable, Reading
from pyhclust._io.table.assemble import read_rows
from pyhclust._io.table.comments import COMMENT, Line, below_comments, cut_comments
from pyhclust._io.table.guess.head import Clues, has_content, take_head
from pyhclust._io.table.guess.separator import guess_separator, is_quoted_as_by_r
from pyhclust._io.table.lines import read_lines
from pyhclust._io.table.phylip import is_phylip, read_phylip
from pyhclust._io.table.rows import checked_separator, split_rows


def read_text(file: io.BufferedReader, reading: Reading) -> FileTable:
    lines = dropwhile(lambda line: not line[1], table_lines(file, reading))
    finds_comments = reading.comment_char is None
    comment, rest = below_comments(lines) if finds_comments else (None, lines)
    first_lines = take_head(rest)
    filled = [text for _, text in filter(has_content, first_lines)]
    if not filled:
        raise ValueError("it is empty")
    if reading.skip is None and reading.header is not True and is_phylip(filled):
        frame = read_phylip(chain(first_lines, rest), reading)
        return FileTable(frame, frame.columns.tolist(), columns=range(len(frame)))

    filled = [text for text in filled if not COMMENT.match(text)] or filled
    sep = (
        guess_separator(filled, reading) if reading.sep is None else checked_separator(reading.sep)
    )
    if comment is not None:
        comment = next(split_rows([(comment[0], comment[1].replace('"', ""))], sep, False), None)
    is_quoted = is_quoted_as_by_r(filled, sep)
    clues = Clues(is_quoted, is_quoted and filled[-1].startswith('"'), comment)
    rows = split_rows(chain(first_lines, rest), sep, finds_comments)
    return read_rows(rows, replace(reading, sep=sep), clues)


def table_lines(file: io.BufferedReader, reading: Reading) -> Iterator[Line]:
    """What `skip` and `comment_char` leave."""
    lines = islice(read_lines(file, reading), reading.skip, None)
    return cut_comments(lines, reading.comment_char) if reading.comment_char else lines
