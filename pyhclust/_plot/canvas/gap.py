"""Draw the gap statistic."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pyhclust._plot.canvas.figure import new_figure
from pyhclust._plot.canvas.lines import inked
from pyhclust._plot.canvas.style import PLAIN, POINTS_PER_INCH
from pyhclust._plot.drawings import GapPlot


def draw_gap(ax: Axes | None, drawing: GapPlot) -> Axes:
    gaps, form, colour, bars, titles = drawing
    if ax is None:
        ax = new_figure(mpl.rcParams["figure.figsize"], "constrained").subplots()
    k = np.arange(1, len(gaps) + 1)
    if bars is not None:
        errors, ecolor, width, cap = bars
        capsize = POINTS_PER_INCH * cap
        ax.errorbar(
            k, gaps, errors, fmt="none", ecolor=tuple(ecolor), elinewidth=width, capsize=capsize
        )
    hollow = ax.get_facecolor()
    ax.plot(k, gaps, form, color=inked(colour), linewidth=1, markerfacecolor=hollow, zorder=3)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(titles.xlab, **PLAIN)
    ax.set_ylabel(titles.ylab, **PLAIN)
    ax.set_title(titles.main, fontweight="bold", **PLAIN)
    return ax
