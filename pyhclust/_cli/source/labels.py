"""Which column holds the labels."""

import re

from pyhclust._io.reading import Reading, Sample
from pyhclust._io.table.choice import Names

ID = re.compile(r"((?i:(.*[\W_])?id|id[\W_].*|row[ ._]?names?)|.*[a-z]I[Dd])\W*|Unnamed: 0")
# Meant as a number, though R would not read it: 12%, $5, <0.1, 1,200.5 or 3 kg.
_DRESSED_NUMBER = re.compile(
    r"[-+\u2212\u2013<>\u2264\u2265~('$€£¥\s]*(\d+([.,'\s]\d{3})*([.,]\d+)?|[.,]\d+)(e[-+]?\d+)?"
    r"([-%)*$€£\s]*|\s[a-z]{1,3})"
)
_ZERO_PADDED, _FRACTION = re.compile(r"0\d+"), re.compile(r"[-+]?\d*[.,]0*[1-9]\d*$")


def find_labels(sample: Sample, reading: Reading) -> int | None:
    """The labels' column: the first if it cannot be data, or the only one of distinct text."""
    first, cells, labels = sample.first, sample.cells(sample.first), sample.row_names
    is_code = ID.fullmatch(sample.names[first]) or any(map(_ZERO_PADDED.fullmatch, cells))
    is_named_alike = len(cells) > 1 and cells == sample.names[first + 1 :][: len(cells)]
    is_whole_code = is_code and not any(map(_FRACTION.match, cells))
    if _is_text(sample, first) or is_named_alike or is_whole_code:
        labels = labels if Names(sample.names).is_named(first, reading) else first
    text = [column for column in sample.chosen if column in sample.text]
    only_counts = cells in ([*map(str, range(n, len(cells) + n))] for n in (0, 1))
    if (labels is None or only_counts) and len(text) == 1 and _is_text(sample, text[0]):
        return text[0] if len({*sample.cells(text[0])}) == len(cells) else labels
    return labels


def is_category(sample: Sample, column: int | None) -> bool:
    """Whether it is text that repeats, and is not named like an identifier."""
    if column is None or column not in sample.text or ID.fullmatch(sample.names[column]):
        return False
    return len({*sample.cells(column)}) < len(sample.cells(column))


def _is_text(sample: Sample, column: int) -> bool:
    cells = {*sample.cells(column)} - {"", "NA"}
    numbers = [*filter(_DRESSED_NUMBER.fullmatch, cells)]
    return column in sample.text and len(numbers) < len(cells) / 2
