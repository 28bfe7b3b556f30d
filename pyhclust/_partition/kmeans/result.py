"""R's `kmeans` object."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class KMeans:
    """The result of `kmeans`, with R's fields.

    `cluster` numbers the clusters from 1, and `centers`, `withinss` and `size` have an entry for
    each. `ifault` is 2 without convergence, 4 if Hartigan-Wong ran out of quick transfers, and
    otherwise 0 for Hartigan-Wong and `None` for the others.

    >>> from pyhclust import kmeans
    >>> kmeans([0, 2, 10, 12], centers=[0, 10]).fitted().ravel()
    array([ 1.,  1., 11., 11.])
    """

    cluster: Any
    centers: Any
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints
    iter: int
    ifault: int | None

    def fitted(self) -> Any:
        """The centre of each observation's cluster."""
        centres = np.asarray(self.centers)[np.asarray(self.cluster) - 1]
        if not isinstance(self.centers, pd.DataFrame):
            return centres
        return pd.DataFrame(centres, getattr(self.cluster, "index", None), self.centers.columns)

    def __repr__(self) -> str:
        share = self.betweenss / self.totss if self.totss else np.nan
        return (
            f"K-means clustering with {len(self.size)} clusters of sizes "
            f"{', '.join(map(str, self.size))}\n\n"
            f"Cluster means:\n{self.centers}\n\n"
            f"Within cluster sum of squares by cluster:\n{self.withinss}\n"
            f" (between_SS / total_SS = {100 * share:5.1f} %)"
        )
