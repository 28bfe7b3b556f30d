"""The file that a command is given, as a table of numbers or as distances."""

from dataclasses import dataclass

import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._io.reading import Dialect, Reading, Selection


@dataclass(frozen=True)
class Source:
    """`dialect` is `None` unless the file is text, and `selection` if it is an R `dist`."""

    data: pd.DataFrame | Dist
    notes: tuple[str, ...]
    dialect: Dialect | None = None
    selection: Selection | None = None

    @property
    def holds_distances(self) -> bool:
        return isinstance(self.data, Dist)


def read_source(path: str, reading: Reading, distances: bool | None) -> Source:
    frame = pd.read_csv(path, float_precision="round_trip")
    labelled = frame.columns[0] == "Unnamed: 0"
    selection = Selection(0 if labelled else None, tuple(range(labelled, frame.shape[1])))
    frame = frame.set_index(frame.columns[0]) if labelled else frame
    return Source(frame, (), Dialect("utf-8", ",", ".", ("NA",), 1), selection)
