"""The thresholds of the hybrid cut, from its arguments and the heights of the tree."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyhclust._runtime.arrays import Floats

# For each whole `deepSplit`.
_SCATTERS = (0.64, 0.73, 0.82, 0.91, 0.95)
_GAPS = tuple((1 - scatter) * 3 / 4 for scatter in _SCATTERS)


class BranchLimits(NamedTuple):
    """What it takes for a branch to stand as a cluster."""

    size: float
    scatter: float
    gap: float
    split_height: float


def base_and_cut(height: Floats, cutHeight: float | None) -> tuple[float, float]:
    """The heights to which relative limits refer. Merges above the second do not count."""
    base, top = float(height[max(1, round(len(height) * 0.05)) - 1]), float(height.max())
    return base, 0.99 * (top - base) + base if cutHeight is None else min(cutHeight, top)


def branch_limits(
    size: float, base: float, cut: float, deepSplit: float, given: Mapping[str, float]
) -> BranchLimits:
    """`given` has those of R's arguments that the caller set."""
    if not 0 <= deepSplit <= 4:
        raise ValueError(f"deepSplit must be from 0 to 4, not {deepSplit:g}")
    span = cut - base
    scatter = given.get("maxCoreScatter", _interpolated(_SCATTERS, deepSplit))
    gap = given.get("minGap", _interpolated(_GAPS, deepSplit))
    return BranchLimits(
        size,
        given.get("maxAbsCoreScatter", base + scatter * span),
        given.get("minAbsGap", gap * span),
        given.get("minAbsSplitHeight", base + given.get("minSplitHeight", 0.0) * span),
    )


def _interpolated(defaults: Sequence[float], deepSplit: float) -> float:
    """As in R, along the line from the nearest default to the next, even below the nearest."""
    nearest = round(deepSplit + 1)
    if nearest == len(defaults):
        return defaults[-1]
    rest = deepSplit + 1 - nearest
    return defaults[nearest - 1] * (1 - rest) + defaults[nearest] * rest
