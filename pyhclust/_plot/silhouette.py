"""The silhouette plot of R's cluster package."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_count
from pyhclust._inputs.keywords import refuse_others
from pyhclust._inputs.labels import labels_of
from pyhclust._inputs.tables import as_vector
from pyhclust._partition.pam.result import Pam
from pyhclust._partition.silhouette import silhouette
from pyhclust._plot.arguments import (
    RESTYLE,
    as_texts,
    label_texts,
    require_axes,
    text_scale,
    title_text,
)
from pyhclust._plot.drawings import SilhouettePlot, Titles
from pyhclust._plot.palette import Palette
from pyhclust._plot.tracks import for_levels, lined_up
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust.colors._meaning import as_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_silhouette(
    x: pd.DataFrame | Pam,
    nmax_lab: float = 40,
    max_strlen: int | None = None,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = "Silhouette width",
    col: Any = None,
    do_col_sort: bool = True,
    border: Any = 0,
    cex_names: float | None = None,
    do_n_k: bool = True,
    do_clus_stat: bool = True,
    *,
    ax: "Axes | None" = None,
    **others: Any,
) -> "Axes":
    """`plot` for silhouettes: a bar for each observation, by cluster and then by falling width.

    Without `do_col_sort`, the colours repeat from the bottom up.
    """
    require_axes(ax)
    refuse_others(others, plot_silhouette, "which_plots ask", RESTYLE, called="plot")
    if isinstance(x, Pam):
        x = silhouette(x)
    if not {"cluster", "sil_width"} <= set(x.columns) or x.empty:
        raise TypeError(
            "plot draws a DataFrame only if it is the result of silhouette. "
            "For a dendrogram, pass hclust(dist(x))"
        )
    widths = as_vector(x["sil_width"], "sil_width")
    if not (np.abs(widths) <= 1).all() or x["cluster"].isna().any():
        raise ValueError("each observation must have a cluster, and a sil_width from -1 to 1")
    codes, clusters = pd.factorize(x["cluster"], sort=True)
    order, n = np.lexsort((-widths, codes)), len(x)
    if isinstance(col, pd.Series) and len(col) != len(clusters):
        col = lined_up(col, "col", labels_of(x.index), "x.index", n).iloc[order, 0]
        do_col_sort = True
    colours = _colours(col, clusters, codes[order], do_col_sort)

    texts = []
    if n < as_vector(nmax_lab, "nmax_lab").max():
        length = None if max_strlen is None else as_count(max_strlen, "max_strlen", least=0)
        names = label_texts(None, labels_of(x.index), n)
        texts = [names[row][:length] for row in order]
    sizes = np.bincount(codes)
    means = np.bincount(codes, widths) / sizes
    notes = [
        f"{name}:  {size:,} | {mean:.2f}"
        for name, size, mean in zip(as_texts(clusters), sizes, means, strict=True)
    ]
    if main is None:
        main = "Silhouette plot"
    if sub is None:
        sub = f"Average silhouette width: {widths.mean():.2f}"
    drawing = SilhouettePlot(
        widths=widths[order],
        sizes=sizes,
        colours=colours,
        border=as_colours(border, "border")[0],
        texts=texts,
        cex=text_scale(cex_names, "cex_names"),
        notes=notes if do_clus_stat else [],
        note_colours=colours[np.cumsum(sizes) - 1] * (col is None),  # Others may be too pale.
        tally=f"n = {n:,} in {len(sizes):,} clusters" if do_n_k else "",
        titles=Titles(title_text(main), title_text(sub), title_text(xlab)),
    )

    from pyhclust._plot.canvas.silhouette import draw_silhouette

    return draw_silhouette(ax, drawing)


def _colours(col: Any, clusters: "pd.Index[Any]", codes: Ints, do_col_sort: bool) -> Floats:
    """The colour of each bar from the top. `codes` has the bars' clusters."""
    if col is None:
        return Palette().inks(len(clusters))[codes]
    is_by_cluster = isinstance(col, pd.Series) and set(col.index) == set(clusters)
    if isinstance(col, dict) or is_by_cluster:
        return for_levels(clusters, col, "col")[codes]
    colours, n = as_colours(col, "col"), len(codes)
    if len(colours) not in (1, len(clusters), n):
        raise ValueError(
            f"col has {len(colours)} colours, for {len(clusters)} clusters of {n} observations"
        )
    if not do_col_sort:
        return np.resize(colours, (n, 4))[::-1]
    return colours if len(colours) == n else colours[codes % len(colours)]
