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
    # `singledispatch` would refuse `plot(tree=tree)`.
    draw = next((draw for kind, draw in _METHODS.items() if isinstance(tree, kind)), plot_tree)
    return draw(tree, *arguments, **options)


update_wrapper(plot, plot_tree, assigned=["__doc__"])  # `help` shows the arguments for a tree.
