"""The pictures that `cluster` saves."""

import argparse
from typing import Any

import numpy as np
import pandas as pd

import pyhclust
from pyhclust import Dist, Hclust
from pyhclust._cli.printing import note
from pyhclust._plot.canvas.figure import save_figure

_SHADES = 100  # In pheatmap's default palette.


def save_dendrogram(tree: Hclust, arguments: argparse.Namespace) -> None:
    from matplotlib import pyplot

    pyplot.switch_backend("agg")  # No window opens, and no display is needed.
    pyhclust.plot(tree, k=arguments.k, h=arguments.height)
    try:
        save_figure(pyplot.gcf(), arguments.plot, pyplot.gcf().dpi)
    finally:
        pyplot.close()


def save_heatmap(
    data: Any, distances: Dist, tree: Hclust, clusters: Any, arguments: argparse.Namespace
) -> None:
    """Draw the table with the tree and its cut, or the distances if the table is not numbers."""
    k = None if clusters is None else clusters.max()
    if isinstance(data, Dist) or not all(
        dtype.kind in "biuf" for dtype in pd.DataFrame(data).dtypes
    ):
        note("Heat map: of the distances")
        table = pd.DataFrame(pyhclust.as_matrix(distances))
        columns: dict[str, Any] = {"cluster_cols": tree, "cutree_cols": k}
    else:
        table = pd.DataFrame(data)
        columns = {"cluster_cols": _tree_of_columns(table.iloc[tree.leaves], arguments.method)}
    pyhclust.pheatmap(
        table,
        breaks=_breaks(table.to_numpy(float), is_centred=arguments.scale),
        cluster_rows=tree,
        cutree_rows=k,
        annotation_row=None
        if k is None
        else pd.DataFrame({"cluster": pd.Categorical(clusters)}, table.index),
        labels_row=True,
        filename=arguments.heatmap,
        **columns,
    )


def _tree_of_columns(table: pd.DataFrame, method: str) -> Hclust | bool:
    try:
        return pyhclust.hclust(pyhclust.dist(table.T), method)
    except ValueError as error:
        note(f"Heat map: the columns keep their order, since {error}")
        return False


def _breaks(values: Any, is_centred: bool) -> Any:
    """Even breaks that span the finite values, or that surround them if they are all the same."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    if is_centred:
        high = max(-low, high)
        low = -high
    reach = 0 if low < high else abs(low) or 1
    return np.unique(np.linspace(low - reach, high + reach, _SHADES + 1))
