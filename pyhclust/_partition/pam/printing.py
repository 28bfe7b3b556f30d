"""The parts of a `Pam` as R prints them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.printing import LINE, formatted, wrapped
from pyhclust._inputs.labels import labels_of
from pyhclust._runtime.arrays import Ints


def printed_medoids(medoids: Any, id_med: Ints) -> str:
    rows = _indexes(range(1, len(id_med) + 1), "[{},]")
    if np.ndim(medoids) == 1 and not np.array_equal(medoids, id_med):
        columns = [
            [name, *(f'"{cell}"' for cell in cells)]
            for name, cells in (("ID", id_med), ("", medoids))
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        lines = zip([" " * len(rows[0]), *rows], *padded, strict=True)
        return "\n".join(" ".join(line).rstrip() for line in lines)
    frame = pd.DataFrame(medoids)
    if labels_of(frame.index) is not None:
        rows = list(map(str, frame.index))
    names = [""] * frame.shape[1] if labels_of(frame.columns) is None else map(str, frame.columns)
    columns = [formatted(column) for column in np.column_stack([id_med, frame]).astype(float).T]
    return wrapped(columns, rows, ["ID", *names])


def printed_vector(vector: Any) -> str:
    cells = formatted(np.asarray(vector, np.float64))
    if not isinstance(vector, pd.Series):
        count = (LINE - len(f"[{len(cells)}]")) // (len(cells[0]) + 1)
        starts = range(0, len(cells), count)
        margins = _indexes([*(start + 1 for start in starts), len(cells)], "[{}]")
        lines = zip(margins, _in_lines(cells, count), strict=False)
        return "\n".join(f"{margin} {line}" for margin, line in lines)
    names = list(map(str, vector.index))
    width = max(map(len, names + cells))
    count = max(1, LINE // (width + 1))
    both = (_in_lines([text.rjust(width) for text in texts], count) for texts in (names, cells))
    return "\n".join(line for pair in zip(*both, strict=True) for line in pair)


def _indexes(numbers: Iterable[int], form: str) -> list[str]:
    texts = [form.format(number) for number in numbers]
    return [text.rjust(len(texts[-1])) for text in texts]


def _in_lines(texts: Sequence[str], count: int) -> list[str]:
    return [" ".join(texts[start : start + count]) for start in range(0, len(texts), count)]
