"""dendextend's `tanglegram`."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_finite
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.tables import as_vector
from pyhclust._plot.arguments import RESTYLE, label_texts, line_points, text_scale, title_text
from pyhclust._plot.drawings import Flank, Tangle
from pyhclust._plot.layout import lay_out, shared_groups
from pyhclust._plot.paint import colours_for_leaves
from pyhclust._plot.palette import Palette
from pyhclust._plot.signature import readable
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._tree.agreement import twins_in
from pyhclust._tree.branches import with_leaves
from pyhclust._tree.common import common_branches
from pyhclust._tree.cut import cutree
from pyhclust._tree.spans import spans_of
from pyhclust._tree.tree import Hclust, require_tree
from pyhclust.colors._meaning import as_colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LACKING = """
    sort margin_top margin_bottom margin_outer left_dendo_mar right_dendo_mar dLeaf dLeaf_left
    dLeaf_right type remove_nodePar rank_branches hang match_order_by_labels cex_main cex_main_left
    cex_main_right cex_sub common_subtrees_color_lines_default_single_leaf_color
    highlight_branches_col faster just_one
"""
_HUES = 18  # Colours that are told apart well. Further subtrees repeat them.


@readable
def tanglegram(
    a: Hclust,
    b: Hclust,
    *,
    color_lines: Any = None,
    lwd: float | None = None,
    edge_lwd: float | None = None,
    columns_width: Any = (5, 3, 5),
    margin_inner: Any = None,
    intersecting: bool = True,
    axes: bool = True,
    lab_cex: float | None = None,
    main: str = "",
    main_left: str = "",
    main_right: str = "",
    sub: str = "",
    k_labels: int | None = None,
    k_branches: int | None = None,
    highlight_distinct_edges: bool = True,
    common_subtrees_color_lines: bool = True,
    common_subtrees_color_branches: bool = False,
    highlight_branches_lwd: bool = True,
    figsize: Any = None,
    **others: Any,
) -> "Figure":
    """Draw two trees face to face, with lines between their matching leaves, and return the figure.

    The first leaf is at the bottom. The arguments are dendextend's:

    - `color_lines`: colours for the lines, from the bottom of `a` up, or by label in a Series or
      dict.
    - `lwd` and `edge_lwd`: the widths of the lines and of the branches.
    - `columns_width`: the shares of the width for the left tree, the lines and the right tree.
    - `intersecting`: prune the leaves that only one tree has, with a warning, rather than raise.
    - `axes` and `lab_cex`: whether to draw the height axes, and the size of the labels.
    - `main`, `main_left`, `main_right` and `sub`: the titles.
    - `k_labels` and `k_branches`: colour this many clusters of each tree.
    - `highlight_distinct_edges`: dash the stem of a branch that the other tree lacks.
    - `common_subtrees_color_lines` and `common_subtrees_color_branches`: give a colour to each
      subtree that both trees have.
    - `highlight_branches_lwd`: draw higher branches thicker.
    - `margin_inner` has no effect, as the labels always fit.

    `figsize` is the width and height in inches. By default it suits the labels.

    >>> from pyhclust import dist, hclust
    >>> d = dist([0, 2, 5, 9, 20])
    >>> len(tanglegram(hclust(d, "single"), hclust(d, "complete")).axes)
    3
    """
    a, b = require_tree(a, "a"), require_tree(b, "b")
    refuse_others(others, tanglegram, _LACKING, RESTYLE)
    if intersecting:
        a, b = _intersected(a, b)
    in_a = twins_in(a, b)
    in_b = np.argsort(in_a)
    common = common_branches(a.merge, b.merge, in_b), common_branches(b.merge, a.merge, in_a)
    subtrees = _subtrees(a, common[0].is_alike)
    hues = Palette().inks(_HUES)[np.arange(-1, subtrees.max()) % _HUES]
    hues[0] = 0

    def flank(tree: Hclust, has_twin: Bools, subtrees: Ints, title: Any) -> Flank:
        groups, colours = _clusters(tree, k_branches, "k_branches")
        if common_subtrees_color_branches and k_branches is None:
            groups, colours = subtrees, hues
        clusters, label_colours = _clusters(tree, k_labels, "k_labels")
        is_distinct = np.concatenate([[False], ~has_twin, np.zeros(tree.n, bool)])
        return Flank(
            tree,
            lay_out(tree, -1),
            colours[shared_groups(tree, groups)[tree.merge]],
            is_distinct[tree.merge] & bool(highlight_distinct_edges),
            label_texts(None, tree.labels, tree.n),
            label_colours[clusters],
            title_text(title),
        )

    if color_lines is None:
        lines = hues[subtrees * bool(common_subtrees_color_lines)]
        lines[lines[:, 3] == 0] = as_colours("grey", "")
    else:
        lines = _own_colours(color_lines, a)
    tangle = Tangle(
        left=flank(a, common[0].has_twin, subtrees, main_left),
        right=flank(b, common[1].has_twin, subtrees[in_a], main_right),
        twins=in_b,
        line_colours=lines,
        line_width=line_points(lwd, "lwd"),
        edge_width=line_points(edge_lwd, "edge_lwd"),
        thickens=highlight_branches_lwd and edge_lwd is None,
        shares=_sizes(columns_width, "columns_width", 3),
        cex=text_scale(lab_cex, "lab_cex"),
        titles=(title_text(main), title_text(sub)),
        has_scale=axes,
    )
    inches = None if figsize is None else _sizes(figsize, "figsize", 2)

    from pyhclust._plot.canvas.tanglegram import draw_tanglegram

    return draw_tanglegram(tangle, inches)


def _intersected(a: Hclust, b: Hclust) -> tuple[Hclust, Hclust]:
    kinds = {None if tree.labels is None else tree.labels.inferred_type for tree in (a, b)}
    # `prune` and `cut` label the leaves of a tree that has no labels by their numbers, as text.
    if None in kinds and (a.n == b.n or "string" not in kinds):
        return a, b
    in_a, in_b = (pd.Index(label_texts(None, tree.labels, tree.n)) for tree in (a, b))
    stays_in_a, stays_in_b = in_a.isin(in_b), in_b.isin(in_a)
    if stays_in_a.all() and stays_in_b.all():
        return a, b
    if min(stays_in_a.sum(), stays_in_b.sum()) < 2:
        raise ValueError(
            f"the trees share fewer than 2 labels: those of a are like {in_a[0]!r}, "
            f"and those of b like {in_b[0]!r}"
        )
    lone = in_a[~stays_in_a].append(in_b[~stays_in_b])
    problem = f"leaves that only one tree has are left out: {len(lone):,}, such as {lone[0]!r}"
    warnings.warn(problem, stacklevel=3)
    return with_leaves(a, stays_in_a), with_leaves(b, stays_in_b)


def _subtrees(tree: Hclust, is_alike: Bools) -> Ints:
    """For each observation, its largest common subtree, numbered from the left, or else 0."""
    spans = spans_of(tree.merge)
    is_joined = np.zeros(tree.n, bool)  # Whether a position shares a subtree with the one before.
    is_joined[spans.first[tree.merge[is_alike, 1]]] = True
    is_inside = is_joined | np.roll(is_joined, -1)
    numbers = np.cumsum(is_inside & ~is_joined) * is_inside
    return numbers[spans.positions]


def _clusters(tree: Hclust, k: Any, name: str) -> tuple[Ints, Floats]:
    """The cluster of each observation, and a row of colour for each from 0, which has none."""
    if k is None:
        return np.zeros(tree.n, np.int64), np.zeros((1, 4))
    clusters = np.empty(tree.n, np.int64)
    clusters[tree.leaves] = cutree(tree, as_finite(k, name), order_clusters_as_data=False)
    return clusters, np.vstack([np.zeros(4), Palette().inks(int(clusters.max()))])


def _own_colours(given: Any, tree: Hclust) -> Floats:
    """The colour of each observation's line. As in R, a list runs upwards, and is recycled."""
    if hasattr(given, "keys"):
        colours = colours_for_leaves(given, "color_lines", tree, "a.labels")
        return np.where(colours[:, 3:] == 0, as_colours("grey", ""), colours)
    colours = as_colours(given, "color_lines")
    if len(colours) not in (1, tree.n):
        problem = f"color_lines has {len(colours)} colours for {tree.n} lines, so it is recycled"
        warnings.warn(problem, stacklevel=3)
    return np.resize(colours, (tree.n, 4))[np.argsort(tree.leaves)]


def _sizes(given: Any, name: str, count: int) -> Floats:
    sizes = as_vector(given, name)
    if len(sizes) != count or not ((sizes > 0) & np.isfinite(sizes)).all():
        raise ValueError(f"{name} must be {count} positive numbers, not {given!r}")
    return sizes
