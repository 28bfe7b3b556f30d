"""Tables with no clusters: uniform in a box around the data."""

from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.sums import column_means
from pyhclust._runtime.arrays import Floats, for_kernel
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tables.random.generator import runif


class Box(NamedTuple):
    """Its sides run along the rows of `axes`, or else along the columns of the data."""

    n: int
    centre: Floats
    low: Floats
    high: Floats
    axes: Floats | None

    def draw(self) -> Floats:
        """Column by column, as R does."""
        low, high = self.low.repeat(self.n), self.high.repeat(self.n)
        columns = runif(len(low), low, high).reshape(-1, self.n)
        if self.axes is not None:
            along_axes, columns = columns, np.zeros((len(self.centre), self.n))
            _rotate(along_axes, for_kernel(self.axes), columns)
        return np.add(columns.T, self.centre, order="C")


def box_around(x: Floats, *, is_rotated: bool) -> Box:
    centre = column_means(x)
    deviations, axes = x - centre, None
    if is_rotated:
        axes = np.linalg.svd(deviations, full_matrices=False).Vh
        deviations = deviations @ axes.T
    return Box(len(x), centre, deviations.min(axis=0), deviations.max(axis=0), axes)


@tight_kernel
def _rotate(along_axes: Floats, axes: Floats, columns: Floats) -> None:
    """A BLAS would round as the worker's processor and threads have it."""
    for column in range(len(columns)):
        for axis in range(len(axes)):
            weight = axes[axis, column]
            for row in range(columns.shape[1]):
                columns[column, row] += along_axes[axis, row] * weight
