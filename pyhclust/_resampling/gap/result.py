"""R's `clusGap` object."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from pyhclust._distance.printing import formatted, indexes, wrapped
from pyhclust._resampling.gap.max_se import maxSE


@dataclass(frozen=True, eq=False, repr=False)
class ClusGap:
    """The result of `clusGap`, with R's fields.

    - `Tab`: a frame with a row for each k from 1. "logW" is the logarithm of the spread within the
      clusters, "E.logW" its mean in the random tables, "gap" their difference, and "SE.sim" the
      standard error.
    - `n`: the number of rows of the data.
    - `spaceH0` and `B`: as they were given.

    >>> from pyhclust import clusGap, pam
    >>> clusGap([[0], [1], [2], [50], [51], [52]], pam, 3, B=5).Tab.shape
    (3, 4)
    """

    Tab: pd.DataFrame
    spaceH0: str
    n: int
    B: int

    def __repr__(self) -> str:
        count = len(self.Tab)
        lines = [
            'Clustering Gap statistic ["clusGap"]',
            f'B={self.B} simulated reference sets, k = 1..{count}; spaceH0="{self.spaceH0}"',
        ]
        with suppress(ValueError):  # One reference set gives no standard errors.
            best = maxSE(self.Tab["gap"], self.Tab["SE.sim"])
            lines.append(f" --> Number of clusters (method 'firstSEmax', SE.factor=1): {best}")
        columns = [formatted(column) for column in self.Tab.to_numpy().T]
        rows = indexes(range(1, count + 1), "[{},]")
        return "\n".join([*lines, wrapped(columns, rows, list(self.Tab.columns))])
