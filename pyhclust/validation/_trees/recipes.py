"""How a tree was made from given distances, judged by its heights.

Under every linkage, the height of a merge follows from the distances among its own observations.
So a tree's heights can be worked out along its own merges, however it broke its ties.
"""

from typing import Any, NamedTuple

import numpy as np

from pyhclust._distance.condensed import row_start
from pyhclust._distance.dist import Dist, dist
from pyhclust._distance.metrics.of_dist import METRICS
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel
from pyhclust._runtime.threads import in_blocks
from pyhclust._tables.scale import scale
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import close
from pyhclust.validation._comparing.bands import Bands
from pyhclust.validation._trees.matching import Layout

# The linkages that stand for geometry only when they are given squared distances.
_GEOMETRIC = ("ward.D", "centroid", "median")
# Wide enough for single precision and for the cancellation in `_between_centres`.
_FIT = 1e-6


class Recipe(NamedTuple):
    """`hclust` on the distances or their squares, with the heights or their square roots."""

    method: str
    squared: bool = False
    rooted: bool = False

    def __str__(self) -> str:
        call = f'hclust({"d**2" if self.squared else "d"}, "{self.method}")'
        return call + (" with the square roots of its heights" if self.rooted else "")

    def made(self, tree: Hclust, d: Dist) -> bool:
        """Whether the tree has exactly the merges and heights that R gets."""
        exact = hclust(d**2 if self.squared else d, self.method)
        with np.errstate(invalid="ignore"):
            height = np.sqrt(exact.height) if self.rooted else exact.height
        return np.array_equal(exact.merge, tree.merge) and np.array_equal(height, tree.height)


class Fit(NamedTuple):
    """A tree's heights are `factor` times those of the recipe."""

    recipe: Recipe
    factor: float


class _Forks(NamedTuple):
    """Each merge's start, middle and end among the `leaves`, and the depth of each node."""

    leaves: Ints
    bounds: Ints
    depth: Ints


def fits(layout: Layout, distances: Floats) -> list[Fit]:
    """Every recipe that gives the tree's heights, up to a factor. The plainer come first."""
    height = layout.tree.height
    top = np.argmax(np.abs(height))
    found = []
    with np.errstate(all="ignore"):
        for recipe, expected in _heights_by_recipe(layout, distances).items():
            factor = float(height[top] / expected[top]) if height[top] else 1.0
            slack = _FIT * abs(height[top]) / 10
            if factor > 0 and np.allclose(factor * expected, height, _FIT, slack):
                found.append(Fit(recipe, 1.0 if abs(factor - 1) < _FIT else factor))
    return found


def distances_of(table: Any, trees: tuple[Hclust, Hclust]) -> Dist:
    """The distances of the table: after `scale`, if that fits the first tree's lowest merges."""
    metric = next(
        (str(tree.dist_method) for tree in trees if tree.dist_method in METRICS), "euclidean"
    )
    raw = dist(table, metric)
    if raw.n != trees[0].n:
        raise ValueError(f"d has {raw.n:,} rows, but the trees have {trees[0].n:,} observations")
    scaled = dist(scale(table), metric)
    pairs = np.flatnonzero((trees[0].merge < 0).all(axis=1))
    first, second = -1 - trees[0].merge[pairs].T
    return scaled if close(Bands(scaled).between(first, second), trees[0].height[pairs]) else raw


def _heights_by_recipe(layout: Layout, distances: Floats) -> dict[Recipe, Floats]:
    across = _across_merges(layout, distances)
    sizes = layout.size[layout.tree.merge].astype(float)
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    heights: dict[Recipe, Floats] = {}
    for power in (1, 2):
        mean, weighted = across[:, 1 + power], across[:, 3 + power]
        centroid = _between_centres(layout.tree.merge, mean, shares)
        by_method = {
            "complete": across[:, 1] ** power,
            "average": mean,
            "single": across[:, 0] ** power,
            "ward.D": 2 * sizes[:, 0] * shares[:, 1] * centroid,
            "mcquitty": weighted,
            "centroid": centroid,
            "median": _between_centres(layout.tree.merge, weighted, np.full_like(shares, 0.5)),
        }
        heights |= {Recipe(method, power == 2): each for method, each in by_method.items()}
    rooted = {
        recipe._replace(rooted=True): np.sqrt(each.clip(min=0))
        for recipe, each in heights.items()
        if recipe.method in _GEOMETRIC
    }
    return {Recipe("ward.D2"): rooted.pop(Recipe("ward.D", True, True))} | heights | rooted


def _between_centres(merge: Ints, mean: Floats, shares: Floats) -> Floats:
    """The mean distance across each merge, less the spread of each side about its own centre."""
    spread = [0.0] * (2 * len(merge) + 2)
    steps = zip(merge.tolist(), mean.tolist(), shares.tolist(), strict=True)
    for step, ((left, right), across, (a, b)) in enumerate(steps, 1):
        spread[step] = a * a * spread[left] + b * b * spread[right] + a * b * across
    between: Floats = mean - np.array(spread)[merge].sum(axis=1)
    return between


def _across_merges(layout: Layout, distances: Floats) -> Floats:
    """For the pairs across each merge: the least and greatest distance, the mean distance and
    mean square, and both means again with each side's weight halved at every fork below it."""
    merge, n = layout.tree.merge, layout.tree.n
    depths = [0] * (2 * n)
    for step, (left, right) in reversed(list(enumerate(merge.tolist(), 1))):
        depths[left] = depths[right] = depths[step] + 1
    bounds = np.column_stack([layout.start[1:n], layout.stop[merge[:, 0]], layout.stop[1:n]])
    forks = _Forks(layout.leaves, bounds, np.array(depths))
    halves, out = np.ldexp(1.0, -np.arange(2 * n)), np.empty((n - 1, 6))

    def measure(start: int, stop: int) -> None:
        _measure(distances, forks, halves, start, stop, out)

    in_blocks(measure, n - 1, 10 * n, "compare")
    return out


@kernel
def _measure(
    distances: Floats, forks: _Forks, halves: Floats, start: int, stop: int, out: Floats
) -> None:
    leaves, bounds, depth = forks
    for step in range(start, stop):
        left = leaves[bounds[step, 0] : bounds[step, 1]]
        right = leaves[bounds[step, 1] : bounds[step, 2]]
        least, greatest = np.inf, -np.inf
        total = squares = weighted = weighted_squares = 0.0
        for i in left:
            for j in right:
                distance = distances[row_start(len(leaves), min(i, j)) + abs(i - j) - 1]
                weight = halves[depth[-1 - i] + depth[-1 - j] - 2 * depth[step + 1] - 2]
                least, greatest = min(least, distance), max(greatest, distance)
                total += distance
                squares += distance * distance
                weighted += weight * distance
                weighted_squares += weight * distance * distance
        pairs = len(left) * len(right)
        out[step, 0], out[step, 1] = least, greatest
        out[step, 2], out[step, 3] = total / pairs, squares / pairs
        out[step, 4], out[step, 5] = weighted, weighted_squares
