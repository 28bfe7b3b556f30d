"""The two ways to find the cluster that is nearest to a unit, and how far a cluster reaches.

`members` lists those of each cluster in order, and at 0 all that are in none. `candidates` are the
numbers of clusters, with 0 for a branch that stood but is no cluster.
"""

import numpy as np

from pyhclust._arithmetic.sums import column_means
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.modules.blocks import Blocks
from pyhclust._tree.modules.means import error_of_mean, exact_mean, exact_means

_ON_A_LIMIT = (
    "a branch has exactly the greatest scatter or the least gap that is allowed, so it is no "
    "cluster, and yet an observation would have to join it. R stops here too. Change that limit a "
    "little, or pass pamRespectsDendro=False"
)


class ByAverage:
    """Measures to all members of a cluster. A distance surely below `near_enough` is estimated."""

    def __init__(self, d: Blocks, members: list[Ints], near_enough: float) -> None:
        self._d, self._members, self._near_enough = d, members, near_enough

    def nearest(self, candidates: Ints, units: list[list[int]]) -> tuple[Ints, Floats]:
        """Each unit's nearest cluster and its distance.

        The oldest wins a tie. As in R, all that is in no cluster competes as cluster 0.
        """
        candidates = np.unique(candidates)
        distances, error = self._estimates(candidates, units)
        least = distances.min(axis=0)
        contends = distances <= least + 2 * error
        is_settled = (contends.sum(axis=0) == 1) & (least + error < self._near_enough)
        is_needed = contends & ~is_settled
        for row in np.flatnonzero(is_needed.any(axis=1)):
            needed = np.flatnonzero(is_needed[row])
            members = self._members[candidates[row]]
            distances[row, needed] = self._exact(members, [units[at] for at in needed])
        return _first_of_the_nearest(candidates, np.where(contends, distances, np.inf))

    def reach(self, cluster: int) -> float:
        members = self._members[cluster]
        return float(self._d.sums_within(members).max()) / (len(members) - 1)

    def _estimates(self, candidates: Ints, units: list[list[int]]) -> tuple[Floats, Floats]:
        """The distances, with a row for each candidate; and their error, for each unit."""
        groups = [self._members[cluster] for cluster in candidates.tolist()]
        counts = np.array([len(unit) for unit in units])
        firsts = counts.cumsum() - counts
        # R reads a column for one observation, and rows for a larger unit.
        d = self._d if counts[0] == 1 else self._d.transposed()
        means, largest = d.rough_means(groups, np.concatenate(units))
        terms = max(map(len, groups)) + int(counts.max())
        error = error_of_mean(terms, np.maximum.reduceat(largest, firsts))
        return np.add.reduceat(means, firsts, axis=1) / counts, error

    def _exact(self, members: Ints, units: list[list[int]]) -> Floats:
        if len(units[0]) == 1:
            return self._d.by_column(exact_means, members, np.concatenate(units))
        averages = (self._d.by_column(column_means, np.array(unit), members) for unit in units)
        return np.array([exact_mean(each) for each in averages])


class ByMedoid:
    def __init__(self, d: Blocks, members: list[Ints]) -> None:
        self._d, self._members = d, members
        self._medoids = np.array([self._medoid(each) for each in members[1:]])

    def nearest(self, candidates: Ints, units: list[list[int]]) -> tuple[Ints, Floats]:
        """Each unit's nearest cluster and its distance.

        As in R, the winner's index among the clusters is used as one among all the candidates.
        """
        if not candidates.any():
            raise ValueError(_ON_A_LIMIT)
        own = [unit[0] if len(unit) == 1 else self._medoid(np.array(unit)) for unit in units]
        distances = self._d.between(self._medoids[candidates[candidates > 0] - 1], np.array(own))
        return _first_of_the_nearest(candidates, distances)

    def reach(self, cluster: int) -> float:
        return float(self._d.between(self._members[cluster], self._medoids[[cluster - 1]]).max())

    def _medoid(self, members: Ints) -> int:
        return int(members[self._d.sums_within(members).argmin()])


def _first_of_the_nearest(candidates: Ints, distances: Floats) -> tuple[Ints, Floats]:
    nearest = candidates[distances.argmin(axis=0)]
    if not nearest.all():
        raise ValueError(_ON_A_LIMIT)
    return nearest, distances.min(axis=0)
