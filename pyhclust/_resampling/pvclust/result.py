"""R's `pvclust` object."""

from dataclasses import dataclass

import pandas as pd

from pyhclust._distance.printing import formatted, wrapped
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust


@dataclass(frozen=True, eq=False, repr=False)
class Pvclust:
    """The result of `pvclust`, with R's fields.

    Edge `i` is the cluster made at step `i` of `hclust`, and row `i`, from 1, of both frames.
    `edges` has its p-values "si", "au" and "bp", their standard errors, and the fit's "v", "c" and
    "pchi". `count` has the number of replicates that hold it, out of `nboot`, at each size `r`.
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
