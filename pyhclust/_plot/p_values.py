"""R's `plot` of a `pvclust` result, and `pvrect`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pyhclust._inputs.arguments import as_finite, match_choice
from pyhclust._inputs.keywords import refuse_others
from pyhclust._plot.arguments import RESTYLE, require_axes, text_scale
from pyhclust._plot.dendrogram import plot_tree
from pyhclust._plot.layout import lay_out
from pyhclust._plot.signature import readable
from pyhclust._resampling.pvclust.pick import pvpick
from pyhclust._resampling.pvclust.result import Pvclust
from pyhclust._tree.spans import spans_of
from pyhclust.colors._meaning import as_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_P_VALUES = ("si", "au", "bp")
_COLOURS = {"si": 4, "au": 2, "bp": 3, "edge": 8}  # In R's palette.


def plot_pvclust(
    x: Pvclust,
    print_pv: Any = True,
    print_num: bool = True,
    float: float = 0.01,
    col_pv: Any = None,
    cex_pv: float | None = None,
    *,
    main: str | None = "Cluster dendrogram with p-values (%)",
    sub: str | None = None,
    xlab: str | None = None,
    **more: Any,
) -> "Axes":
    """The dendrogram with p-values and edge numbers. `more` is as for a tree.

    The numbers have R's size where there is room for it, unless `cex_pv` gives one.
    """
    if more.get("circular"):
        raise ValueError("p-values have no room in a circle. For the tree alone, plot x.hclust")
    fields = _fields(print_pv)
    columns = {name: [f"{100 * value:.0f}" for value in x.edges[name]] for name in fields}
    if print_num and print_pv is not False:
        columns["edge"] = list(map(str, range(1, x.hclust.n)))
    for name, texts in columns.items():
        texts[-1] = "edge #" if name == "edge" else name
    colours = _colours(col_pv)
    lift, cex = as_finite(float, "float"), text_scale(cex_pv, "cex_pv")
    if sub is None:
        sub = f"Cluster method: {x.hclust.method}"
    if xlab is None and x.hclust.dist_method:
        xlab = f"Distance: {x.hclust.dist_method}"
    ax = plot_tree(x.hclust, main=main, sub=sub, xlab=xlab, **more)

    from pyhclust._plot.canvas.p_values import Notes, draw_notes

    nodes = lay_out(x.hclust, 0).links[:, 1:3].mean(axis=1)
    notes = [Notes(texts, colours[name]) for name, texts in columns.items()]
    draw_notes(ax, more.get("horiz", False), nodes, notes, lift, cex)
    return ax


def _fields(print_pv: Any) -> list[str]:
    if isinstance(print_pv, bool | np.bool_):
        return ["au", "bp"] if print_pv else []
    names = [print_pv] if np.ndim(print_pv) == 0 else print_pv
    return [match_choice(name, _P_VALUES, "print_pv") for name in names]


def _colours(col_pv: Any) -> dict[str, Any]:
    if col_pv is not None and not isinstance(col_pv, Mapping):
        if len(listed := as_colours(col_pv, "col_pv")) != 3:
            raise ValueError(
                'col_pv must have three colours, for "au", "bp" and "edge", or be a dict'
            )
        col_pv = dict(zip(["au", "bp", "edge"], map(tuple, listed), strict=True))
    given = {match_choice(name, list(_COLOURS), "col_pv"): col_pv[name] for name in col_pv or ()}
    return {name: as_colours(each, "col_pv")[0] for name, each in (_COLOURS | given).items()}


@readable
def pvrect(
    x: Pvclust,
    alpha: float = 0.95,
    pv: str = "au",
    type: str = "geq",
    max_only: bool = True,
    border: Any = None,
    *,
    ax: "Axes | None" = None,
    **others: Any,
) -> None:
    """Draw a box around each cluster that `pvpick` picks, on the plot of the `pvclust` result `x`.

    - `alpha`, `pv`, `type` and `max_only`: as for `pvpick`. `type="lt"` means what it says, where
      R's acts as "gt".
    - `border`: the colour of the boxes, by default that of the p-value.
    - `ax`: where `x` is plotted. By default it is looked for in the current figure.

    >>> from pyhclust import plot, pvclust
    >>> result = pvclust([[i, i + i % 2, i % 5] for i in range(30)], nboot=20, iseed=1)
    >>> ax = plot(result)
    >>> pvrect(result)
    >>> len(ax.patches)
    1
    """
    require_axes(ax)
    refuse_others(others, pvrect, "col lwd lty density angle", RESTYLE)
    edges, tree = pvpick(x, alpha, pv, type, max_only).edges, x.hclust
    first, size, _ = spans_of(tree.merge)
    bounds = np.column_stack([first[edges], first[edges] + size[edges]])
    tops = tree.height[edges - 1] + 0.005 * np.ptp(tree.height)
    if border is None:
        border = _COLOURS.get(match_choice(pv, list(x.edges.columns), "pv"), _COLOURS["edge"])

    from pyhclust._plot.canvas.boxes import draw_boxes

    draw_boxes(ax, tree, bounds, tops, border)
