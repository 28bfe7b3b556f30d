"""Which column holds the labels, and which numbers only tell the rows apart."""

import re
from collections.abc import Sequence

from pyhclust._io.reading import Reading, Sample
from pyhclust._io.table.choice import Names

# Meant as a number, though R would not read it: 12%, $5, <0.1, 1,200.5 or 3 kg.
_DRESSED_NUMBER = re.compile(
    r"[-+\u2212\u2013<>\u2264\u2265~('$€£¥\s]*(\d+([.,'\s]\d{3})*([.,]\d+)?|[.,]\d+)(e[-+]?\d+)?"
    r"([-%)*$€£\s]*|\s[a-z]{1,3})|NA|"
)
_WHOLE = re.compile(r"[-+]?\d+([.,]0*)?(e\+?\d+)?|NA|", re.IGNORECASE)
_ZERO_PADDED = re.compile(r"0\d+")
_ID = re.compile(r"((?i:(.*[\W_])?id|id[\W_].*|row[ ._]?names?)|.*[a-z]I[Dd])\W*|Unnamed: 0")
# These may name a measurement too, so they never choose the labels: they only raise a doubt.
_MAYBE_ID = re.compile(
    r"(.*[\W_])?(no|nr|num|number|#|ids?|uid|identifier|index|idx|key|code|serial|row|obs|case"
    r"|sample|subject|patient|participant|respondent|customer|user|record)(id|no|nr|num|number)?"
    r"[\W_]*",
    re.IGNORECASE,
)


def find_labels(sample: Sample, reading: Reading) -> int | None:
    """The first column if it can be nothing else, or else the only column of distinct text."""
    first = sample.row_names
    if first is None and not Names(sample.names).is_named(sample.first, reading):
        first = sample.first if _holds_labels(sample, sample.first) else None
    if first is None or (first not in sample.text and counts_rows(sample.cells(first))):
        text = [column for column in sample.chosen if column in sample.text]
        if len(text) == 1 and _is_text(sample, text[0]):
            cells = sample.cells(text[0])
            return text[0] if len({*cells}) == len(cells) else first
    return first


def is_named_like_an_id(name: str) -> bool:
    return bool(
        _ID.fullmatch(name) or _MAYBE_ID.fullmatch(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    )


def counts_rows(cells: Sequence[str]) -> bool:
    return any([*cells] == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _holds_labels(sample: Sample, column: int) -> bool:
    cells, names = sample.cells(column), sample.names[column + 1 :]
    if _is_text(sample, column) or (len(cells) > 1 and cells == names[: len(cells)]):
        return True
    is_code = _ID.fullmatch(sample.names[column]) or any(map(_ZERO_PADDED.fullmatch, cells))
    has_fractions = any(_DRESSED_NUMBER.fullmatch(c) and not _WHOLE.fullmatch(c) for c in cells)
    return bool(is_code) and not has_fractions


def _is_text(sample: Sample, column: int) -> bool:
    if column not in sample.text:
        return False
    cells = sample.cells(column)
    words = [cell for cell in cells if not _DRESSED_NUMBER.fullmatch(cell)]
    return len({*words}) > len(cells) - len(words) - cells.count("") - cells.count("NA")
