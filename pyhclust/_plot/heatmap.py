"""R's `heatmap`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._arithmetic.moments import column_sds
from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.dist import Dist, dist
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.matching import refuse_another_order, require_same_order
from pyhclust._inputs.tables import as_strict_table, as_vector
from pyhclust._plot.arguments import is_na, label_texts, text_scale, title_text
from pyhclust._plot.layout import Side
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.reorder import reorder
from pyhclust._tree.tree import Hclust, require_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_KEY_TITLES = {"row": "Row z-score", "column": "Column z-score", "none": "Value"}


@dataclass(frozen=True, eq=False)
class Heatmap:
    """`row_ind` lists the rows from the bottom up, and `col_ind` the columns from the left.

    Both count from 1. `Rowv` and `Colv` are the trees as drawn, and `ax` holds the cells.
    """

    row_ind: Ints
    col_ind: Ints
    Rowv: Hclust | None = field(repr=False)
    Colv: Hclust | None = field(repr=False)
    figure: "Figure" = field(repr=False)
    ax: "Axes" = field(repr=False)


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
    col: Any = None,
) -> Heatmap:
    """Draw R's heat map, with a colour key, in a new figure.

    `Rowv` and `Colv` may each be `None`, to cluster and then reorder by the means; weights to
    reorder by; `False`, to cluster only; a ready `Hclust`, which is kept as it is; or NaN, for no
    tree. `Colv="Rowv"`, the default if `symm`, orders the columns as the rows, and by default also
    sets `revC`, which draws the rows from the top down.

    `scale` is "row" (the default unless `symm`), "column" or "none". It changes the colours only:
    the trees are always made from `x` itself. `col` is a list of colours or a Matplotlib colormap.
    `margins` and `keep_dendro` have no effect: the labels always fit, and the trees are returned.

    >>> x = [[9, 1, 4], [8, 3, 3], [1, 2, 0], [0, 4, 1], [30, 10, 22], [20, 25, 40]]
    >>> heatmap(x)
    Heatmap(row_ind=array([3, 4, 1, 2, 5, 6]), col_ind=array([1, 2, 3]))
    """
    table = as_strict_table(x, copies=4)
    values, (height, width) = table.values, table.values.shape
    if Colv is ...:
        Colv = "Rowv" if symm else None
    mirrored = isinstance(Colv, str) and Colv == "Rowv"
    if min(height, width) < 2:
        raise ValueError(f"x needs at least 2 rows and 2 columns, but its shape is {values.shape}")
    if (symm or mirrored) and height != width:
        raise ValueError(f'symm and Colv="Rowv" need a square x, but its shape is {values.shape}')
    scale = match_choice(scale or ("none" if symm else "row"), list(_KEY_TITLES), "scale")
    _require_order(table.rows, "x.index", Rowv=Rowv, labRow=labRow, RowSideColors=RowSideColors)
    _require_order(
        table.columns, "x.columns", Colv=Colv, labCol=labCol, ColSideColors=ColSideColors
    )
    row_texts = label_texts(labRow, table.rows, height)
    column_texts = label_texts(labCol, table.columns, width)
    main, xlab, ylab = map(title_text, (main, xlab, ylab))
    cexRow, cexCol = text_scale(cexRow, "cexRow"), text_scale(cexCol, "cexCol")

    def tree_of(given: Any, name: str, points: Any, lines: Floats) -> Hclust | None:
        if is_na(given):
            return None
        if isinstance(given, Hclust):
            tree = given
        else:
            weights = _weights(given, name, lines, na_rm)
            tree = require_tree(hclustfun(distfun(points)), "the result of hclustfun")
            if weights is not None:
                tree = require_tree(reorderfun(tree, weights), "the result of reorderfun")
        if tree.n != len(lines):
            raise ValueError(f"the tree for {name} has {tree.n} leaves, not {len(lines)}")
        return tree

    points = pd.DataFrame(values, table.rows, table.columns) if table.is_frame else values
    row_tree = tree_of(Rowv, "Rowv", points, values)
    column_tree = (
        row_tree if mirrored else tree_of(Colv, "Colv", points if symm else points.T, values.T)
    )
    rows = Side(height, row_tree, row_texts, cexRow, RowSideColors, ylab)
    columns = Side(width, column_tree, column_texts, cexCol, ColSideColors, xlab)
    cells = _scaled(values, scale, na_rm)[np.ix_(rows.leaves, columns.leaves)]

    from pyhclust._plot.canvas.heatmap import draw_heatmap

    top_down = mirrored if revC is None else revC
    figure, ax = draw_heatmap(cells, rows, columns, top_down, col, main, _KEY_TITLES[scale])
    return Heatmap(rows.leaves + 1, columns.leaves + 1, row_tree, column_tree, figure, ax)


def _require_order(labels: Labels, labels_as: str, **arguments: Any) -> None:
    for name, given in arguments.items():
        if isinstance(given, Hclust):
            axis = labels_as.removeprefix("x.")
            by_label = f"x.reindex({axis}={name}.labels)"
            refuse_another_order(
                given.labels, labels, name, by_label, f"x.set_axis({name}.labels, axis={axis!r})"
            )
        else:
            require_same_order(given, name, labels, labels_as)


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


def _scaled(values: Floats, scale: str, na_rm: bool) -> Floats:
    if scale == "none":
        return values
    lines = values.T if scale == "row" else values
    with np.errstate(all="ignore"):  # A constant line is left blank.
        centred = lines - column_means(lines, skip_missing=na_rm)
        scores = centred / column_sds(centred, skip_missing=na_rm)
    return scores.T if scale == "row" else scores
