"""gplots' `heatmap.2`."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.dist import Dist, dist
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._plot.arguments import RESTYLE, label_texts, one_colour, title_text
from pyhclust._plot.heatmaps.arguments import (
    as_sheet,
    is_absent,
    is_symmetric,
    require_leaves,
    require_order,
    side_bar,
)
from pyhclust._plot.heatmaps.heatmap_2_extras import (
    as_pair,
    cell_notes,
    corner_size,
    distribution,
    lettering,
    palette_and_breaks,
    separators,
    traces,
)
from pyhclust._plot.heatmaps.ordering import (
    KEY_LABELS,
    TreeRecipe,
    as_heat_table,
    is_rowv,
    z_scores,
)
from pyhclust._plot.heatmaps.picture import ColourKey, Curve, Picture, Shades, Side
from pyhclust._plot.heatmaps.results import Heatmap2
from pyhclust._plot.heatmaps.shades import intervals
from pyhclust._plot.signature import readable
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.reorder import reorder
from pyhclust._tree.tree import Hclust
from pyhclust.colors._palettes import as_hex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LACKING = "add_expr key_xtickfun key_ytickfun key_par lmat extrafun zlim"


@readable
def heatmap_2(
    x: Any,
    Rowv: Any = True,
    Colv: Any = ...,
    distfun: Callable[[Any], Dist] = dist,
    hclustfun: Callable[[Dist], Hclust] = hclust,
    dendrogram: str = "both",
    reorderfun: Callable[[Hclust, Floats], Hclust] = reorder,
    symm: bool = False,
    scale: str = "none",
    na_rm: bool = True,
    revC: bool = False,
    *,
    breaks: Any = None,
    symbreaks: bool | None = None,
    col: Any = "heat.colors",
    colsep: Any = None,
    rowsep: Any = None,
    sepcolor: Any = "white",
    sepwidth: Any = (0.05, 0.05),
    cellnote: Any = None,
    notecex: float = 1,
    notecol: Any = "cyan",
    na_color: Any = None,
    trace: str = "column",
    tracecol: Any = "cyan",
    hline: Any = None,
    vline: Any = None,
    linecol: Any = None,
    margins: Any = None,
    ColSideColors: Any = None,
    RowSideColors: Any = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: Any = None,
    labCol: Any = None,
    srtRow: float | None = None,
    srtCol: float | None = None,
    adjRow: Any = None,
    adjCol: Any = None,
    offsetRow: float = 0.5,
    offsetCol: float = 0.5,
    colRow: Any = None,
    colCol: Any = None,
    key: bool = True,
    keysize: float = 1.5,
    density_info: str = "histogram",
    denscol: Any = None,
    symkey: bool | None = None,
    densadj: float = 0.25,
    key_title: str | None = None,
    key_xlab: str | None = None,
    key_ylab: str | None = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    lhei: Any = None,
    lwid: Any = None,
    useRaster: bool = False,
    figsize: Any = None,
    ax: "Axes | None" = None,
    **others: Any,
) -> Heatmap2:
    """Draw gplots' `heatmap.2` of the table `x`, and return a `Heatmap2`.

    - `Rowv` and `Colv`: `True` clusters and then reorders by the means, integer weights reorder by
      those, and an `Hclust` is kept as it is. `False`, `None`, NaN or "NA" keeps the data's order.
      `Colv="Rowv"`, the default if `x` is `symm`, takes the value of `Rowv`.
    - `distfun`, `hclustfun` and `reorderfun`: the three steps that make each tree.
    - `dendrogram`: the trees to draw, which is "both", "row", "column" or "none".
    - `scale`: "none", "row" or "column". It changes only the colours: the trees are always made
      from `x` itself. `na_rm` leaves missing values out of the means and standard deviations.
    - `revC`: draw the rows from the top down.
    - `col`: a list of colours, a palette of `pyhclust.colors` or its name, or a Matplotlib
      colormap. `na_color` is for missing cells.
    - `breaks`: the bounds of the colours, or their count. Values beyond them take the outer
      colours. `symbreaks`, the default with `scale` or negative values, spreads a count evenly
      about 0.
    - `colsep` and `rowsep`: the columns and rows to draw a line after, in `sepcolor` and
      `sepwidth`.
    - `cellnote`: a text for each cell, of size `notecex` and colour `notecol`.
    - `trace`: draw the values as a line through each "column", "row", "both" or "none", in
      `tracecol`. `vline` and `hline` are the values at which dashed guides run, in `linecol`.
    - `RowSideColors` and `ColSideColors`: a colour for each row or column, drawn as a bar.
    - `labRow`: the labels of the rows, with the size `cexRow`, angle `srtRow`, justification
      `adjRow`, distance `offsetRow` and colours `colRow`. The columns have the same arguments.
    - `margins`: the least room for the labels of the columns and the rows, in lines. They always
      fit.
    - `key`: draw the colour key, with the titles `key_title`, `key_xlab` and `key_ylab`. `symkey`
      centres it on 0. `keysize`, or `lwid` and `lhei`, size its corner and so the trees.
    - `density_info`: draw a "histogram", a "density" or "none" on the key, in `denscol`. `densadj`
      scales the density's bandwidth.
    - `figsize` or `ax`: the inches of a new figure, or an Axes whose place the picture takes.
    - `useRaster` has no effect, as the cells are always an image.

    >>> x = [[9, 1, 4], [8, 3, 3], [1, 2, 0], [0, 4, 1], [30, 10, 22], [20, 25, 40]]
    >>> heatmap_2(x, col="bluered", breaks=5, trace="none").breaks
    array([ 0., 10., 20., 30., 40.])
    """
    refuse_others(others, heatmap_2, _LACKING, RESTYLE)
    if Colv is ...:
        Colv = "Rowv" if symm else True
    table, sheet = as_heat_table(x, symm), as_sheet(figsize, ax)
    values, (height, width) = table.values, table.values.shape
    scale = match_choice(scale, list(KEY_LABELS), "scale")
    dendrogram = match_choice(dendrogram, ["both", "row", "column", "none"], "dendrogram")
    trace = match_choice(trace, ["column", "row", "both", "none"], "trace")
    density_info = match_choice(density_info, ["histogram", "density", "none"], "density_info")
    require_order(
        table.rows, "x.index", Rowv=Rowv, labRow=labRow, RowSideColors=RowSideColors, colRow=colRow
    )
    require_order(
        table.columns,
        "x.columns",
        Colv=Colv,
        labCol=labCol,
        ColSideColors=ColSideColors,
        colCol=colCol,
    )
    below, beside = (0, 0) if margins is None else as_pair(margins, "margins")
    row_labels = lettering(
        "Row",
        label_texts(labRow, table.rows, height),
        cexRow,
        srtRow,
        adjRow,
        offsetRow,
        colRow,
        beside,
    )
    column_labels = lettering(
        "Col",
        label_texts(labCol, table.columns, width),
        cexCol,
        srtCol,
        adjCol,
        offsetCol,
        colCol,
        below,
    )
    row_bar = side_bar(RowSideColors, height, "RowSideColors")
    column_bar = side_bar(ColSideColors, width, "ColSideColors")
    corner = corner_size(keysize, lwid, lhei)

    recipe, points = TreeRecipe(distfun, hclustfun, reorderfun), table.for_user()
    row_tree = _tree(Rowv, "Rowv", recipe, points, values, na_rm)
    Colv = Rowv if is_rowv(Colv) else Colv
    column_tree = _tree(Colv, "Colv", recipe, points if symm else points.T, values.T, na_rm)
    rows = np.arange(height)[::-1] if row_tree is None else row_tree.leaves
    columns = np.arange(width) if column_tree is None else column_tree.leaves

    drawn = np.ix_(rows, columns)
    scores = z_scores(values[drawn], scale, na_rm)
    is_signed = bool((values < 0).any())
    symbreaks = is_signed or scale != "none" if symbreaks is None else symbreaks
    palette, edges = palette_and_breaks(scores.values, col, breaks, symbreaks)
    cells = scores.values.clip(edges[0], edges[-1])
    codes = intervals(cells, edges)

    colour_key = None
    if key:
        reach = max(-edges[0], edges[-1])
        is_centred = is_signed or symbreaks if symkey is None else symkey
        colour_key = ColourKey(
            title_text(KEY_LABELS[scale] if key_xlab is None else key_xlab),
            corner=corner,
            title=title_text("Color Key" if key_title is None else key_title),
            limits=(-reach, reach) if is_centred else None,
        )
        if density_info != "none":
            name = {"histogram": "Count", "density": "Density"}[density_info]
            curve = Curve(
                distribution(cells, codes, edges, density_info, densadj),
                one_colour(tracecol if denscol is None else denscol, "denscol or tracecol"),
                title_text(name if key_ylab is None else key_ylab),
            )
            colour_key = colour_key._replace(curve=curve)
    notes = None if cellnote is None else cell_notes(cellnote, notecex, notecol, table, drawn)
    picture = Picture(
        codes,
        Shades(palette, edges, one_colour(na_color, "na_color")),
        Side(
            rows,
            row_labels,
            _shown_tree(row_tree, "row", dendrogram),
            corner[0],
            row_bar,
            title_text(ylab),
        ),
        Side(
            columns,
            column_labels,
            _shown_tree(column_tree, "column", dendrogram),
            corner[1],
            column_bar,
            title_text(xlab),
        ),
        colour_key,
        is_top_down=revC,
        is_square=symm or is_symmetric(values),
        main=title_text(main),
        notes=notes,
        traces=traces(trace, cells, edges, (vline, hline), tracecol, linecol),
        covers=separators((colsep, rowsep), sepwidth, sepcolor, cells.shape, revC),
    )

    from pyhclust._plot.canvas.heatmaps.drawing import draw_heatmap

    figure, ax = draw_heatmap(picture, sheet)
    upwards = slice(None, None, -1 if revC else 1)
    carpet = Table(
        cells[upwards].T, _take(table.columns, columns), _take(table.rows, rows[upwards])
    )
    moments = {}
    if scale != "none":
        side, labels = ("row", _take(table.rows, rows)) if scale == "row" else ("col", carpet.rows)
        for name, vector in ("Means", scores.means), ("SDs", scores.sds):
            moments[side + name] = vector if labels is None else pd.Series(vector, labels)
    return Heatmap2(
        rows + 1,
        columns + 1,
        row_tree,
        column_tree,
        figure,
        ax,
        edges,
        as_hex(palette),
        carpet.for_user(),
        **moments,
    )


def _tree(
    given: Any, name: str, recipe: TreeRecipe, points: Any, lines: Floats, na_rm: bool
) -> Hclust | None:
    if isinstance(given, Hclust):
        return require_leaves(given, len(lines), name)
    is_na_in_quotes = isinstance(given, str) and given == "NA"  # As many scripts write it.
    if is_absent(given) or is_na_in_quotes or given is False or given is np.False_:
        return None
    if given is True or given is np.True_:
        weights = column_means(lines.T, skip_missing=na_rm)
    elif np.asarray(given).dtype.kind in "iu" and np.shape(given) == (len(lines),):
        weights = as_vector(given, name)
    else:
        raise ValueError(
            f"{name} must be True, False, an Hclust or {len(lines)} integer weights. To reorder "
            "by other weights, pass reorder(tree, weights)"
        )
    return require_leaves(recipe.tree_of(points, weights), len(lines), name)


def _shown_tree(tree: Hclust | None, side: str, dendrogram: str) -> Hclust | None:
    if dendrogram not in (side, "both"):
        return None
    if tree is None:
        warnings.warn(
            f"dendrogram={dendrogram!r} asks for a {side} tree, but the {side}s are not clustered",
            stacklevel=3,
        )
    return tree


def _take(labels: Labels, positions: Ints) -> Labels:
    return None if labels is None else labels[positions]
