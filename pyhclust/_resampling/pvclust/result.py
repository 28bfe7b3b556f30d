"""R's `pvclust` object."""

from dataclasses import dataclass

import pandas as pd

from pyhclust._distance.printing import formatted, wrapped
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust


@dataclass(frozen=True, eq=False, repr=False)
class Pvclust:
    """The result of `pvclust`, with R's fields.

    Edge `i` is the cluster made at step `i` of the tree, and has the index `i` in both frames.

    - `hclust`: the tree of the columns.
    - `edges`: a frame with the p-values "si" (selective inference), "au" (approximately unbiased)
      and "bp" (bootstrap probability), their standard errors, and the fit's "v", "c" and "pchi".
    - `count`: a frame with the number of resamples that have each edge, in a column for each size.
    - `nboot` and `r`: for each size, the number of resamples, and their share of the rows.

    >>> from pyhclust import pvclust
    >>> result = pvclust([[i, i + i % 2, i % 5] for i in range(30)], nboot=20, iseed=1)
    >>> float(result.edges.loc[1, "au"])
    1.0
    """

    hclust: Hclust
    edges: pd.DataFrame
    count: pd.DataFrame
    nboot: Ints
    r: Floats

    def __repr__(self) -> str:
        columns = [formatted(column) for column in self.edges.to_numpy().round(3).T]
        table = wrapped(columns, list(map(str, self.edges.index)), list(self.edges.columns))
        return (
            f"Cluster method: {self.hclust.method}\n"
            f"Distance      : {self.hclust.dist_method or ''}\n\n"
            f"Estimates on edges:\n\n{table}"
        )
