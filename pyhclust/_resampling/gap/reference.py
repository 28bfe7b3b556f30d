"""Tables with no clusters: uniform in a box around the data."""

from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.sums import column_means
from pyhclust._arithmetic.target import Fusion, target_r
from pyhclust._runtime.arrays import Floats, for_kernel
from pyhclust._runtime.jit import tight_kernel
from pyhclust._tables.random.generator import stream_of


class Box(NamedTuple):
    """A box for `n` rows. Its sides run along the rows of `axes`, or else the data's columns."""

    n: int
    centre: Floats
    low: Floats
    length: Floats
    axes: Floats

    def draw(self) -> Floats:
        """A uniform table, drawn a side at a time. As in `runif`, a side of 0 takes no draws."""
        uniforms = stream_of(None).uniforms(self.n * int(np.count_nonzero(self.length)))
        table = np.zeros((self.n, len(self.centre)))
        _fill(self, uniforms, target_r().fusion, table)
        table += self.centre
        return table


def box_around(x: Floats, *, is_rotated: bool) -> Box:
    centre = column_means(x)
    deviations, axes = x - centre, np.empty((0, 0))
    if is_rotated:
        axes = for_kernel(np.linalg.svd(deviations, full_matrices=False).Vh)
        deviations = deviations @ axes.T
    return Box(len(x), centre, deviations.min(axis=0), np.ptp(deviations, axis=0), axes)


@tight_kernel
def _fill(box: Box, uniforms: Floats, fusion: Fusion, table: Floats) -> None:
    """Place the `uniforms` in the box. A BLAS would round as the worker's processor does."""
    for row in range(box.n):
        at = row
        for side in range(len(box.low)):
            value = box.low[side]
            if box.length[side]:
                value = multiply_add(box.length[side], uniforms[at], value, fusion)
                at += box.n
            if len(box.axes):
                for column in range(table.shape[1]):
                    table[row, column] += value * box.axes[side, column]
            else:
                table[row, side] = value
