"""`distM`, read a block at a time. The cut needs few of the pairs, and stores none."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from pyhclust._arithmetic.sums import column_sums
from pyhclust._distance.dist import Dist
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import between
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import as_table
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.lanes import WIDTH
from pyhclust._tree.tree import Hclust

LARGEST = 1e300  # So that sums of millions are finite.
_CELLS_OF_A_BAND = 2**17


class Blocks(NamedTuple):
    """The distances, as a `Source` or a matrix. As in R, both triangles of a matrix count."""

    cells: Source | Floats
    labels: Labels

    @classmethod
    def of(cls, distM: Any, tree: Hclust) -> Self:
        cells: Source | Floats
        if isinstance(distM, Dist):
            cells = distM._quickest_source() if distM._is_written_out else distM._source
            shape, offered = (distM.n, distM.n), [distM.labels]
            square, by_position = "as_matrix(distM)", "as_dist(np.asarray(distM))"
        else:
            table = as_table(distM, "distM")
            cells, shape, offered = table.values, table.values.shape, [table.rows, table.columns]
            square, by_position = "distM", "distM.to_numpy()"
            if table.is_vector:
                raise ValueError("distM is a vector. If it holds the pairs, pass as_dist(distM)")
        if shape != (tree.n, tree.n):
            raise ValueError(
                f"distM must be {tree.n} by {tree.n}, for the observations of dendro, but it is "
                f"{shape[0]} by {shape[1]}"
            )
        wanted = "range(dendro.n)" if tree.labels is None else "dendro.labels"
        by_label = f"{square}.loc[{wanted}, {wanted}]"
        for labels in offered:
            refuse_another_order(labels, tree.labels, "distM", by_label, by_position)
        return cls(cells, tree.labels)

    def transposed(self) -> Self:
        return self if isinstance(self.cells, Source) else self._replace(cells=self.cells.T)

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """The distances from each of `rows` to each of `columns`, with 0 from one to itself."""
        if isinstance(self.cells, Source):
            block = between(self.cells, rows, columns)
        else:
            block = self.cells[rows[:, np.newaxis], columns]
        block[rows[:, np.newaxis] == columns] = 0.0
        if not np.abs(block).max() < LARGEST:
            row, column = np.argwhere(~(np.abs(block) < LARGEST))[0]
            first, second = sorted([rows[row], columns[column]])
            raise ValueError(
                f"distM has {block[row, column]:g} for observations {name_of(self.labels, first)} "
                f"and {name_of(self.labels, second)}, but needs a number below {LARGEST:g}"
            )
        return block

    def rough_means(self, groups: list[Ints], columns: Ints) -> tuple[Floats, Floats]:
        """For each column, a plain mean over each group of rows; and the largest term, in size."""
        sizes = np.array([len(group) for group in groups])
        starts = sizes.cumsum() - sizes

        def sums_and_largest(block: Floats) -> Floats:
            largest = np.abs(block).max(axis=0, keepdims=True)
            return np.concatenate([np.add.reduceat(block, starts), largest])

        found = self.by_column(sums_and_largest, np.concatenate(groups), columns)
        return found[:-1] / sizes[:, np.newaxis], found[-1]

    def sums_within(self, members: Ints) -> Floats:
        """For each of the `members`, R's sum of the distances from all of them."""
        return self.by_column(column_sums, members, members)

    def by_column(self, summary: Callable[[Floats], Floats], rows: Ints, columns: Ints) -> Floats:
        """`summary(between(rows, columns))`, whose last axis is the columns, a band at a time."""
        width = band_width(len(rows))
        bands = (columns[left : left + width] for left in range(0, len(columns), width))
        return np.concatenate([summary(self.between(rows, band)) for band in bands], axis=-1)


def band_width(rows: int) -> int:
    """How many columns to read at once."""
    return WIDTH * max(1, _CELLS_OF_A_BAND // (WIDTH * rows))
