"""The colours of a dendrogram."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import as_labels
from pyhclust._inputs.matching import matched_by_label, series_by_label, unmatched
from pyhclust._plot.arguments import one_colour
from pyhclust._plot.drawings import Paint
from pyhclust._plot.layout import Cut
from pyhclust._plot.palette import Palette
from pyhclust._plot.tracks import (
    Levels,
    Track,
    are_colours,
    as_classes,
    as_tracks,
    for_levels,
    for_text,
    lined_up,
    of_classes,
)
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust
from pyhclust.colors._meaning import as_colours

_UNASSIGNED = "grey"  # Of cluster 0, as in WGCNA.
_MOST_HUES = 7  # For clusters and classes together. Beyond it, the clusters are grey.


class ColourArguments(NamedTuple):
    """The arguments of `plot` that bear on colours."""

    classes: Any = None
    class_colors: Any = None
    branch_colors: Any = None
    label_colors: Any = None
    bars: Any = None
    bar_colors: Any = None
    col: Any = None


def paint_for(tree: Hclust, texts: list[str], cut: Cut | None, arguments: ColourArguments) -> Paint:
    """All colours of a dendrogram. If the tree has no labels, the `texts` may stand in for them."""
    if tree.labels is None and _is_keyed_by(texts, arguments):
        tree = Hclust(tree.merge, tree.height, tree.order, texts)
    for name, subject in ("class_colors", "classes"), ("bar_colors", "bars"):
        if getattr(arguments, name) is not None and getattr(arguments, subject) is None:
            raise ValueError(f"{name} is given, but {subject} is not")
    palette, classes = Palette(), None
    levels = None if arguments.classes is None else _classes(arguments.classes, tree)
    # Colours that the user fixed come first, so that the others can make way.
    if levels is not None and (arguments.class_colors is not None or are_colours(levels)):
        classes = of_classes("", levels, arguments.class_colors, "class_colors", palette.inks)
        palette.avoid(np.unique(classes.colours[levels.codes >= 0], axis=0))
    wanted = 0 if levels is None or classes is not None else len(levels.categories)
    groups, colours = _branches(tree, cut, arguments.branch_colors, palette, wanted)
    if levels is not None and classes is None:
        classes = of_classes("", levels, None, "class_colors", palette.inks)
    colours = np.vstack([np.zeros(4), colours])

    if arguments.label_colors is None:
        labels = np.zeros((tree.n, 4)) if classes is None else for_text(classes.colours, classes)
    elif isinstance(arguments.label_colors, str) and arguments.label_colors == "branches":
        labels = colours[groups]
    else:
        labels = colours_for_leaves(arguments.label_colors, "label_colors", tree)
    if arguments.col is not None:
        plain = one_colour(arguments.col, "col")
        colours, labels = (np.where(each[:, 3:] == 0, plain, each) for each in (colours, labels))
    bars = [] if arguments.bars is None else _bars(tree, arguments, palette)
    return Paint(groups, colours, labels, classes, bars)


def _is_keyed_by(texts: list[str], arguments: ColourArguments) -> bool:
    columns = arguments.bars.values() if isinstance(arguments.bars, Mapping) else ()
    for given in (
        arguments.classes,
        arguments.branch_colors,
        arguments.label_colors,
        arguments.bars,
        *columns,
    ):
        keys = given.index if isinstance(given, pd.Series | pd.DataFrame) else given
        if isinstance(keys, pd.Index | Mapping) and not set(texts).isdisjoint(keys):
            return len(set(texts)) == len(texts)
    return False


def _branches(
    tree: Hclust, cut: Cut | None, given: Any, palette: Palette, class_count: int
) -> tuple[Ints, Floats]:
    """The group of each observation, and the colours of the groups from 1."""
    if given is None:
        if cut is None:
            return np.zeros(tree.n, np.int64), np.empty((0, 4))
        k = len(cut.numbers)
        if class_count == 0 or k + class_count <= _MOST_HUES:
            return cut.clusters, palette.inks(k)
        return cut.clusters, palette.greys(k)[np.argsort(cut.numbers)]
    if cut is None:
        of_leaves = colours_for_leaves(given, "branch_colors", tree)
        colours, groups = np.unique(of_leaves, axis=0, return_inverse=True)
        groups = groups.ravel() + 1
    else:
        groups, colours = cut.clusters, _for_each_cluster(given, cut.numbers, tree.n)
    palette.avoid(colours)
    return groups, colours


def _for_each_cluster(given: Any, from_left: Ints, n: int) -> Floats:
    count = len(from_left)
    # The row numbers of a column of the data would pass for the numbers of clusters.
    is_column = isinstance(given, pd.Series) and len(given) == n > count
    if isinstance(given, Mapping | pd.Series) and not is_column:
        return for_levels(pd.RangeIndex(1, count + 1), given, "branch_colors")
    colours = as_colours(given, "branch_colors")
    if len(colours) not in (1, count):
        raise ValueError(
            f"branch_colors has {len(colours)} colours for {count} clusters. "
            "To give one for each observation, leave out k and h"
        )
    return np.broadcast_to(colours, (count, 4))[np.argsort(from_left)]


def colours_for_leaves(
    given: Any, name: str, tree: Hclust, labels_as: str = "tree.labels"
) -> Floats:
    """A colour for each observation, from one, a list in the data's order, or some by label."""
    if isinstance(given, Mapping):
        given = series_by_label(given, name, tree.labels, labels_as)
    if isinstance(given, pd.Series):
        given = lined_up(given, name, tree.labels, labels_as, tree.n).iloc[:, 0]
    colours = as_colours(given, name)
    if len(colours) not in (1, tree.n):
        raise ValueError(f"{name} has {len(colours)} colours for {tree.n} observations")
    return np.broadcast_to(colours, (tree.n, 4))


