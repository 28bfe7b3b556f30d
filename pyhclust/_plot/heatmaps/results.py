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
    """The result of `heatmap`. A notebook shows it as its picture.

    - `row_ind` and `col_ind`: the rows from the bottom up, and the columns from the left, counted
      from 1. With `revC`, the rows run from the top down.
    - `Rowv` and `Colv`: the trees as drawn, or `None`.
    - `figure` and `ax`: the Matplotlib figure, and the Axes of the cells.

    >>> from pyhclust import heatmap
    >>> heatmap([[9, 1], [0, 3], [8, 2]]).row_ind
    array([2, 1, 3])
    """

    row_ind: Ints
    col_ind: Ints
    Rowv: Hclust | None = field(repr=False)
    Colv: Hclust | None = field(repr=False)
    figure: "Figure" = field(repr=False)
    ax: "Axes" = field(repr=False)


@dataclass(frozen=True, eq=False)
class Heatmap2(Heatmap):
    """The result of `heatmap_2`. It has the fields of a `Heatmap`, and these.

    - `col` and `breaks`: the colours, and the values that they lie between.
    - `carpet`: the values as drawn, clamped to the breaks and transposed, with the bottom row
      first.
    - `rowMeans`, `rowSDs`, `colMeans` and `colSDs`: what `scale` took, in the order of `row_ind` or
      `col_ind`, or else `None`.

    >>> from pyhclust import heatmap_2
    >>> heatmap_2([[9, 1], [0, 3], [8, 2]], col="bluered", breaks=4).col
    ['#0000FF', '#FFFFFF', '#FF0000']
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
        """R's name for `Rowv`."""
        return self.Rowv

    @property
    def colDendrogram(self) -> Hclust | None:
        """R's name for `Colv`."""
        return self.Colv

    @property
    def colorTable(self) -> pd.DataFrame:
        """A row for each "color", with the "low" and the "high" end of its values."""
        return pd.DataFrame({"low": self.breaks[:-1], "high": self.breaks[1:], "color": self.col})


@dataclass(frozen=True, eq=False, repr=False)
class Pheatmap(Drawn):
    """The result of `pheatmap`. A notebook shows it as its picture.

    - `tree_row` and `tree_col`: the trees, or `None`. Their `order` runs from the top down, and
      from the left.
    - `kmeans`: the partition that `kmeans_k` asked for, or `None`.
    - `breaks`: the values that the colours lie between.
    - `figure` and `ax`: the Matplotlib figure, and the Axes of the cells.

    >>> from pyhclust import cutree, pheatmap
    >>> cutree(pheatmap([[9, 1], [0, 3], [8, 2]], silent=True).tree_row, k=2)
    array([1, 2, 1])
    """

    tree_row: Hclust | None
    tree_col: Hclust | None
    kmeans: KMeans | None
    breaks: Floats = field(repr=False)
    figure: "Figure" = field(repr=False)
    ax: "Axes" = field(repr=False)

    def __repr__(self) -> str:
        return "Pheatmap(tree_row, tree_col, kmeans, breaks, figure, ax)"
