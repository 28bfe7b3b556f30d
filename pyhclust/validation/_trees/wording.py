"""The parts of a report that name observations, merges and cuts."""

import numpy as np

from pyhclust._inputs.labels import Labels, name_of
from pyhclust._runtime.arrays import Ints
from pyhclust.validation._report import Names
from pyhclust.validation._trees.matching import Layout
from pyhclust.validation._wording import some

_MOST_RANGES = 10


def merges(a: Layout, b: Layout, steps: tuple[int, int], labels: Labels, names: Names) -> list[str]:
    """A line for one step of each tree."""
    width = max(map(len, names))
    lines = []
    for layout, step, name in zip((a, b), steps, names, strict=True):
        left, right = (listed(layout.members(node), labels) for node in layout.tree.merge[step - 1])
        height = float(layout.tree.height[step - 1])
        lines.append(f"  {name:{width}}  step {step} joins {{{left}}} and {{{right}}} at {height}")
    return lines


def listed(observations: Ints, labels: Labels) -> str:
    return some(observations, lambda each: _named(int(each), labels))


def _named(observation: int, labels: Labels) -> str:
    name = name_of(labels, observation)
    return name if labels is None or labels.is_unique else f"{name} (row {observation + 1})"


def cuts(differing_k: Ints) -> str:
    if not len(differing_k):
        return "cutree gives the same clusters for every k."
    breaks = np.flatnonzero(np.diff(differing_k) > 1)
    firsts, lasts = differing_k[np.r_[0, breaks + 1]], differing_k[np.r_[breaks, -1]]
    ranges = ", ".join(
        f"{first}" if first == last else f"{first} to {last}"
        for first, last in zip(firsts[:_MOST_RANGES], lasts[:_MOST_RANGES], strict=True)
    )
    others = np.count_nonzero(differing_k > lasts[:_MOST_RANGES][-1])
    ending = f" and {others:,} more" if others else ", and the same for every other k"
    return f"cutree gives different clusters for k = {ranges}{ending}."
