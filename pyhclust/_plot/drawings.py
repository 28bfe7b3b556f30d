"""What each figure shows, once its arguments are checked. `canvas` draws these."""

from typing import NamedTuple

from pyhclust._plot.layout import Branches, Cut
from pyhclust._plot.tracks import Track
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._tree.tree import Hclust


class Paint(NamedTuple):
    """The colours of a dendrogram.

    `groups` numbers the observations from 1, by cluster if there is a cut. A branch whose leaves
    are all in one group has that row of `group_colours`. A transparent colour stands for that of
    text.
    """

    groups: Ints
    group_colours: Floats
    labels: Floats
    classes: Track | None
    bars: list[Track]


class Titles(NamedTuple):
    main: str = ""
    sub: str = ""
    xlab: str = ""
    ylab: str = ""
    cex_main: float | None = None
    cex_lab: float | None = None


class Dendrogram(NamedTuple):
    """All that is to be drawn. `texts` are in the data's order."""

    tree: Hclust
    branches: Branches
    cut: Cut | None
    paint: Paint
    texts: list[str]
    cex: float | None
    titles: Titles
    has_scale: bool
    has_frame: bool
    cex_axis: float | None
    line_width: float | None


class Flank(NamedTuple):
    """One tree of a tanglegram. There is an edge for each cell of its `merge`."""

    tree: Hclust
    branches: Branches
    edge_colours: Floats
    is_distinct: Bools
    texts: list[str]
    label_colours: Floats
    title: str


class Tangle(NamedTuple):
    """A line joins each observation on the left to its twin on the right. Widths are in points."""

    left: Flank
    right: Flank
    twins: Ints
    line_colours: Floats
    line_width: float | None
    edge_width: float | None
    thickens: bool  # Whether higher edges are thicker.
    shares: Floats  # Of the width, for the left tree, the lines and the right tree.
    cex: float | None
    titles: tuple[str, str]  # Above and below the lines.
    has_scale: bool


class SilhouettePlot(NamedTuple):
    """A silhouette plot, from the top down. `sizes` and `notes` are of the clusters."""

    widths: Floats
    sizes: Ints
    colours: Floats
    border: Floats
    texts: list[str]
    cex: float | None
    notes: list[str]
    note_colours: Floats
    tally: str
    titles: Titles


class ErrorBars(NamedTuple):
    errors: Floats
    colour: Floats
    width: float  # In points.
    cap: float  # In inches.


class GapPlot(NamedTuple):
    """The gap for each k from 1, in Matplotlib's format `form`."""

    gaps: Floats
    form: str
    colour: Floats
    bars: ErrorBars | None
    titles: Titles
