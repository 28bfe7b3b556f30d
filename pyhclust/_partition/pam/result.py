"""R's `pam` object."""

from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._distance.printing import printed_vector
from pyhclust._partition.pam.printing import printed_medoids
from pyhclust._runtime.arrays import Floats, Ints


class _Deferred:
    """A field that may be given as a `partial`, which is called when the field is first read.

    Making all the pandas objects of a result takes longer than the search in a small table.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: object, owner: type | None = None) -> Any:
        if result is None:
            raise AttributeError(self._name)  # This tells `dataclass` that there is no default.
        if isinstance(value := vars(result)[self._name], partial):
            value = vars(result)[self._name] = value()
        return value

    def __set__(self, result: object, value: Any) -> None:
        vars(result)[self._name] = value


@dataclass(frozen=True, eq=False)
class SilInfo:
    """`widths` has `cluster`, `neighbor` and `sil_width`, sorted by cluster and falling width.

    Its index has the labels of the observations, or else their numbers from 1.
    """

    widths: pd.DataFrame
    clus_avg_widths: Floats
    avg_width: float


@dataclass(frozen=True, eq=False, repr=False)
class Pam:
    """The result of `pam`, with R's fields.

    `clustering` numbers the clusters from 1. For each, `id_med` has its medoid's row from 1, and
    `medoids` that row of the table or, for a `Dist`, its label or number. `objective` is the mean
    distance to the medoid after "build" and after "swap". `clusinfo` has each cluster's `size`,
    `max_diss` and `av_diss` to the medoid, `diameter` and `separation`. Its `isolation` is "L*" if
    the diameter is below the separation, and "L" if that holds as seen from each member.
    `silinfo` is `None` for one cluster. `diss` and `data`, after `stand`, are there if kept.

    >>> from pyhclust import pam
    >>> pam([0, 1, 2, 3, 7], 2).clusinfo
       size  max_diss  av_diss  diameter  separation
    0   4.0       2.0      1.0       3.0         4.0
    1   1.0       0.0      0.0       0.0         4.0
    """

    medoids: Any
    id_med: Ints
    clustering: Any
    objective: _Deferred = _Deferred()  # A Series, as is the next.
    isolation: _Deferred = _Deferred()
    clusinfo: _Deferred = _Deferred()  # A DataFrame.
    silinfo: _Deferred = _Deferred()  # A `SilInfo`.
    diss: Dist | None = field(default=None, repr=False)
    data: Any = field(default=None, repr=False)

    @property
    def _medoids_in_r(self) -> Any:
        """Labels are text there, even where ours are numbers."""
        are_labels = isinstance(self.clustering, pd.Series) and np.ndim(self.medoids) == 1
        return np.array([*map(str, self.medoids)], object) if are_labels else self.medoids

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        return (
            f"Medoids:\n{printed_medoids(self._medoids_in_r, self.id_med)}\n"
            f"Clustering vector:\n{printed_vector(self.clustering)}\n"
            f"Objective function:\n{printed_vector(self.objective)}"
        )
