"""What a heat map shows, whichever function asked for it. Lengths are in points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyhclust._plot.tracks import Track
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust


class Lettering(NamedTuple):
    """The labels of a side. `texts` and `colours` are in the data's order."""

    texts: list[str]
    scale: float | None = None  # Of the picture's font. By default it depends on their number.
    angle: float = 0
    colours: Floats | None = None
    justification: tuple[float, float] = (np.nan, np.nan)  # R's `adj`.
    offset: float = 0.5  # From the cells, in characters.
    least_room: float = 0


class Side(NamedTuple):
    """The rows, or the columns. `order` counts from 0, and lists them along their axis."""

    order: Ints
    labels: Lettering
    tree: Hclust | None = None
    tree_depth: float = 80
    tracks: Sequence[Track] = ()  # The first lies next to the cells.
    title: str = ""
    gaps: Any = ()  # The numbers of lines that a gap follows.
    cell: float | None = None
    names_tracks: bool = False


class Shades(NamedTuple):
    """A colour for each interval between `breaks`, and one for the cells that fall in none."""

    colours: Floats
    breaks: Floats
    missing: Any


class Curve(NamedTuple):
    """The distribution of the values, drawn over the key."""

    points: Floats
    colour: Any
    name: str


class ColourKey(NamedTuple):
    """A bar on the right or, given the size of its `corner`, a panel at the top left."""

    label: str = ""
    ticks: Floats | None = None
    tick_labels: list[str] | None = None
    corner: tuple[float, float] | None = None
    title: str = ""
    limits: tuple[float, float] | None = None
    curve: Curve | None = None


class CellTexts(NamedTuple):
    """A text for each cell, in drawn order."""

    texts: Any
    scale: float
    colours: Floats


class Trace(NamedTuple):
    """A step line through each row or column. `shares` of a cell's size stand for values."""

    is_of_rows: bool
    shares: Floats
    colour: Any
    guides: Floats  # The shares at which a dashed line runs.
    guide_colour: Any


class Picture(NamedTuple):
    """`codes` has the cells in drawn order: each is the number of its colour, or -1."""

    codes: Ints
    shades: Shades
    rows: Side
    columns: Side
    key: ColourKey | None
    is_top_down: bool
    is_square: bool
    main: str = ""
    font: float | None = None
    border: Any = None
    legends: Sequence[Track] = ()
    notes: CellTexts | None = None
    traces: Sequence[Trace] = ()
    covers: Sequence[tuple[Floats, Any]] = ()  # Rectangles on the cells: (x0, x1, y0, y1), colour.
