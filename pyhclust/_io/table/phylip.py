"""Distances as PHYLIP and mothur write them.

The first line is their number. Each observation then starts a line with its name, and has a whole
row or its part of the lower triangle, which may go on over further lines.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from pyhclust._arithmetic.decimal import WORD
from pyhclust._io.reading import Reading
from pyhclust._io.table import limits
from pyhclust._io.table.cells import LOGICAL, Cells, Notation
from pyhclust._io.table.comments import Line
from pyhclust._runtime import memory

_NAME_WIDTH = 10  # In strict PHYLIP, where a name may hold spaces or touch the first number.
_COUNT = re.compile(r"\s*[1-9]\d{0,8}\s*")
_DIAGONAL = re.compile(r"\s*-?0(\.\d*)?(e[-+]\d+)?(\s|$)", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"\s*-?\d*\.?\d+(e[-+]?\d+)?\s*", re.IGNORECASE)

Split = Callable[[str], tuple[str, str]]


def is_phylip(first_lines: Sequence[str]) -> bool:
    """A count, above a row that starts with its diagonal or the tip of a triangle."""
    if len(first_lines) < 3 or not _COUNT.fullmatch(first_lines[0]):
        return False
    _, first, second = first_lines[:3]
    if any(_DIAGONAL.match(split(first)[1]) for split in _SPLITS):
        return True
    return any(
        not split(first)[1].strip() and _ONE_NUMBER.fullmatch(split(second)[1]) for split in _SPLITS
    )


def read_phylip(lines: Iterable[Line], reading: Reading) -> pd.DataFrame:
    """The square matrix, with a triangle mirrored."""
    for name in ("row_names", "columns", "drop", "text", "nrows"):
        if getattr(reading, name) is not None:
            raise ValueError(
                f"it holds PHYLIP distances, to which {reading.spell(name)} does not apply"
            )
    (count_line, count), *body = (line for line in lines if line[1].strip())
    n = int(count)
    if n * n > limits.CELLS:
        raise limits.exceeded(limits.CELLS, "cells")
    sizes = [len(text.split()) for _, text in body]
    shapes = [n] * n, range(n), range(1, n + 1)
    for split, shape in product(_SPLITS, shapes):
        if starts := _record_starts(body, sizes, split, shape):
            return _matrix(body, starts, split, shape[0] < n, reading)
    raise ValueError(
        f"line {count_line} announces PHYLIP distances for {n:,} observations, but what follows is "
        "neither their square nor its lower triangle, as if the file were cut short. If that line "
        f"is a title, use {reading.advice(skip=count_line)}"
    )


def _at_white_space(line: str) -> tuple[str, str]:
    name, *rest = line.split(None, 1)
    return name, "".join(rest)


def _at_tab(line: str) -> tuple[str, str]:
    name, _, rest = line.partition("\t")
    return name, rest


def _at_fixed_width(line: str) -> tuple[str, str]:
    return line[:_NAME_WIDTH], line[_NAME_WIDTH:]


_SPLITS = (_at_white_space, _at_fixed_width, _at_tab)


def _record_starts(
    body: list[Line], sizes: list[int], split: Split, shape: Sequence[int]
) -> list[int] | None:
    """Where each observation starts, and the end, if they have `shape` numbers each."""
    starts = [at := 0]
    for wanted in shape:
        if at == len(body):
            return None
        found, at = len(split(body[at][1])[1].split()), at + 1
        while found < wanted and at < len(body):
            found, at = found + sizes[at], at + 1
        if found != wanted:
            return None
        starts.append(at)
    return starts if at == len(body) else None


def _matrix(
    body: list[Line], starts: list[int], split: Split, is_triangle: bool, reading: Reading
) -> pd.DataFrame:
    n, names = len(starts) - 1, []
    memory.require(8 * n * n, f"reading distances for {n:,} observations")
    matrix = np.zeros((n, n))
    notation = Notation(reading.dec or ".", na_strings=tuple(reading.na_strings or ()))
    for row in range(n):
        (line, first), *more = body[starts[row] : starts[row + 1]]
        name, rest = split(first)
        names.append(name.strip())
        if texts := " ".join([rest, *(text for _, text in more)]).split():
            cells = Cells(["\0".join(texts)], len(texts), notation)
            for column in np.flatnonzero(np.isin(cells.kinds[0], (WORD, LOGICAL)))[:1]:
                raise ValueError(
                    f"line {line} (row {names[-1]!r}) has {texts[column]!r:.40}, which is not a "
                    "distance"
                )
            matrix[row, : len(texts)] = cells.values[0]
            if is_triangle:
                matrix[: len(texts), row] = cells.values[0]
    return pd.DataFrame(matrix, names, names, copy=False)
