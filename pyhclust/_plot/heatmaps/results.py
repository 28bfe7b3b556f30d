"""What the heat maps return."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyhclust._partition.kmeans.result import KMeans
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Drawn:
    """A notebook shows the result as its picture."""

    figure: "Figure"

    def _repr_png_(self) -> bytes | None:
        from pyhclust._plot.canvas.figure import png_for_notebook

        return png_for_notebook(self.figure)


@dataclass(frozen=True, eq=False)
class Heatmap(Drawn):
    """`row_ind` lists the rows from the bottom up, and `col_ind` the columns from the left.

    Both count from 1. `Rowv` and `Colv` are the trees as drawn, and `ax` holds the cells.
    """

    row_ind: Ints
    col_ind: Ints
    Rowv: Hclust | None = field(repr=False)
    Colv: Hclust | None = field(repr=False)
    figure: "Figure" = field(repr=False)
    ax: "Axes" = field(repr=False)


@dataclass(frozen=True, eq=False)
class Heatmap2(Heatmap):
    """A `Heatmap` with the colours `col`, which lie between `breaks`.

    `carpet` has the values as drawn, clamped to the breaks and transposed, with the bottom row
    first. The means and standard deviations of `scale` are in the order of `row_ind` or `col_ind`.
    """

    breaks: Floats = field(repr=False)
    col: list[str] = field(repr=False)
    carpet: Any = field(repr=False)
    rowMeans: Any = field(default=None, repr=False)
    rowSDs: Any = field(default=None, repr=False)
    colMeans: Any = field(default=None, repr=False)
    colSDs: Any = field(default=None, repr=False)

    @property
    def rowDendrogram(self) -> Hclust | None:
        return self.Rowv

    @property
    def colDendrogram(self) -> Hclust | None:
        return self.Colv

    @property
    def colorTable(self) -> pd.DataFrame:
        return pd.DataFrame({"low": self.breaks[:-1], "high": self.breaks[1:], "color": self.col})


@dataclass(frozen=True, eq=False, repr=False)
class Pheatmap(Drawn):
    """The `order` of `tree_row` runs from the top down, and that of `tree_col` from the left.

    `kmeans` is the partition of `kmeans_k`, `breaks` bound the colours, and `ax` holds the cells.
    """

    tree_row: Hclust | None
    tree_col: Hclust | None
    kmeans: KMeans | None
    breaks: Floats = field(repr=False)
    figure: "Figure" = field(repr=False)
    ax: "Axes" = field(repr=False)

    def __repr__(self) -> str:
        return "Pheatmap(tree_row, tree_col, kmeans, breaks, figure, ax)"
