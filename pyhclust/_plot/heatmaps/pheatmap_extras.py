"""What `pheatmap` adds to the cells: annotations, numbers, labels and a key."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_finite, as_positive
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._plot.arguments import as_texts, label_texts
from pyhclust._plot.heatmaps.arguments import as_cells, as_notes, is_absent
from pyhclust._plot.heatmaps.picture import ColourKey
from pyhclust._plot.palette import Palette
from pyhclust._plot.tracks import Track, as_tracks, lined_up
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours


class Annotations(NamedTuple):
    columns: list[Track]
    rows: list[Track]
    legends: list[Track]


def annotations(
    table: Table, of_columns: Any, of_rows: Any, colours: Any, drop_levels: bool
) -> Annotations:
    """Tracks of one name on both sides share their colours and their legend."""
    height, width = table.values.shape
    columns, rows = pd.DataFrame(), pd.DataFrame()
    if not is_absent(of_columns):
        columns = lined_up(of_columns, "annotation_col", table.columns, "mat.columns", width)
    if not is_absent(of_rows):
        rows = lined_up(of_rows, "annotation_row", table.rows, "mat.index", height)
    palette, chosen = Palette(), None if is_absent(colours) else colours
    legends: list[Track] = []

    def track_of(values: "pd.Series[Any]") -> Track:
        frame = values.to_frame(values.name)
        legends.extend(as_tracks(frame, chosen, "annotation_colors", palette, drop_levels))
        return legends[-1]

    column_tracks = []
    row_tracks: dict[int, Track] = {}
    for name, values in columns.items():
        twins = np.flatnonzero(rows.columns == name)[: int(name != "")]
        track = track_of(pd.concat([values, *(rows.iloc[:, twin] for twin in twins)]))
        column_tracks.append(track._replace(colours=track.colours[:width]))
        row_tracks |= {twin: track._replace(colours=track.colours[width:]) for twin in twins}
    in_order = [
        row_tracks.get(at) or track_of(values) for at, (_, values) in enumerate(rows.items())
    ]
    return Annotations(column_tracks, in_order, legends)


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
    """As in R, several are used in turn down each drawn column: they do not move with the cells."""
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
    """Unlike R's other heat maps, this one does not number lines that have no names."""
    has_names = given is not None or own is not None
    return label_texts(given, own, count) if is_shown and has_names else []


def as_angle(given: Any) -> float:
    """R takes it as text too."""
    is_digits = isinstance(given, str) and given.isdecimal()
    return as_finite(int(given) if is_digits else given, "angle_col")


def as_size(given: Any, name: str, unit: float = 1) -> float | None:
    return None if is_absent(given) else as_positive(given, name) / unit


def as_depth(given: Any, name: str) -> float:
    depth = as_finite(given, name)
    if depth < 0:
        raise ValueError(f"{name} must be 0 or more, not {given!r}")
    return depth
