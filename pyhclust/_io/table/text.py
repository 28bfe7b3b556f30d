"""A table in a text file."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

from pyhclust._io.reading import FileTable, Reading
from pyhclust._io.table.assemble import read_rows
from pyhclust._io.table.comments import COMMENT, Line, below_comments, cut_comments, names_in
from pyhclust._io.table.guess.separator import guess_separator
from pyhclust._io.table.lines import read_lines
from pyhclust._io.table.phylip import is_phylip, read_phylip
from pyhclust._io.table.rows import checked_separator, split_rows, without_quoted_text
from pyhclust._io.table.sample import Clues, has_content, take_head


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

    bare = [without_quoted_text(text) for text in filled if not COMMENT.match(text)] or filled
    sep = guess_separator(bare, reading) if reading.sep is None else checked_separator(reading.sep)
    # R quotes all names, even those that look like numbers, and never numbers.
    first, last = (bare[at].split(sep or None) for at in (0, -1))
    is_quoted = {*first} == {'"'} != {*last} and not filled[0].endswith('""')
    is_label_quoted = is_quoted and last[0] == '"'
    clues = Clues(is_quoted and len(first) > 1, is_label_quoted, names_in(comment, sep))
    rows = split_rows(chain(first_lines, rest), sep, finds_comments)
    return read_rows(rows, replace(reading, sep=sep), clues)


def table_lines(file: io.BufferedReader, reading: Reading) -> Iterator[Line]:
    """What `skip` and `comment_char` leave."""
    lines = islice(read_lines(file, reading), reading.skip, None)
    return cut_comments(lines, reading.comment_char) if reading.comment_char else lines
