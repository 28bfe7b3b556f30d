"""R's `plot` of a `clusGap` result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pyhclust._inputs.arguments import as_finite, match_offered
from pyhclust._inputs.keywords import refuse_others
from pyhclust._plot.arguments import RESTYLE, one_colour, require_axes, title_text
from pyhclust._plot.drawings import ErrorBars, GapPlot, Titles
from pyhclust._resampling.gap.result import ClusGap
from pyhclust.colors._meaning import as_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LACKING = "xlim ylim pch cex lwd lty las sub frame frame_plot"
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
    require_axes(ax)
    refuse_others(others, plot_gap, _LACKING, RESTYLE, called="plot")
    arrows = _ARROWS | dict(arrowArgs or {})
    if (arrows.pop("angle", 90), arrows.pop("code", 3)) != (90, 3) or len(arrows) > len(_ARROWS):
        raise ValueError(f"of R's arrowArgs, pyhclust can change only {', '.join(_ARROWS)}")
    bars = ErrorBars(
        x.Tab["SE.sim"].to_numpy(),
        one_colour(arrows["col"], "arrowArgs"),
        as_finite(arrows["lwd"], "lwd"),
        as_finite(arrows["length"], "length"),
    )
    if main is None:
        main = f'Gap statistic: B = {x.B}, spaceH0 = "{x.spaceH0}"'
    drawing = GapPlot(
        x.Tab["gap"].to_numpy(),
        _FORMATS[match_offered(type, list(_FORMATS), list("chsS"), "type")],
        as_colours(col, "col")[0],
        bars if do_arrows else None,
        Titles(title_text(main), xlab=title_text(xlab), ylab=title_text(ylab)),
    )

    from pyhclust._plot.canvas.gap import draw_gap

    return draw_gap(ax, drawing)
