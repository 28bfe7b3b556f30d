"""A table or distances that R's `saveRDS` or `save` wrote."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._cli.source.options import CommandReading
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of
from pyhclust._io.compression import DAMAGE, decompressed
from pyhclust._io.rds import read_rdata, read_rds
from pyhclust._io.reading import FileTable, Sample, naming
from pyhclust._io.table.choice import Names, listed
from pyhclust._io.table.sample import HEAD_ROWS


def read_object(path: str, reading: CommandReading) -> tuple[Any, str | None]:
    """The object, and its name if the file is a workspace."""
    if not _is_workspace(path):
        return read_rds(path, encoding=reading.encoding), None
    objects = read_rdata(path, encoding=reading.encoding)
    with naming(path):
        name = _choose(objects, reading)
    return objects[name], name


def as_file_table(stored: Any, reading: CommandReading) -> FileTable:
    if not isinstance(stored, pd.DataFrame | pd.Series | np.ndarray) or stored.ndim > 2:
        raise ValueError(f"it holds a {type(stored).__name__}, not a table or distances")
    frame = pd.DataFrame(stored).iloc[: reading.nrows]
    if labels_of(frame.columns) is None:
        frame.columns = pd.Index([f"V{number + 1}" for number in range(frame.shape[1])])
    names = [str(name) for name in frame.columns]
    columns, labels = Names(names).chosen(reading), None

    def cells(column: int) -> list[str]:
        values = frame.iloc[:HEAD_ROWS, column].convert_dtypes()  # R's 7 is not 7.0.
        return ["NA" if pd.isna(cell) is True else str(cell) for cell in values]

    if reading.row_names is False:
        frame = frame.reset_index(drop=True)
    elif reading.row_names is not None:
        labels = Names(names).find(reading.row_names)
    elif len(names) > 1 and labels_of(frame.index) is None:
        text = {column for column, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"}
        labels = reading.labels_column(Sample(names, columns, text, 0, None, cells))
    columns = [column for column in columns if column != labels]
    chosen = frame.iloc[:, columns]
    if labels is not None:
        chosen = chosen.set_axis(frame.iloc[:, labels].convert_dtypes())
    return FileTable(chosen, names, labels, columns)


def _is_workspace(path: str) -> bool:
    with Path(path).expanduser().open("rb") as file, suppress(*DAMAGE):
        return decompressed(file).read(2) == b"RD"
    return False  # `read_rds` explains the damage.


def _choose(objects: dict[str, Any], reading: CommandReading) -> str:
    if reading.object is not None:
        if reading.object not in objects:
            raise ValueError(f"it has no object {reading.object!r}, only {listed([*objects])}")
        return reading.object
    names = [name for name in objects if not name.startswith(".")]  # Such as .Random.seed.
    if not names:
        raise ValueError("it holds no table or distances")
    tables = [
        n for n in names if isinstance(objects[n], Dist) or getattr(objects[n], "ndim", 0) == 2
    ]
    if len(tables or names) > 1:
        raise ValueError(
            f"it holds the objects {listed(tables or names)}. Choose one with "
            + reading.advice(object=...)
        )
    return (tables or names)[0]
