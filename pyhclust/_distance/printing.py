"""A `Dist`, and other matrices and vectors, as R prints them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import condensed, row_of
from pyhclust._inputs.labels import Labels
from pyhclust._runtime.arrays import Floats

_DIGITS, LINE = 7, 80
_SCREEN = 60  # Lines, as for a DataFrame.
_CORNER = 7


def printed(source: Source, labels: Labels, diag: bool, upper: bool) -> str:
    """The text that R prints if that fits a screen, and otherwise its top left corner."""
    n = source.n
    if n < 2:
        return "dist(0)"
    names = [str(name) for name in (range(1, n + 1) if labels is None else labels)[:_SCREEN]]
    if n <= _SCREEN:
        whole = _triangle(condensed(source), names, diag, upper)
        if whole.count("\n") < _SCREEN:
            return whole
    count = min(n, _CORNER)
    first = np.concatenate([row_of(source, row)[row + 1 : count] for row in range(count)])
    corner = _triangle(first, names[:count], diag, upper)
    return f"{corner}\nThe first {count} of {n:,} observations. as_matrix gives the square form."


def _triangle(distances: Floats, names: list[str], diag: bool, upper: bool) -> str:
    n = len(names)
    zero, *values = formatted(np.append(0.0, distances))
    cells = np.full((n, n), " " * len(zero), dtype=object)
    cells.T[np.triu_indices(n, 1)] = values
    if upper:
        cells[np.triu_indices(n, 1)] = values
    if diag:
        np.fill_diagonal(cells, zero)
    trimmed = int(not (diag or upper))
    return wrapped(cells[trimmed:, : n - trimmed].T.tolist(), names[trimmed:], names)


def formatted(values: Floats) -> list[str]:
    """The values to seven digits, all fixed or all scientific, whichever is narrower."""
    shown = [f"{value:.{_DIGITS - 1}e}".split("e") for value in values[np.isfinite(values)]]
    decimals = [(len(digits.lstrip("-").rstrip("0")) - 2, int(power)) for digits, power in shown]
    fixed = f".{max([0, *(count - power for count, power in decimals)])}f"
    scientific = f".{max([0, *(count for count, _ in decimals)])}e"
    special = {"nan": "NA", "inf": "Inf", "-inf": "-Inf"}
    forms = [[format(value + 0.0, form) for value in values] for form in (fixed, scientific)]
    texts = [special.get(text, text) for text in min(forms, key=_widest)]
    width = _widest(texts)
    return [text.rjust(width) for text in texts]


def wrapped(columns: list[list[str]], row_names: list[str], column_names: list[str]) -> str:
    """A matrix as text, in as many blocks of columns as the width of a line needs."""
    margin = [name.ljust(_widest(row_names)) for name in ["", *row_names]]
    blocks: list[list[str]] = []
    for name, cells in zip(column_names, columns, strict=False):
        width = _widest([name, *cells]) + 1
        if not blocks or len(blocks[-1][0]) + width >= LINE:
            blocks.append(margin)
        texts = zip(blocks[-1], [name, *cells], strict=True)
        blocks[-1] = [line + text.rjust(width) for line, text in texts]
    return "\n".join(line.rstrip() for block in blocks for line in block)


def _widest(texts: list[str]) -> int:
    return max(map(len, texts))


def printed_vector(vector: Any) -> str:
    """Numbers, under their names if they are a Series."""
    cells = formatted(np.asarray(vector, np.float64))
    if not isinstance(vector, pd.Series):
        count = (LINE - len(f"[{len(cells)}]")) // (len(cells[0]) + 1)
        starts = range(0, len(cells), count)
        margins = indexes([*(start + 1 for start in starts), len(cells)], "[{}]")
        lines = zip(margins, _in_lines(cells, count), strict=False)
        return "\n".join(f"{margin} {line}" for margin, line in lines)
    names = list(map(str, vector.index))
    width = max(map(len, names + cells))
    count = max(1, LINE // (width + 1))
    both = (_in_lines([text.rjust(width) for text in texts], count) for texts in (names, cells))
    return "\n".join(line for pair in zip(*both, strict=True) for line in pair)


def indexes(numbers: Iterable[int], form: str) -> list[str]:
    texts = [form.format(number) for number in numbers]
    return [text.rjust(len(texts[-1])) for text in texts]


def _in_lines(texts: Sequence[str], count: int) -> list[str]:
    return [" ".join(texts[start : start + count]) for start in range(0, len(texts), count)]
