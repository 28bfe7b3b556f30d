"""R's `dendrogram`, a nest of lists, as the tree that `as.hclust` makes of it."""

import numpy as np

from pyhclust._inputs.labels import names_in_r
from pyhclust._io.r_objects.nodes import Node
from pyhclust._tree.forks import forks_of, trees_of
from pyhclust._tree.tree import Hclust, LoneLeaf


def tree_of_dendrogram(root: Node) -> Hclust | LoneLeaf:
    leaves, heights, merge = _flattened(root)
    numbers = np.array([leaf.values[0] for leaf in leaves])
    names = [next(iter(leaf.attribute("label")), None) for leaf in leaves]
    if not merge:
        return LoneLeaf(names_in_r(numbers if names == [None] else names).astype(str))
    labels = np.array([None if name is None else str(name) for name in names], object)
    # The leaves of a branch that was cut off keep the numbers that they had in the whole tree.
    order = np.argsort(numbers, kind="stable")
    forks = forks_of(np.array(merge), np.array(heights, float))
    (tree,) = trees_of(forks._replace(leaves=np.argsort(order)))
    has_labels = any(name is not None for name in names)
    return Hclust(tree.merge, tree.height, tree.order, labels[order] if has_labels else None)


def _flattened(root: Node) -> tuple[list[Node], list[float], list[list[int]]]:
    """The leaves from the left, and each fork's height and branches, named as in `merge`."""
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
