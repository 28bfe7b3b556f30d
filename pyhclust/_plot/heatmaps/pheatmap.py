"""R's `pheatmap`."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import as_positive, match_choice
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.tables import as_square_table
from pyhclust._partition.kmeans.kmeans import kmeans
from pyhclust._plot.arguments import RESTYLE, one_colour, picture_path, title_text
from pyhclust._plot.heatmaps.annotations import annotations, matched
from pyhclust._plot.heatmaps.arguments import (
    as_sheet,
    is_absent,
    is_symmetric,
    require_order,
)
from pyhclust._plot.heatmaps.pheatmap_extras import (
    as_angle,
    as_depth,
    as_size,
    colour_key,
    line_names,
    number_colours,
    numbers,
)
from pyhclust._plot.heatmaps.pheatmap_trees import gaps_of, scaled, tree_of
from pyhclust._plot.heatmaps.picture import CellTexts, Lettering, Picture, Shades, Side
from pyhclust._plot.heatmaps.results import Pheatmap
from pyhclust._plot.heatmaps.shades import as_breaks, as_palette, even_breaks
from pyhclust._plot.signature import readable
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust
from pyhclust.colors import brewer_pal, colorRampPalette

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LACKING = "fontface fontfamily font cex lineheight alpha lwd lty"  # R passes these on to grid.
_DPI = 300


@readable
def pheatmap(
    mat: Any,
    color: Any = None,
    kmeans_k: int | None = None,
    breaks: Any = None,
    border_color: Any = "grey60",
    cellwidth: float | None = None,
    cellheight: float | None = None,
    scale: str = "none",
    cluster_rows: bool | Hclust = True,
    cluster_cols: bool | Hclust = True,
    clustering_distance_rows: str | Dist = "euclidean",
    clustering_distance_cols: str | Dist = "euclidean",
    clustering_method: str = "complete",
    clustering_callback: Callable[[Hclust, Any], Hclust] | None = None,
    cutree_rows: int | None = None,
    cutree_cols: int | None = None,
    treeheight_row: float = 50,
    treeheight_col: float = 50,
    legend: bool = True,
    legend_breaks: Any = None,
    legend_labels: Any = None,
    annotation_row: Any = None,
    annotation_col: Any = None,
    annotation: Any = None,
    annotation_colors: Mapping[Any, Any] | None = None,
    annotation_legend: bool = True,
    annotation_names_row: bool = True,
    annotation_names_col: bool = True,
    drop_levels: bool = True,
    show_rownames: bool = True,
    show_colnames: bool = True,
    main: str | None = None,
    fontsize: float = 10,
    fontsize_row: float | None = None,
    fontsize_col: float | None = None,
    angle_col: float | str = 270,
    display_numbers: Any = False,
    number_format: str = "%.2f",
    number_color: Any = "grey30",
    fontsize_number: float | None = None,
    gaps_row: Any = None,
    gaps_col: Any = None,
    labels_row: Any = None,
    labels_col: Any = None,
    filename: str | os.PathLike[str] | None = None,
    width: float | None = None,
    height: float | None = None,
    silent: bool = False,
    na_col: Any = "#DDDDDD",
    *,
    figsize: Any = None,
    ax: "Axes | None" = None,
    **others: Any,
) -> Pheatmap:
    """Draw R's `pheatmap` of the table `mat`, and return a `Pheatmap`.

    Each argument for the rows has a twin for the columns. Cells, trees and fonts are measured in
    points.

    - `color`: a list of colours or a Matplotlib colormap. They lie between `breaks`, which by
      default span the values and, with `scale`, are centred on 0. `na_col` is for missing cells.
    - `kmeans_k`: draw the centres of this many clusters of rows, in place of the rows.
    - `scale`: "none", "row" or "column". It comes first, so the trees see it too.
    - `cluster_rows`: `True`, `False` or a ready `Hclust`.
    - `clustering_distance_rows`: a method of `dist`, "correlation" or a `Dist`.
    - `clustering_method`: a linkage of `hclust`. `clustering_callback(tree, table)` may return
      another tree to use.
    - `cutree_rows`: open gaps between this many clusters. Without a tree, `gaps_row` lists the rows
      that a gap follows.
    - `legend`: draw the colour key, with ticks at `legend_breaks` that read `legend_labels`.
    - `annotation_row`: a frame or Series with a track for each column, matched by label. If `mat`
      has labels, it needs them too. A list, or a dict of lists, goes by position. `annotation` is
      an old name for `annotation_col`.
    - `annotation_colors`: a dict that maps a track's name to a dict of its levels' colours or, for
      numbers, to the colours of a ramp. `drop_levels` leaves unused categories out of the legend.
    - `labels_row`: labels to show in place of the table's own. `angle_col` turns the columns'.
    - `display_numbers`: `True` writes each value in `number_format`. A table gives each cell's
      text.
    - `filename`: save the picture there, whole or not at all, in `width` and `height` inches. With
      it, or with `silent`, pyplot shows nothing.
    - `figsize` or `ax`: the inches of a new figure, or an Axes whose place the picture takes.

    >>> x = [[9, 1, 4], [8, 3, 3], [1, 2, 0], [0, 4, 1], [30, 10, 22], [20, 25, 40]]
    >>> pheatmap(x, scale="row", cutree_rows=2).tree_row.order
    array([3, 4, 6, 2, 1, 5])
    """
    refuse_others(others, pheatmap, _LACKING, RESTYLE)
    path = None if is_absent(filename) else picture_path(filename, "filename")
    if not (is_absent(width) and is_absent(height)):
        if figsize is not None:
            raise ValueError("figsize is the width and the height, so give either it or them")
        figsize = [as_size(width, "width"), as_size(height, "height")]
    sheet = as_sheet(figsize, ax)._replace(is_shown=not silent and path is None)
    font = as_positive(fontsize, "fontsize")
    scale = match_choice(scale, ["none", "row", "column"], "scale")
    table = as_square_table(mat, "mat", copies=5)
    if not table.values.size:
        raise ValueError(f"mat has no cells: its shape is {table.values.shape}")
    is_square = is_symmetric(table.values)
    require_order(
        table.rows,
        "mat.index",
        cluster_rows=cluster_rows,
        clustering_distance_rows=clustering_distance_rows,
        labels_row=labels_row,
    )
    require_order(
        table.columns,
        "mat.columns",
        cluster_cols=cluster_cols,
        clustering_distance_cols=clustering_distance_cols,
        labels_col=labels_col,
    )
    edges = None if is_absent(breaks) else as_breaks(breaks)
    if color is None:
        color = colorRampPalette(brewer_pal(7, "RdYlBu")[::-1])(100)
    palette = as_palette(color, "color", None if edges is None else len(edges) - 1)

    if scale != "none":
        table = table._replace(values=scaled(table.values, scale))
        if edges is None:
            edges = even_breaks(table.values, len(palette) + 1, is_centred=True)
    partition = None
    if not is_absent(kmeans_k):
        partition = kmeans(table.for_user(), kmeans_k, iter_max=100)
        centres = np.asarray(partition.centers)
        table = table._replace(
            values=centres, rows=pd.Index(range(1, len(centres) + 1)).astype(str), is_frame=True
        )
        labels_row = [f"Cluster: {at} Size: {size}" for at, size in enumerate(partition.size, 1)]
        is_square = False
    if edges is None:
        edges = even_breaks(table.values, len(palette) + 1, is_centred=False)
    n_rows, n_columns = table.values.shape

    annotation_col = annotation if is_absent(annotation_col) else annotation_col
    rows_as, columns_as = (
        ["mat.labels"] * 2 if isinstance(mat, Dist) else ["mat.index", "mat.columns"]
    )
    tracks = annotations(
        matched(annotation_col, "annotation_col", table.columns, columns_as, n_columns),
        matched(annotation_row, "annotation_row", table.rows, rows_as, n_rows),
        annotation_colors,
        drop_levels,
    )
    row_labels = Lettering(
        line_names(labels_row, table.rows, n_rows, show_rownames),
        as_size(fontsize_row, "fontsize_row", unit=font),
    )
    column_labels = Lettering(
        line_names(labels_col, table.columns, n_columns, show_colnames),
        as_size(fontsize_col, "fontsize_col", unit=font),
        as_angle(angle_col),
    )
    texts = numbers(display_numbers, table, number_format)

    points, linking = table.for_user(), (clustering_method, clustering_callback)
    row_tree = tree_of("rows", cluster_rows, points, clustering_distance_rows, *linking)
    rows = np.arange(n_rows) if row_tree is None else row_tree.leaves
    # The sums run down the rows as they are drawn, which shows in the last bits.
    points = points.take(rows, axis=0).T
    column_tree = tree_of("cols", cluster_cols, points, clustering_distance_cols, *linking)
    columns = np.arange(n_columns) if column_tree is None else column_tree.leaves
    drawn = np.ix_(rows, columns)

    notes = None
    if texts is not None:
        size = as_size(fontsize_number, "fontsize_number", unit=font) or 0.8
        notes = CellTexts(texts[drawn], size, number_colours(number_color, n_rows, n_columns))
    picture = Picture(
        _codes(table.values[drawn], edges, len(palette)),
        Shades(palette, edges, one_colour(na_col, "na_col")),
        Side(
            rows,
            row_labels,
            row_tree,
            as_depth(treeheight_row, "treeheight_row"),
            tracks.rows,
            gaps=gaps_of("rows", row_tree, cutree_rows, gaps_row, n_rows),
            cell=as_size(cellheight, "cellheight"),
            names_tracks=annotation_names_row,
        ),
        Side(
            columns,
            column_labels,
            column_tree,
            as_depth(treeheight_col, "treeheight_col"),
            tracks.columns,
            gaps=gaps_of("cols", column_tree, cutree_cols, gaps_col, n_columns),
            cell=as_size(cellwidth, "cellwidth"),
            names_tracks=annotation_names_col,
        ),
        colour_key(legend_breaks, legend_labels) if legend else None,
        is_top_down=True,
        is_square=is_square,
        main=title_text(main),
        font=font,
        border=one_colour(None if border_color is False else border_color, "border_color"),
        legends=tracks.legends if annotation_legend else (),
        notes=notes,
    )

    from pyhclust._plot.canvas.figure import save_figure
    from pyhclust._plot.canvas.heatmaps.drawing import draw_heatmap

    figure, ax = draw_heatmap(picture, sheet)
    if path is not None:
        save_figure(figure, path, _DPI)
    return Pheatmap(row_tree, column_tree, partition, edges, figure, ax)


def _codes(cells: Floats, breaks: Floats, colours: int) -> Ints:
    """Each cell's colour, or -1.

    As in R, outliers take the end colours, and the first interval past the last colour repeats it.
    """
    codes = np.searchsorted(breaks[1:], cells)
    is_missing = np.isnan(cells) | (codes > colours)
    codes.clip(max=colours - 1, out=codes)
    codes[is_missing] = -1
    return codes
