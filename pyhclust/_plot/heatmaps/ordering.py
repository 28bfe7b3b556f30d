"""How `heatmap` and `heatmap_2` both cluster and scale."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyhclust._arithmetic.moments import column_sds
from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.dist import Dist
from pyhclust._inputs.tables import Table, as_strict_table
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.memory import thrifty
from pyhclust._tree.tree import Hclust, require_tree

KEY_LABELS = {"row": "Row z-score", "column": "Column z-score", "none": "Value"}


class TreeRecipe(NamedTuple):
    distfun: Callable[[Any], Dist]
    hclustfun: Callable[[Dist], Hclust]
    reorderfun: Callable[[Hclust, Floats], Hclust]

    def tree_of(self, points: Any, weights: Floats | None) -> Hclust:
        """As in R, whatever `distfun` does to its table is lost."""
        with thrifty():
            tree = require_tree(
                self.hclustfun(self.distfun(points.copy())), "the result of hclustfun"
            )
        if weights is None:
            return tree
        return require_tree(self.reorderfun(tree, weights), "the result of reorderfun")


class Scores(NamedTuple):
    values: Floats
    means: Floats | None = None
    sds: Floats | None = None


def as_heat_table(x: Any, needs_square: bool) -> Table:
    table = as_strict_table(x, copies=6)
    height, width = shape = table.values.shape
    if min(shape) < 2:
        raise ValueError(f"x needs at least 2 rows and 2 columns, but its shape is {shape}")
    if needs_square and height != width:
        raise ValueError(f'symm and Colv="Rowv" need a square x, but its shape is {shape}')
    return table


def is_rowv(Colv: Any) -> bool:
    return isinstance(Colv, str) and Colv == "Rowv"


def z_scores(values: Floats, scale: str, na_rm: bool) -> Scores:
    """Each row or column less its one-pass mean, over the standard deviation of what is left."""
    if scale == "none":
        return Scores(values)
    lines = values.T if scale == "row" else values
    with np.errstate(all="ignore"):  # A constant line is left blank.
        means = column_means(lines, skip_missing=na_rm)
        scores = lines - means
        sds = column_sds(scores, skip_missing=na_rm)
        scores /= sds
    return Scores(scores.T if scale == "row" else scores, means, sds)
