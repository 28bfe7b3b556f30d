"""The annotations of `pheatmap`, which R matches by name and never by position."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, labels_of, name_of, names_in_r
from pyhclust._plot.heatmaps.arguments import is_absent
from pyhclust._plot.palette import Palette
from pyhclust._plot.tracks import Track, as_tracks, is_polars_frame, lined_up


class Annotations(NamedTuple):
    columns: list[Track]
    rows: list[Track]
    legends: list[Track]


def matched(given: Any, name: str, labels: Labels, labels_as: str, count: int) -> pd.DataFrame:
    """`lined_up`, except that an automatic index is not taken for the order of a labelled table.

    The table may have been sorted or filtered since, and R would not go by position either.
    """
    if is_absent(given):
        return pd.DataFrame()
    frame = lined_up(given, name, labels, labels_as, count)
    for code, part in _unlabelled_parts(given, name):
        if labels is not None and not _has_one_reading(part, labels):
            raise ValueError(
                f"{name} has only row numbers, which cannot be matched with {labels_as}, such as "
                f"{name_of(labels, 0)}. Give it those labels as its index. If it is in their "
                f"order already, pass {code}.set_axis({labels_as})"
            )
    return frame


def _unlabelled_parts(given: Any, name: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each frame or Series that has an automatic index, after the user's code for it."""
    if is_polars_frame(given):
        name = f"pd.DataFrame({name}.to_dict(as_series=False))"
        given = pd.DataFrame(given.to_dict(as_series=False))
    if isinstance(given, Mapping):
        for title, column in given.items():
            yield from _unlabelled_parts(column, f"{name}[{title!r}]")
    elif isinstance(given, pd.Series | pd.DataFrame) and labels_of(given.index) is None:
        yield name, pd.DataFrame(given)


def _has_one_reading(part: pd.DataFrame, labels: "pd.Index[Any]") -> bool:
    """Whether the labels are its row numbers, or it lists them in order, or they count its rows."""
    if labels.to_flat_index().isin(part.index).all():
        return True
    lists = part.index, part.index + 1, *(column for _, column in part.items())
    return any(map(names_in_r(labels).equals, map(names_in_r, lists)))


def annotations(
    columns: pd.DataFrame, rows: pd.DataFrame, colours: Any, drop_levels: bool
) -> Annotations:
    """The tracks of two `matched` frames. One name on both sides shares colours and a legend."""
    palette, chosen, width = Palette(), None if is_absent(colours) else colours, len(columns)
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
