"""R's `plot` of a tree."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from pyhclust._inputs.labels import as_labels
from pyhclust._inputs.matching import matched_by_label, require_same_order
from pyhclust._plot.arguments import label_texts, one_number, text_scale, title_text
from pyhclust._plot.layout import lay_out, lay_out_cut
from pyhclust._tree.tree import Hclust, require_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    k: int | None = None,
    h: float | None = None,
    classes: Any = None,
    horiz: bool = False,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw R's dendrogram in `ax`, or in a new figure of a fitting size, and return the Axes.

    Leaves stand at 1 to n. They hang by the fraction `hang` of the tree's height, or reach down to
    0 if it is negative. `labels=False` draws no labels. Labels shrink until they fit, and are left
    out where they could not be read; `cex` fixes their size instead. `axes`, `frame_plot` and `ann`
    switch the height axis, the frame and the titles. `sub` defaults to the linkage. `check`
    has no effect, as an `Hclust` is always valid.

    Beyond R: `k` or `h` colours and numbers the clusters of `cutree`, `classes` colours each label
    by its known class (a Series or dict is matched by label), and `horiz` puts the root on the
    left.

    >>> from pyhclust import dist, hclust, plot
    >>> ax = plot(hclust(dist([1, 2, 50, 20, 22])), labels=list("abcde"), k=3)
    >>> ax.get_title()
    'Cluster Dendrogram'
    """
    require_tree(tree)
    require_same_order(labels, "labels", tree.labels, "tree.labels")
    texts = label_texts(labels, tree.labels, tree.n)
    cex = text_scale(cex, "cex")
    groups = None if classes is None else _as_classes(classes, tree)
    branches = lay_out(tree, one_number(hang, "hang"))
    cut = None
    if k is not None:
        cut = lay_out_cut(tree, branches, one_number(k, "k"), None)
    elif h is not None:
        cut = lay_out_cut(tree, branches, None, one_number(h, "h"))
    if sub is None and tree.method:
        sub = f'hclust (*, "{tree.method}")'

    from pyhclust._plot.canvas.frame import draw_axes, draw_titles, make_room, new_axes
    from pyhclust._plot.canvas.tree import draw_tree

    if ax is None:
        ax = new_axes(texts, cex, horiz, has_legend=groups is not None)
    draw_axes(ax, tree.height, horiz, from_zero=hang < 0, scale=axes, frame=frame_plot)
    if ann:
        draw_titles(ax, horiz, *map(title_text, (main, sub, xlab, ylab)))
    make_room(ax)
    draw_tree(ax, horiz, branches, cut, texts, groups, cex)
    return ax


def _as_classes(classes: Any, tree: Hclust) -> pd.Categorical:
    classes, count = matched_by_label(classes, "classes", tree.labels, "tree.labels"), tree.n
    if not pd.api.types.is_list_like(classes) or len(classes) != count:
        raise ValueError(f"classes must give one class for each of the {count} observations")
    if not isinstance(getattr(classes, "dtype", None), pd.CategoricalDtype):
        classes = as_labels(classes, count)
    return pd.Categorical(classes).remove_unused_categories()
