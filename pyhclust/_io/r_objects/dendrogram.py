"""R's `dendrogram`, a nest of lists, as the tree that `as.hclust` makes of it."""

import numpy as np

from pyhclust._io.r_objects.nodes import Node
from pyhclust._tree.tree import Hclust


def tree_of_dendrogram(root: Node) -> Hclust:
    leaves, heights, merge = _flattened(root)
    numbers = np.array([leaf.values[0] for leaf in leaves])
    # The leaves of a branch that was cut off keep the numbers that they had in the whole tree.
    order = np.argsort(np.argsort(numbers, kind="stable"))
    names = [next(iter(leaf.attribute("label")), None) for leaf in leaves]
    labels = np.empty(len(leaves), object)
    labels[order] = [None if name is None else str(name) for name in names]

    # Steps go by height, but none before its branches, which an inversion would bring about.
    reach = list(heights)
    for step, branches in enumerate(merge):
        reach[step] = max([reach[step], *(reach[each - 1] for each in branches if each > 0)])
    steps = np.argsort(reach, kind="stable")
    renamed = np.r_[0, np.argsort(steps) + 1, -1 - order[::-1]]
    return Hclust(
        renamed[np.array(merge)[steps]],
        np.array(heights)[steps],
        order + 1,
        labels if any(name is not None for name in names) else None,
    )


def _flattened(root: Node) -> tuple[list[Node], list[float], list[list[int]]]:
    """The leaves from the left, and each fork's height and branches, named as in `merge`.

    Forks come in the order that R gives those of equal height: right, left and then their parent.
    """
    if root.type != "list":
        raise ValueError("a dendrogram of one leaf is no tree; apply labels() in R for its name")
    leaves: list[Node] = []
    heights: list[float] = []
    forks: list[list[int]] = []
    waiting: list[tuple[Node, list[int]]] = [(root, [])]
    while waiting:
        node, parent = waiting.pop()
        if node.type != "list":
            leaves.append(node)
            parent.append(-len(leaves))
            continue
        if len(node.values) != 2:
            raise ValueError(f"a node of the dendrogram has {len(node.values)} branches, not 2")
        parent.append(len(forks))
        forks.append([])
        heights.append(node.attribute("height")[0])
        waiting += [(branch, forks[-1]) for branch in reversed(node.values)]
    merge = [[each if each < 0 else len(forks) - each for each in fork] for fork in forks]
    return leaves, heights[::-1], merge[::-1]
