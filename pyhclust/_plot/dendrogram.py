"""R's `plot` of a tree."""

from typing import TYPE_CHECKING, Any

from pyhclust._inputs.arguments import as_finite
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.matching import require_same_order
from pyhclust._plot.arguments import (
    RESTYLE,
    label_texts,
    line_points,
    require_axes,
    text_scale,
    title_text,
)
from pyhclust._plot.drawings import Dendrogram, Titles
from pyhclust._plot.layout import lay_out, lay_out_cut
from pyhclust._plot.paint import ColourArguments, paint_for
from pyhclust._plot.signature import readable
from pyhclust._tree.branches import Crown
from pyhclust._tree.tree import Hclust, require_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Of R's plot for a dendrogram or p-values, and its usual graphical parameters.
_LACKING = """
    type center edge_root nodePar edgePar leaflab dLeaf xlim ylim lty las font family cex_sub
    col_main col_sub col_lab col_axis font_main font_sub font_lab font_axis font_pv xaxt yaxt
"""


@readable
def plot_tree(
    tree: Hclust,
    labels: Any = None,
    hang: float = 0.1,
    check: bool = True,
    axes: bool = True,
    frame_plot: bool = False,
    ann: bool = True,
    main: str | None = "Cluster Dendrogram",
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = "Height",
    *,
    cex: float | None = None,
    cex_main: float | None = None,
    cex_lab: float | None = None,
    cex_axis: float | None = None,
    col: Any = None,
    lwd: float | None = None,
    k: int | None = None,
    h: float | None = None,
    classes: Any = None,
    class_colors: Any = None,
    branch_colors: Any = None,
    label_colors: Any = None,
    bars: Any = None,
    bar_colors: Any = None,
    horiz: bool = False,
    circular: bool = False,
    ax: "Axes | None" = None,
    **others: Any,
) -> "Axes":
    """`plot` for a tree. Its arguments are described there."""
    require_tree(tree)
    require_axes(ax)
    refuse_others(others, plot_tree, _LACKING, RESTYLE, called="plot")
    if horiz and circular:
        raise ValueError("a tree is either horiz or circular, so give only one of them")
    if ax is not None and ax.name == "polar":
        raise ValueError("ax must not be polar. For a circle, pass a plain Axes and circular=True")
    require_same_order(labels, "labels", tree.labels, "tree.labels")
    texts = label_texts(labels, tree.labels, tree.n)
    cex, hang = text_scale(cex, "cex"), as_finite(hang, "hang")
    cut = None
    if k is not None:
        cut = lay_out_cut(tree, as_finite(k, "k"), None)
    elif h is not None:
        cut = lay_out_cut(tree, None, as_finite(h, "h"))
    arguments = ColourArguments(
        classes, class_colors, branch_colors, label_colors, bars, bar_colors, col
    )
    if sub is None and tree.method:
        sub = f'hclust (*, "{tree.method}")'
    main, sub, xlab, ylab = (title_text(each if ann else None) for each in (main, sub, xlab, ylab))
    cex_main, cex_lab = text_scale(cex_main, "cex_main"), text_scale(cex_lab, "cex_lab")
    titles = Titles(main, sub, xlab, ylab, cex_main, cex_lab)
    cex_axis, width = text_scale(cex_axis, "cex_axis"), line_points(lwd, "lwd")
    branches, paint = (
        lay_out(tree, -1 if circular else hang),
        paint_for(tree, texts, cut, arguments),
    )
    drawing = Dendrogram(
        tree, branches, cut, paint, texts, cex, titles, axes, frame_plot, cex_axis, width
    )

    from pyhclust._plot.canvas.circle import draw_circle
    from pyhclust._plot.canvas.tree import draw_tree

    if circular:
        return draw_circle(ax, drawing)
    return draw_tree(ax, drawing, horiz, from_zero=hang < 0 or isinstance(tree, Crown))
