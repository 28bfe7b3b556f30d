"""What `pheatmap` adds to the cells: numbers, labels and a key."""

from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_finite, as_positive
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._plot.arguments import as_texts, label_texts
from pyhclust._plot.heatmaps.arguments import as_cells, as_notes, is_absent
from pyhclust._plot.heatmaps.picture import ColourKey
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours


def numbers(given: Any, table: Table, form: str) -> Any:
    """The text in each cell, or `None`."""
    if np.ndim(given):
        return as_notes(as_cells(given, "display_numbers", table, "mat"), "display_numbers")
    if not given:
        return None

    def write(value: float) -> str:
        if not np.isfinite(value):
            return {"inf": "Inf", "-inf": "-Inf", "nan": "NA"}[str(value)]
        try:
            return form % value
        except (TypeError, ValueError):
            raise ValueError(f'number_format must be like "%.2f", not {form!r}') from None

    return as_notes(table.values, "display_numbers", write)


def number_colours(given: Any, height: int, width: int) -> Floats:
    """The colour of each drawn cell's number. As in R, they go down the columns as drawn."""
    is_table = np.shape(given) == (height, width) and isinstance(np.ravel(given)[0], str)
    colours = as_colours(np.ravel(given, "F") if is_table else given, "number_color")
    return np.resize(colours, (width, height, 4)).transpose(1, 0, 2)


def colour_key(breaks: Any, labels: Any) -> ColourKey:
    if is_absent(breaks):
        if not is_absent(labels):
            raise ValueError("legend_labels needs legend_breaks, the values that they stand at")
        return ColourKey()
    ticks = as_vector(breaks, "legend_breaks")
    texts = as_texts(ticks if is_absent(labels) else labels)
    if len(texts) != len(ticks):
        raise ValueError(f"there are {len(texts)} legend_labels for {len(ticks)} legend_breaks")
    return ColourKey(ticks=ticks, tick_labels=texts)


def line_names(given: Any, own: Labels, count: int, is_shown: bool) -> list[str]:
    """The labels of a side. Unlike the other heat maps, this one has no default numbers."""
    has_names = given is not None or own is not None
    return label_texts(given, own, count) if is_shown and has_names else []


def as_angle(given: Any) -> float:
    """`angle_col` in degrees. R takes it as text too."""
    is_digits = isinstance(given, str) and given.isdecimal()
    return as_finite(int(given) if is_digits else given, "angle_col")


def as_size(given: Any, name: str, unit: float = 1) -> float | None:
    return None if is_absent(given) else as_positive(given, name) / unit


def as_depth(given: Any, name: str) -> float:
    depth = as_finite(given, name)
    if depth < 0:
        raise ValueError(f"{name} must be 0 or more, not {given!r}")
    return depth
