"""The first stage of the hybrid cut: go up the tree, and keep the branches that are distinct."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

import numpy as np

from pyhclust._runtime.arrays import Ints
from pyhclust._tree.modules.blocks import Blocks
from pyhclust._tree.modules.limits import BranchLimits
from pyhclust._tree.modules.means import error_of_mean, exact_mean, judged
from pyhclust._tree.tree import Hclust


@dataclass(eq=False, slots=True)
class SimpleBranch:
    """A branch that began at step `birth` with two observations. Later `members` go on the end."""

    birth: int
    members: list[int]
    height: float  # Where it was absorbed or stood, or else that of the cut.

    @property
    def size(self) -> int:
        return len(self.members)

    def take_in(self, observations: list[int]) -> None:
        self.members += observations


@dataclass(eq=False, repr=False, slots=True)
class CompoundBranch:
    """Two branches that were both distinct when they met. Whatever joins later is `loose`."""

    halves: "tuple[SimpleBranch | CompoundBranch, SimpleBranch | CompoundBranch]"
    size: int
    loose: list[int] = field(default_factory=list)

    def take_in(self, observations: list[int]) -> None:
        self.loose += observations
        self.size += len(observations)

    def parts(self) -> list[SimpleBranch]:
        parts: list[SimpleBranch] = []
        waiting: list[_Branch] = [self]
        while waiting:
            branch = waiting.pop()
            if isinstance(branch, SimpleBranch):
                parts.append(branch)
            else:
                waiting += reversed(branch.halves)
        return parts


_Branch = SimpleBranch | CompoundBranch


class _Core(Enum):
    TIGHT = auto()
    ON_A_LIMIT = auto()  # Such a branch stands, and yet is no cluster.
    DIFFUSE = auto()


class BranchWalk:
    """The `clusters`, oldest first, and for each observation their `numbers` from 1, or 0."""

    def __init__(self, tree: Hclust, cut: float, limits: BranchLimits, d: Blocks) -> None:
        self._limits, self._d = limits, d
        self._unabsorbed: dict[int, SimpleBranch] = {}
        self._slight: list[SimpleBranch] = []  # Absorbed, for being too small or too low.
        self.compounds: list[CompoundBranch] = []
        self._climb(tree, cut)
        self.clusters = [
            branch
            for branch in self._unabsorbed.values()
            if branch.size >= limits.size and self._core(branch, branch.height) is _Core.TIGHT
        ]
        self.numbers = np.zeros(tree.n, np.int64)
        for number, branch in enumerate(self.clusters, 1):
            self.numbers[branch.members] = number

    def fragments(self, wanted: set[int]) -> dict[int, SimpleBranch]:
        """The youngest fragment around each `wanted` observation that lies in any.

        A *fragment* is a branch that was absorbed though it was not diffuse.
        """
        around: dict[int, SimpleBranch] = {}
        for branch in sorted(self._slight, key=lambda each: -each.birth):
            founder = branch.members[0]
            is_open = founder in wanted and founder not in around
            if is_open and self._core(branch, branch.height) is not _Core.DIFFUSE:
                for member in branch.members:
                    around.setdefault(member, branch)
        return around

    def _climb(self, tree: Hclust, cut: float) -> None:
        made: dict[int, _Branch] = {}
        steps = _steps_below(tree, cut)
        columns = steps + 1, *tree.merge[steps].T, tree.height[steps]
        for step, left, right, height in zip(*(each.tolist() for each in columns), strict=True):
            if left < 0 and right < 0:
                made[step] = self._unabsorbed[step] = SimpleBranch(step, [~left, ~right], cut)
            elif left < 0 or right < 0:
                made[step] = made.pop(max(left, right))
                made[step].take_in([~min(left, right)])
            else:
                made[step] = self._meet(made.pop(left), made.pop(right), height)

    def _meet(self, left: _Branch, right: _Branch, height: float) -> _Branch:
        lesser, greater = (left, right) if left.size <= right.size else (right, left)
        for branch, other in (lesser, greater), (greater, lesser):
            if isinstance(branch, SimpleBranch) and self._is_absorbed(branch, height):
                other.take_in(branch.members)
                return other
        for branch in lesser, greater:
            if isinstance(branch, SimpleBranch):
                branch.height = height
        is_turned = isinstance(lesser, CompoundBranch) and isinstance(greater, SimpleBranch)
        halves = (greater, lesser) if is_turned else (lesser, greater)
        self.compounds.append(CompoundBranch(halves, left.size + right.size))
        return self.compounds[-1]

    def _is_absorbed(self, branch: SimpleBranch, height: float) -> bool:
        """Put it aside if it is too small, too low or too diffuse to stand at `height`."""
        if branch.size < self._limits.size or height < self._limits.split_height:
            self._slight.append(branch)
        elif self._core(branch, height) is not _Core.DIFFUSE:
            return False
        branch.height = height
        del self._unabsorbed[branch.birth]
        return True

    def _core(self, branch: SimpleBranch, height: float) -> _Core:
        """Judge the scatter, which is the mean distance among its first members, and the gap."""
        half = self._limits.size / 2 + 1
        count = int(half + math.sqrt(branch.size - half)) if branch.size > half else branch.size
        core = np.array(branch.members[:count])
        means, largest = self._d.rough_means([core], core)
        judge = partial(self._verdict, height)
        scatter = judged(
            judge,
            float(means.sum()) / (count - 1),
            error_of_mean(2 * count, 2 * float(largest.max())),  # count / (count - 1) <= 2.
            lambda: exact_mean(self._d.sums_within(core) / (count - 1)),
        )
        return judge(scatter)

    def _verdict(self, height: float, scatter: float) -> _Core:
        limits, gap = self._limits, height - scatter
        if scatter > limits.scatter or gap < limits.gap:
            return _Core.DIFFUSE
        return _Core.TIGHT if scatter < limits.scatter and gap > limits.gap else _Core.ON_A_LIMIT


def _steps_below(tree: Hclust, cut: float) -> Ints:
    """The steps at or below the height `cut`, counted from 0."""
    steps = np.flatnonzero(tree.height <= cut)
    children = tree.merge[steps]
    is_above = (children > 0) & (tree.height[children.clip(1) - 1] > cut)
    if is_above.any():
        raise ValueError(
            f"step {steps[is_above.any(axis=1).argmax()] + 1} of dendro is below the cut at "
            f"{cut:g}, but one of its branches is above it. Pass another cutHeight, such as "
            "dendro.height.max()"
        )
    return steps
