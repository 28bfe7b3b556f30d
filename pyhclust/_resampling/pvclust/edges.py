"""Cluster each replicate's distances, and count the edges of the data's tree that it has.

Estimated distances settle a replicate only if they must give R's merges, in R's order. Let each
be within e of R's, and none above 4. While both have merged alike, a distance between clusters is
within G (e + p 2**-44) of R's, for p columns:

- `single`, `complete`, `average` and `mcquitty` pick or average distances. `median` and
  `centroid` take from such an average half of one within each cluster. So G = 2.
- Ward's is 2ab / (a + b) <= p / 2 times the centroid's. So G = p.
- Each of the p merges rounds a few terms of size 8 or less, on the centroid's scale, here and in
  R. That acts as a further error in the distances, of less than 2**-44.

So R makes the same next merge if the runner-up is more than twice that bound further.
"""

import math
from typing import NamedTuple

import numpy as np

from pyhclust._arithmetic.target import target_r
from pyhclust._linkage.methods import Linkage
from pyhclust._linkage.stepwise import Stepping, Steps, merge_square, new_state, new_steps, stepping
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, tight_kernel
from pyhclust._tree.agglomerate import TOO_FAR
from pyhclust._tree.spans import spans_of
from pyhclust._tree.tree import Hclust

# What becomes of a replicate. A distance that is not finite makes it unusable.
PENDING, COUNTED, UNUSABLE, OVERFLOWED = range(4)
_ROUNDING_PER_MERGE = 2.0**-44


class EdgeIndex(NamedTuple):
    """The edges of a tree, numbered from 1, as runs in the line of its leaves.

    No two right branches start at one position, and no two others end at one. 0 stands for none.
    """

    positions: Ints  # Of each observation.
    starting_at: Ints
    ending_at: Ints
    size: Ints


class Replicates(NamedTuple):
    """Each matrix has distances above its diagonal, within its error of R's: 0 if they are R's."""

    matrices: Floats
    errors: Floats
    fates: Ints


class _Tallying(NamedTuple):
    method: Stepping
    squares: bool
    growth: float
    state: Floats
    steps: Steps
    runs: Ints  # For each slot: the first and the last position of its cluster, and its size.


def edges_of(tree: Hclust) -> EdgeIndex:
    first, size, _ = spans = spans_of(tree.merge)
    starting_at, ending_at = np.zeros((2, tree.n), np.int64)
    left, right = (side[side > 0] for side in tree.merge.T)
    starting_at[first[right]] = right
    ending_at[first[left] + size[left] - 1] = left
    ending_at[-1] = tree.n - 1
    return EdgeIndex(spans.positions.copy(), starting_at, ending_at, size[: tree.n].copy())


def count_edges(replicates: Replicates, linkage: Linkage, edges: EdgeIndex, counts: Ints) -> None:
    """Add the `PENDING` replicates to `counts`. Those in doubt stay so, and lose their matrix."""
    p = len(edges.positions)
    work = _Tallying(
        stepping(linkage, target_r().fusion),
        linkage.squares,
        float(p if linkage.name.startswith("ward") else 2),
        new_state(p),
        new_steps(p, with_runners_up=True),
        np.empty((p, 3), np.int64),
    )
    _count_all(replicates, work, edges, counts)


@tight_kernel
def _count_all(replicates: Replicates, work: _Tallying, edges: EdgeIndex, counts: Ints) -> None:
    (matrices, errors, fates), p = replicates, len(edges.positions)
    _, heights, runners_up = work.steps
    for at in range(len(fates)):
        if fates[at] != PENDING or errors[at] == math.inf:
            continue
        if not _complete(matrices[at], p, work.squares):
            fates[at] = UNUSABLE
            continue
        for slot in range(p):
            work.state[0, slot] = 1.0
        heights[p - 2] = math.inf
        merge_square(work.method, matrices[at], work.state, work.steps)
        largest, lead = 0.0, math.inf
        for step in range(p - 1):
            largest = max(largest, abs(heights[step]))
            lead = min(lead, runners_up[step] - heights[step])
        error = errors[at] * (5.0 if work.squares else 1.0)  # Estimates are hardly above 2.
        if largest >= TOO_FAR:
            fates[at] = OVERFLOWED
        elif error == 0.0 or lead > 2 * work.growth * (error + p * _ROUNDING_PER_MERGE):
            _count(work.steps.slots, work.runs, edges, counts)
            fates[at] = COUNTED


@helper
def _complete(matrix: Floats, p: int, squares: bool) -> bool:
    """Make it symmetric, with what the linkage takes. Returns whether all distances are finite."""
    is_finite = True
    for i in range(p):
        for j in range(i + 1, p):
            d = matrix[i, np.uint64(j)]
            is_finite &= abs(d) < math.inf
            matrix[i, np.uint64(j)] = matrix[np.uint64(j), i] = d * d if squares else d
    return is_finite


@helper
def _count(slots: Ints, runs: Ints, edges: EdgeIndex, counts: Ints) -> None:
    for slot in range(len(runs)):
        runs[slot, 0] = runs[slot, 1] = edges.positions[slot]
        runs[slot, 2] = 1
    for step in range(len(slots)):
        i, j = slots[step, 0], slots[step, 1]
        first = runs[i, 0] = min(runs[i, 0], runs[j, 0])
        last = runs[i, 1] = max(runs[i, 1], runs[j, 1])
        size = runs[i, 2] = runs[i, 2] + runs[j, 2]
        if last - first + 1 == size:
            for edge in edges.starting_at[first], edges.ending_at[last]:
                if edges.size[edge] == size:
                    counts[edge - 1] += 1
