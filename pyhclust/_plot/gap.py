"""R's `plot` of a `clusGap` result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pyhclust._inputs.arguments import match_offered
from pyhclust._plot.arguments import one_number, refuse_others, title_text
from pyhclust._resampling.gap.result import ClusGap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = {"b": "o-", "o": "o-", "p": "o", "l": "-", "n": " "}
_ARROWS = {"col": "red3", "length": 1 / 16, "lwd": 1}


def plot_gap(
    x: ClusGap,
    type: str = "b",
    xlab: str | None = "k",
    ylab: str | None = "Gap\N{LATIN SUBSCRIPT SMALL LETTER K}",
    main: str | None = None,
    do_arrows: bool = True,
    arrowArgs: Mapping[str, Any] | None = None,
    *,
    col: Any = None,
    ax: "Axes | None" = None,
    **others: Any,
) -> "Axes":
    """The gap for each k, with a bar of one standard error to either side."""
    import matplotlib.pyplot as plt
    from matplotlib.ticker import MaxNLocator

    from pyhclust._plot.canvas.style import PLAIN, POINTS_PER_INCH
    from pyhclust.colors._meaning import as_colours

    refuse_others(others, plot_gap, "xlim ylim pch cex lwd lty las sub frame frame_plot")
    form = _FORMATS[match_offered(type, list(_FORMATS), list("chsS"), "type")]
    arrows = _ARROWS | dict(arrowArgs or {})
    if (arrows.pop("angle", 90), arrows.pop("code", 3)) != (90, 3) or len(arrows) > len(_ARROWS):
        raise ValueError(f"of R's arrowArgs, pyhclust can change only {', '.join(_ARROWS)}")
    ink = as_colours(plt.rcParams["text.color"] if col is None else col, "col")[0]
    bars = {
        "ecolor": as_colours(arrows["col"], "arrowArgs")[0],
        "elinewidth": one_number(arrows["lwd"], "lwd"),
        "capsize": POINTS_PER_INCH * one_number(arrows["length"], "length"),
    }
    if main is None:
        main = f'Gap statistic: B = {x.B}, spaceH0 = "{x.spaceH0}"'

    ax = plt.figure(layout="constrained").subplots() if ax is None else ax
    k, gap = np.arange(1, len(x.Tab) + 1), x.Tab["gap"].to_numpy()
    if do_arrows:
        ax.errorbar(k, gap, x.Tab["SE.sim"].to_numpy(), fmt="none", **bars)
    ax.plot(k, gap, form, color=ink, linewidth=1, markerfacecolor=ax.get_facecolor(), zorder=3)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(title_text(xlab), **PLAIN)
    ax.set_ylabel(title_text(ylab), **PLAIN)
    ax.set_title(title_text(main), fontweight="bold", **PLAIN)
    return ax
