"""Annotations as colours: a track has one for each observation, and a key that explains them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, labels_of, names_in_r
from pyhclust._inputs.matching import rows_by_label, series_by_label
from pyhclust._plot.arguments import as_texts
from pyhclust._plot.palette import Palette
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.collation import collation_key
from pyhclust.colors import brewer_pal, colorRampPalette
from pyhclust.colors._meaning import CLEAR, as_colours, is_colour_name

_BINS = 100
_PALE = 0.8  # In every channel.


class Levels(NamedTuple):
    names: list[str]
    colours: Floats
    are_colours: bool = False  # Whether the names are those of the colours themselves.


class Ramp(NamedTuple):
    low: float
    high: float
    colours: Floats


class Track(NamedTuple):
    """`colours` has an RGBA row for each observation, which is transparent if it has no value."""

    name: str
    colours: Floats
    key: Levels | Ramp | None


def lined_up(given: Any, name: str, labels: Labels, labels_as: str, count: int) -> pd.DataFrame:
    """A frame, dict of columns, matrix or one column, with a row for each observation in turn.

    What has an index is matched by label, and an observation that it lacks has missing values.
    """

    def column(values: Any, title: str) -> "pd.Series[Any]":
        if isinstance(values, Mapping):
            values = series_by_label(values, title, labels, labels_as)
        if not pd.api.types.is_list_like(values, allow_sets=False):
            raise TypeError(f"{title} must have a value for each observation, but is {values!r}")
        wanted = labels if isinstance(values, pd.Series) else None
        values = pd.Series(values)
        rows = rows_by_label(values.index, title, wanted, labels_as, count)
        return pd.Series(values.array.take(rows, allow_fill=True))

    if is_polars_frame(given):
        given = given.to_dict(as_series=False)
    if isinstance(given, pd.DataFrame):
        _refuse_labels_in_a_column(given, name, labels, labels_as)
        columns = [(title, column(values, name)) for title, values in given.items()]
    elif isinstance(given, Mapping) and any(map(pd.api.types.is_list_like, given.values())):
        columns = [(title, column(values, f"{name}[{title!r}]")) for title, values in given.items()]
    elif np.ndim(given) == 2:
        columns = [
            ("", column(values.to_numpy(), name)) for _, values in pd.DataFrame(given).items()
        ]
    else:
        title = getattr(given, "name", None)
        columns = [("" if title is None else title, column(given, name))]
    frame = pd.DataFrame({at: values for at, (_, values) in enumerate(columns)})
    return frame.set_axis(pd.Index([title for title, _ in columns], dtype="object"), axis=1)


def is_polars_frame(given: Any) -> bool:
    return type(given).__module__.startswith("polars.dataframe")


def _refuse_labels_in_a_column(
    frame: pd.DataFrame, name: str, labels: Labels, labels_as: str
) -> None:
    """A sample sheet that was read with no index would go by position, against its own names."""
    if labels is None or labels.inferred_type != "string" or labels_of(frame.index) is not None:
        return
    for title, values in frame.items():
        if values.is_unique and labels.isin(values).all() and list(values) != list(labels):
            raise ValueError(
                f"{name} has no index, but its column {title!r} holds {labels_as} in another "
                f"order. To match by them, pass {name}.set_index({title!r})"
            )


def as_tracks(
    frame: pd.DataFrame, palettes: Any, palettes_as: str, palette: Palette, drop_levels: bool = True
) -> list[Track]:
    """A track for each column of a `lined_up` frame. Numbers lie on a ramp; the rest are levels.

    `palettes` may have the user's colours for a column, by its name, and `palette` gives the rest.
    """
    if palettes is not None and not isinstance(palettes, Mapping):
        raise TypeError(f"{palettes_as} must be a dict with the colours for each column's name")
    tracks = []
    for title, (name, values) in zip(as_texts(frame.columns), frame.items(), strict=True):
        given, given_as = (palettes or {}).get(name), f"{palettes_as}[{name!r}]"
        if values.dtype.kind in "iuf" and not isinstance(given, Mapping | pd.Series):
            tracks.append(_on_ramp(title, values, given, given_as, palette))
        else:
            classes = as_classes(values, drop_levels)
            tracks.append(of_classes(title, classes, given, given_as, palette.fills))
    return tracks


def as_classes(values: Any, drop_levels: bool = True) -> pd.Categorical:
    """The values as categories. Text is put in R's order of levels."""
    classes = pd.Categorical(values)
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        return classes.remove_unused_categories() if drop_levels else classes
    if classes.categories.inferred_type == "string":
        return classes.reorder_categories(sorted(classes.categories, key=collation_key))
    return classes


def are_colours(classes: pd.Categorical) -> bool:
    return all(map(is_colour_name, classes.categories))


def of_classes(
    title: str, classes: pd.Categorical, given: Any, given_as: str, take: Callable[[int], Floats]
) -> Track:
    """A track in the colours `given`, or that the classes name, or else those from `take`."""
    levels, names = classes.categories, as_texts(classes.categories)
    are_own = given is None and are_colours(classes)
    if not names:
        return Track(title, np.tile(CLEAR, (len(classes), 1)), None)
    if given is not None:
        colours = for_levels(levels, given, given_as)
    else:
        colours = as_colours(names, title) if are_own else take(len(names))
    cells = np.vstack([colours, CLEAR])[classes.codes]
    return Track(title, cells, Levels(names, colours, are_own))


def for_text(colours: Floats, track: Track) -> Floats:
    """The `colours` for labels. Pale ones that classes name give way to the plain ink."""
    are_own = isinstance(track.key, Levels) and track.key.are_colours
    is_pale = are_own & (colours[:, :3].min(axis=1, keepdims=True) > _PALE)
    return np.where(is_pale, CLEAR, colours)


def for_levels(levels: "pd.Index[Any]", given: Any, name: str) -> Floats:
    """A colour for each level, from a mapping by level or a list in the order of the levels."""
    if not isinstance(given, Mapping | pd.Series):
        colours = as_colours(given, name)
        if len(colours) < len(levels):
            raise ValueError(f"{name} has {len(colours)} colours for {len(levels)} levels")
        return colours[: len(levels)]
    by_name = dict(zip(names_in_r(given.keys()), dict(given).values(), strict=True))
    names = names_in_r(levels)
    if lacking := [level for level in names if level not in by_name]:
        raise ValueError(f"{name} has no colour for the level {lacking[0]!r}")
    return as_colours([by_name[level] for level in names], name)


def _on_ramp(
    title: str, values: "pd.Series[Any]", given: Any, name: str, palette: Palette
) -> Track:
    """A track of numbers, in equal bins that hold their upper ends. Infinity is in an end bin."""
    knots = brewer_pal(5, next(palette.ramps))[:4] if given is None else as_colours(given, name)
    colours = as_colours(colorRampPalette(knots)(_BINS), name)
    numbers = values.to_numpy(float, na_value=np.nan)
    finite = numbers[np.isfinite(numbers)]
    if finite.size == 0:
        return Track(title, np.tile(CLEAR, (len(values), 1)), None)
    low, high = float(finite.min()), float(finite.max())
    bins = np.searchsorted(np.linspace(low, high, _BINS + 1)[1:-1], numbers)
    if low == high:
        bins[numbers == low] = _BINS // 2 - 1
    bins[np.isnan(numbers)] = _BINS
    return Track(title, np.vstack([colours, CLEAR])[bins], Ramp(low, high, colours))
