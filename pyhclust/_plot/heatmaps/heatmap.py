"""R's `heatmap`."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.dist import Dist, dist
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.tables import as_vector
from pyhclust._plot.arguments import RESTYLE, is_na, label_texts, text_scale, title_text
from pyhclust._plot.heatmaps.arguments import (
    as_sheet,
    is_symmetric,
    require_leaves,
    require_order,
    side_bar,
)
from pyhclust._plot.heatmaps.ordering import (
    KEY_LABELS,
    TreeRecipe,
    as_heat_table,
    is_rowv,
    z_scores,
)
from pyhclust._plot.heatmaps.picture import ColourKey, Lettering, Picture, Shades, Side
from pyhclust._plot.heatmaps.results import Heatmap
from pyhclust._plot.heatmaps.shades import as_breaks, as_palette, intervals, require_one_colour_each
from pyhclust._plot.signature import readable
from pyhclust._runtime.arrays import Floats
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.reorder import reorder
from pyhclust._tree.tree import Hclust
from pyhclust.colors._meaning import CLEAR

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# R's default, hcl.colors(12, "YlOrRd", rev = TRUE).
_R_COLOURS = (
    "#FFFFC8 #FFF4B7 #FBE49A #F8D074 #F7BA3C #F5A100 "
    "#F28400 #ED6200 #E13C00 #C32200 #A20706 #7D0025"
)


@readable
def heatmap(
    x: Any,
    Rowv: Any = None,
    Colv: Any = ...,
    distfun: Callable[[Any], Dist] = dist,
    hclustfun: Callable[[Dist], Hclust] = hclust,
    reorderfun: Callable[[Hclust, Floats], Hclust] = reorder,
    *,
    symm: bool = False,
    revC: bool | None = None,
    scale: str | None = None,
    na_rm: bool = True,
    margins: Any = None,
    ColSideColors: Any = None,
    RowSideColors: Any = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: Any = None,
    labCol: Any = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    keep_dendro: bool = False,
    verbose: bool = False,
    useRaster: bool = False,
    col: Any = None,
    breaks: Any = None,
    zlim: Any = None,
    figsize: Any = None,
    ax: "Axes | None" = None,
    **others: Any,
) -> Heatmap:
    """Draw R's `heatmap` of the table `x`, with a colour key, and return a `Heatmap`.

    - `Rowv` and `Colv`: `None` clusters and then reorders by the means, weights reorder by those,
      `False` only clusters, an `Hclust` is kept as it is, and NaN gives no tree. `Colv="Rowv"`
      orders the columns as the rows.
    - `distfun`, `hclustfun` and `reorderfun`: the three steps that make each tree.
    - `symm`: `x` is symmetric, so `Colv` defaults to "Rowv" and `scale` to "none".
    - `revC`: draw the rows from the top down. It is the default with `Colv="Rowv"`.
    - `scale`: "row" (the default), "column" or "none". It changes only the colours: the trees are
      always made from `x` itself.
    - `na_rm`: leave missing values out of the means and standard deviations.
    - `RowSideColors` and `ColSideColors`: a colour for each row or column, drawn as a bar.
    - `labRow` and `labCol`: the labels, whose sizes are `cexRow` and `cexCol`.
    - `col`: a list of colours or a Matplotlib colormap. They lie between `breaks`, or evenly over
      the range `zlim`. A cell beyond either is left blank.
    - `figsize` or `ax`: the inches of a new figure, or an Axes whose place the picture takes.
    - `margins`, `keep_dendro`, `verbose` and `useRaster` have no effect: the labels always fit, and
      the trees are always returned.

    >>> x = [[9, 1, 4], [8, 3, 3], [1, 2, 0], [0, 4, 1], [30, 10, 22], [20, 25, 40]]
    >>> heatmap(x)
    Heatmap(row_ind=array([3, 4, 1, 2, 5, 6]), col_ind=array([1, 2, 3]))
    """
    refuse_others(others, heatmap, "add_expr", RESTYLE)
    if Colv is ...:
        Colv = "Rowv" if symm else None
    table, sheet = as_heat_table(x, symm or is_rowv(Colv)), as_sheet(figsize, ax)
    values, (height, width) = table.values, table.values.shape
    scale = match_choice(scale or ("none" if symm else "row"), list(KEY_LABELS), "scale")
    require_order(table.rows, "x.index", Rowv=Rowv, labRow=labRow, RowSideColors=RowSideColors)
    require_order(table.columns, "x.columns", Colv=Colv, labCol=labCol, ColSideColors=ColSideColors)
    row_labels = Lettering(label_texts(labRow, table.rows, height), text_scale(cexRow, "cexRow"))
    column_labels = Lettering(
        label_texts(labCol, table.columns, width), text_scale(cexCol, "cexCol"), 90
    )
    row_bar = side_bar(RowSideColors, height, "RowSideColors")
    column_bar = side_bar(ColSideColors, width, "ColSideColors")
    recipe = TreeRecipe(distfun, hclustfun, reorderfun)

    def tree_of(given: Any, name: str, points: Any, lines: Floats) -> Hclust | None:
        if is_na(given):
            return None
        if not isinstance(given, Hclust):
            given = recipe.tree_of(points, _weights(given, name, lines, na_rm))
        return require_leaves(given, len(lines), name)

    points = table.for_user()
    row_tree = tree_of(Rowv, "Rowv", points, values)
    column_tree = (
        row_tree if is_rowv(Colv) else tree_of(Colv, "Colv", points if symm else points.T, values.T)
    )
    rows = np.arange(height) if row_tree is None else row_tree.leaves
    columns = np.arange(width) if column_tree is None else column_tree.leaves
    cells = z_scores(values, scale, na_rm).values[np.ix_(rows, columns)]
    shades = _shades(cells, col, breaks, zlim)
    picture = Picture(
        intervals(cells, shades.breaks),
        shades,
        Side(rows, row_labels, row_tree, tracks=row_bar, title=title_text(ylab)),
        Side(columns, column_labels, column_tree, tracks=column_bar, title=title_text(xlab)),
        ColourKey(KEY_LABELS[scale]),
        is_top_down=is_rowv(Colv) if revC is None else revC,
        is_square=symm or is_symmetric(values),
        main=title_text(main),
    )

    from pyhclust._plot.canvas.heatmaps.drawing import draw_heatmap

    return Heatmap(rows + 1, columns + 1, row_tree, column_tree, *draw_heatmap(picture, sheet))


def _weights(given: Any, name: str, lines: Floats, na_rm: bool) -> Floats | None:
    """What to reorder a tree by, or `None` to leave it."""
    if given is None:
        return column_means(lines.T, skip_missing=na_rm)
    if isinstance(given, bool | np.bool_):
        # R weighs only the first leaf then, so that no branch of an `hclust` turns.
        return np.append(given, np.full(len(lines) - 1, np.nan)) if given else None
    weights = None if isinstance(given, str) else as_vector(given, name)
    if weights is None or len(weights) != len(lines):
        raise ValueError(f"{name} must be None, False, NaN, an Hclust or {len(lines)} weights")
    return weights


def _shades(cells: Floats, col: Any, breaks: Any, zlim: Any) -> Shades:
    col = _R_COLOURS.split() if col is None else col
    missing = col.get_bad() if hasattr(col, "get_bad") else CLEAR
    if breaks is None:
        colours = as_palette(col, "col")
        # R's edges lie a little above the even ones, and the outer two beyond the limits.
        shares = (np.arange(len(colours) + 1) - 1e-7) / (len(colours) - 1e-5)
        low, high = _limits(cells, zlim)
        return Shades(colours, low * (1 - shares) + high * shares, missing)
    edges = as_breaks(breaks, may_repeat=True)
    if not np.array_equal(edges, as_vector(breaks, "breaks")):
        warnings.warn("breaks were out of order, and have been sorted", stacklevel=3)
    colours = as_palette(col, "col", len(edges) - 1)
    require_one_colour_each(edges, colours)
    return Shades(colours, edges, missing)


def _limits(cells: Floats, zlim: Any) -> tuple[float, float]:
    if zlim is None:
        finite = cells[np.isfinite(cells)]
        low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    else:
        limits = as_vector(zlim, "zlim")
        if len(limits) != 2 or not np.isfinite(limits).all() or limits[0] > limits[1]:
            raise ValueError(f"zlim must be two finite numbers, the lower first, not {zlim!r}")
        low, high = limits
    reach = 0 if low < high else 0.4 * abs(low) or 1
    return low - reach, high + reach