def _classes(classes: Any, tree: Hclust) -> pd.Categorical:
    labels, count = tree.labels, tree.n
    if isinstance(classes, pd.DataFrame):
        raise TypeError("classes must be one column, not a frame. For several, pass bars")
    if isinstance(classes, pd.Series) and labels is not None:
        are_names = classes.index.inferred_type == labels.inferred_type == "string"
        if are_names and not labels.isin(classes.index).any():
            raise ValueError(unmatched(classes.index, "classes", labels, "tree.labels"))
    classes = matched_by_label(classes, "classes", labels, "tree.labels")
    if not pd.api.types.is_list_like(classes) or len(classes) != count:
        raise ValueError(f"classes must give one class for each of the {count} observations")
    if not isinstance(getattr(classes, "dtype", None), pd.CategoricalDtype):
        classes = as_labels(classes, count)
    return as_classes(classes)


def _bars(tree: Hclust, arguments: ColourArguments, palette: Palette) -> list[Track]:
    """The tracks of `bars`. Cluster numbers count as levels, and colours' names need no key."""
    frame = lined_up(arguments.bars, "bars", tree.labels, "tree.labels", tree.n)
    unassigned = {}
    for at, (_, values) in enumerate(frame.items()):
        if _are_cluster_numbers(values):
            frame.isetitem(at, values.astype("category").array)
            unassigned[at] = (values == 0).to_numpy(bool, na_value=False)
    tracks = as_tracks(frame, arguments.bar_colors, "bar_colors", palette)
    if arguments.bar_colors and not frame.columns.isin(list(arguments.bar_colors)).any():
        raise ValueError(f"bar_colors names none of the bars, which are {list(frame.columns)}")
    for at, is_zero in unassigned.items():
        _, colours, key = tracks[at]
        is_default = frame.columns[at] not in (arguments.bar_colors or ())
        if is_default and is_zero.any() and isinstance(key, Levels):
            colours[is_zero] = key.colours[0] = as_colours(_UNASSIGNED, "")[0]
    return [
        track._replace(key=None)
        if isinstance(track.key, Levels) and track.key.are_colours
        else track
        for track in tracks
    ]


def _are_cluster_numbers(values: "pd.Series[Any]") -> bool:
    """Whether they count from 0 or 1 with no gaps."""
    if values.dtype.kind not in "iuf":
        return False
    distinct = np.unique(values.dropna().to_numpy(float))
    counted = np.arange(len(distinct))
    return np.array_equal(distinct, counted) or np.array_equal(distinct, counted + 1)
