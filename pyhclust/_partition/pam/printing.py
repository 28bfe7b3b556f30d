"""The medoids of a `Pam` as R prints them."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.printing import formatted, indexes, wrapped
from pyhclust._inputs.labels import labels_of
from pyhclust._runtime.arrays import Ints


def printed_medoids(medoids: Any, id_med: Ints) -> str:
    rows = indexes(range(1, len(id_med) + 1), "[{},]")
    if np.ndim(medoids) == 1 and medoids.dtype == object:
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
