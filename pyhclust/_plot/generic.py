"""R's `plot`, which draws whatever it is given."""

from collections.abc import Callable
from functools import update_wrapper
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyhclust._partition.pam.result import Pam
from pyhclust._plot.dendrogram import plot_tree
from pyhclust._plot.gap import plot_gap
from pyhclust._plot.p_values import plot_pvclust
from pyhclust._plot.silhouette import plot_silhouette
from pyhclust._resampling.gap.result import ClusGap
from pyhclust._resampling.pvclust.result import Pvclust

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_METHODS: dict[type, Callable[..., "Axes"]] = {
    pd.DataFrame: plot_silhouette,
    Pam: plot_silhouette,
    Pvclust: plot_pvclust,
    ClusGap: plot_gap,
}


def plot(tree: Any, *arguments: Any, **options: Any) -> "Axes":
    """Draw a tree, or a result of `silhouette`, `pam`, `pvclust` or `clusGap`, and return the Axes.

    It draws in `ax`, or else in a new figure of a fitting size. A tree is R's dendrogram, with its
    leaves at 1 to n, and takes these of R's arguments:

    - `labels`: a text for each observation, a dict from old labels to new, or `False` for none.
      They shrink until they fit, and are left out where they could not be read. `cex` fixes their
      size.
    - `hang`: how far the leaves hang, as a share of the tree's height. If negative, they reach 0.
    - `axes`, `frame_plot` and `ann`: whether to draw the height axis, the frame and the titles.
    - `main`, `sub`, `xlab` and `ylab`: the titles. `sub` defaults to the linkage.
    - `cex_main`, `cex_lab` and `cex_axis`: the sizes of the title, the axes' titles and the scale.
    - `col` and `lwd`: the colour of whatever gets no other, and the width of the branches.
    - `check` has no effect, as an `Hclust` is always valid.

    It also takes these, where a list is in the order of the data, and a Series, frame or dict is
    matched by label:

    - `k` or `h`: colour and number the clusters of `cutree`.
    - `classes`: colour each label by its known class, in the `class_colors` of a dict or a list.
    - `branch_colors`: one colour, or one for each observation, and then a branch takes the colour
      that its leaves share. With `k` or `h`, one for each cluster from the left, or a dict by
      number.
    - `label_colors`: one colour, one for each observation, or "branches".
    - `bars`: a colour bar for each column. Numbers lie on a ramp, unless they count from 0 or 1 as
      clusters do. `bar_colors` is a dict with the colours for a column, by its name.
    - `horiz` and `circular`: put the root on the left, or in the centre.

    Classes and bars whose values are the names of colours are drawn in those colours.

    The other results take `ax`, R's titles, and these:

    - `silhouette` and `pam`: `col` has one colour, one for each cluster or one for each bar from
      the top, or is a Series by label. Bars are labelled if there are fewer than `nmax_lab`, with
      at most `max_strlen` characters of size `cex_names`. `do_n_k` and `do_clus_stat` write the
      counts and the clusters' means. `border` and `do_col_sort` are R's too.
    - `pvclust`: `print_pv` lists the p-values to write, of "si", "au" and "bp", and `print_num`
      writes the numbers of the edges. `col_pv`, `cex_pv` and `float` give their colours, size and
      distance from the branch. The rest is as for a tree.
    - `clusGap`: `type` is "b", "o", "p", "l" or "n", and `col` the colour. `do_arrows` draws bars
      of one standard error, with the "col", "lwd" and "length" of the dict `arrowArgs`.

    >>> from pyhclust import dist, hclust
    >>> ax = plot(hclust(dist([1, 2, 50, 20, 22])), labels=list("abcde"), k=3)
    >>> ax.get_title()
    'Cluster Dendrogram'
    """
    # `singledispatch` would refuse `plot(tree=tree)`.
    draw = next((draw for kind, draw in _METHODS.items() if isinstance(tree, kind)), plot_tree)
    return draw(tree, *arguments, **options)


update_wrapper(plot, plot_tree, assigned=())  # `help` shows the arguments for a tree.
