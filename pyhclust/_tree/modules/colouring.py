"""WGCNA's names of colours for clusters."""

import warnings
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.tables import as_table
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.table import coded

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def standardColors(n: int | None = None) -> list[str]:
    """The names of the colours that `labels2colors` gives out: all 435, or the first `n`.

    >>> standardColors(4)
    ['turquoise', 'blue', 'brown', 'yellow']
    """
    names = _standard_colors()
    count = len(names) if n is None else as_number(n, "n")
    if not 1 <= count <= len(names):
        raise ValueError(f"n must be from 1 to {len(names)}, not {n}")
    return names[: int(count)]


@cache
def _standard_colors() -> list[str]:
    return files(__package__).joinpath("standard_colors.txt").read_text("ascii").split()


def labels2colors(
    labels: Any,
    zeroIsGrey: bool = True,
    colorSeq: Any = None,
    naColor: str = "grey",
    commonColorCode: bool = True,
) -> Any:
    """WGCNA's name of a colour for each cluster number or class, in the same shape as `labels`.

    Cluster `k` gets the `k`-th colour, and 0 is "grey". Text, categories and truth values are first
    numbered in sorted order.

    - `zeroIsGrey` has no effect: as in R, 0 is grey either way.
    - `colorSeq`: the colours to give out, by default `standardColors()`.
    - `naColor`: the colour of a missing label.
    - `commonColorCode`: number the classes over all columns of a table, rather than within each.

    >>> labels2colors([1, 0, 2, 1]).tolist()
    ['turquoise', 'grey', 'blue', 'turquoise']
    """
    colors = standardColors() if colorSeq is None else _checked_colors(colorSeq)
    cells = _cells(labels)
    numbers = _numbers(labels, cells, commonColorCode).ravel()
    codes, distinct = pd.factorize(numbers)
    if faults := [number for number in distinct if number < 0 or not number.is_integer()]:
        raise ValueError(f"labels must be whole numbers from 0, but one is {faults[0]:.15g}")
    if distinct.max(initial=0) > len(colors):
        problem = f"labels go up to {distinct.max():.0f}, but there are {len(colors)} colours"
        if (codes < 0).any():
            raise ValueError(f"{problem}, and some are missing. Pass a longer colorSeq")
        warnings.warn(f'{problem}. These repeat, with ".1", ".2" and so on', stacklevel=2)
    names = [*(_name(int(number), colors) for number in distinct), naColor]
    found = np.array(names, object)[codes].reshape(cells.shape)
    if isinstance(labels, pd.Series):
        return pd.Series(found, labels.index.copy(), name=labels.name)
    if isinstance(labels, pd.DataFrame):
        return pd.DataFrame(found, labels.index.copy(), labels.columns.copy())
    return found[()]


def _name(number: int, colors: list[str]) -> str:
    if number == 0:
        return "grey"
    repeat, at = divmod(number - 1, len(colors))
    return f"{colors[at]}.{repeat}" if repeat else colors[at]


def _checked_colors(colorSeq: Any) -> list[str]:
    colors = list(colorSeq) if pd.api.types.is_list_like(colorSeq) else [colorSeq]
    if not (colors and all(isinstance(color, str) for color in colors)):
        raise TypeError(f"colorSeq must be one or more names of colours, not {colorSeq!r}")
    return colors


def _cells(labels: Any) -> NDArray[np.object_]:
    """The labels as an array of objects. As in R, categories count as text, in any order."""
    if isinstance(labels, pd.DataFrame) and labels.size:
        return np.column_stack([_cells(column) for _, column in labels.items()])
    if isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype):
        labels = pd.Categorical(labels).rename_categories(str)
    if isinstance(labels, np.ma.MaskedArray):
        labels = np.ma.filled(labels.astype(object), np.nan)
    return np.asarray(labels, object)


def _numbers(labels: Any, cells: NDArray[np.object_], is_common: bool) -> Floats:
    kind = pd.api.types.infer_dtype(cells[pd.notna(cells)])
    if kind in _NUMBERS:
        return as_table(labels, "labels").values
    if kind not in ("string", "boolean"):
        raise TypeError("labels must be all numbers, all text or all truth values")
    columns = cells.reshape(-1, 1) if is_common or cells.ndim < 2 else cells
    codes = np.column_stack([coded(pd.Series(each, dtype=object), "no")[0] for each in columns.T])
    return np.where(codes < 0, np.nan, codes + 1)
