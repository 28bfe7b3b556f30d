"""R's `prcomp` object."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.printing import formatted, indexes, printed_vector, wrapped
from pyhclust._inputs.labels import Labels, labels_of
from pyhclust._inputs.tables import as_strict_table
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.scale import scale

_MOST_PRINTED = 99_999  # Where R stops too.


@dataclass(frozen=True, eq=False, repr=False)
class Prcomp:
    """The result of `prcomp`, with R's fields.

    `sdev` has the standard deviation of every component. `rotation` has a column of loadings, and
    `x` one of scores, for each that was kept. `center` and `scale` are `False` if left out.

    >>> from pyhclust import prcomp
    >>> abs(prcomp([[0, 1], [3, 5], [6, 9]], rank=1).predict([[9, 13]])).round(9)
    array([[10.]])
    """

    sdev: Floats
    rotation: Any
    center: Any
    scale: Any
    x: Any

    def predict(self, newdata: Any) -> Any:
        """The scores of new rows. As in R, named columns are found by their names."""
        names = self._variables
        if isinstance(newdata, pd.DataFrame) and names is not None:
            if not (is_found := names.isin(newdata.columns)).all():
                raise ValueError(f"newdata has no column {names[~is_found].tolist()[0]!r}")
            newdata = newdata if newdata.columns.equals(names) else newdata[names]
        table = as_strict_table(newdata, "newdata", copies=2)
        if table.values.shape[1] != len(self.rotation):
            raise ValueError(
                f"newdata must have {len(self.rotation)} columns, not {table.values.shape[1]}"
            )
        scores = scale(table.values, self.center, self.scale) @ np.asarray(self.rotation)
        return by_component(scores, table.rows, table.is_frame)

    def summary(self) -> pd.DataFrame:
        """R's `summary(p)$importance`, in which the shares of the variance have five decimals."""
        with np.errstate(invalid="ignore"):
            shares = self.sdev**2 / (self.sdev**2).sum()
        rows = {
            "Standard deviation": self.sdev,
            "Proportion of Variance": shares.round(5),
            "Cumulative Proportion": shares.cumsum().round(5),
        }
        return pd.DataFrame(rows, component_names(len(shares))).T

    @property
    def _variables(self) -> Labels:
        return labels_of(self.rotation.index) if isinstance(self.rotation, pd.DataFrame) else None

    def __repr__(self) -> str:
        rotation, names = np.asarray(self.rotation), self._variables
        count, kept = rotation.shape
        if rotation.size > _MOST_PRINTED:
            loadings = "Too many to print. They are in rotation."
        else:
            rows = indexes(range(1, count + 1), "[{},]") if names is None else [*map(str, names)]
            loadings = wrapped([*map(formatted, rotation.T)], rows, component_names(kept))
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n{printed_vector(self.sdev)}\n\n"
            f"Rotation (n x k) = ({count} x {kept}):\n{loadings}"
        )


def component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


def by_component(values: Floats, rows: Labels, is_labelled: bool) -> Any:
    if not is_labelled:
        return values
    return pd.DataFrame(values, rows, component_names(values.shape[1]), copy=False)
