"""Single linkage, from a minimum spanning tree.

In the order in which Prim's algorithm reaches the points, every cluster is a run.
"""

import numpy as np

from pyhclust._distance.source import Source
from pyhclust._linkage.engine.forest import Forest, Ground, distance_between, join, next_node
from pyhclust._linkage.single.last_ties import merge_from_highest
from pyhclust._linkage.single.spanning import SpanningTree, end_of_tie, fuse, spanning_tree
from pyhclust._linkage.single.ties import Workspace, merge_tied
from pyhclust._linkage.tie_rule import FIRST
from pyhclust._runtime.arrays import Ints
from pyhclust._runtime.jit import tight_kernel
from pyhclust._runtime.threads import STOP, watched


def merge_single(forest: Forest, source: Source) -> None:
    n = source.n
    may_hold_minus_zero = source.is_stored and not source.is_tame
    ground = Ground.of(source, forest, np.arange(n)) if may_hold_minus_zero else None
    tree = spanning_tree(source)
    # A step joins the run that starts at a position to the one that stops there.
    steps = np.argsort(tree.length[1:], kind="stable") + 1
    merge = _merge_from_lowest if forest.formula.tie_rule == FIRST else merge_from_highest
    merge(forest, source, tree, steps)
    if ground is not None:
        watched(lambda: _sign_zeros(forest, ground), forest.pulse, n - 1, n * n, "")


def _merge_from_lowest(forest: Forest, source: Source, tree: SpanningTree, steps: Ints) -> None:
    n, lowest = source.n, np.empty(len(steps), np.int64)
    _find_lowest(tree, steps, tree.point.copy(), np.arange(1, n + 2), np.arange(-1, n), lowest)
    steps = steps[np.lexsort((lowest, tree.length[steps]))]

    workspace = Workspace.of(source, tree)
    cost = n * n * source.cost
    watched(lambda: _merge(forest, workspace, steps), forest.pulse, n - 1, cost, "hclust")


@tight_kernel
def _sign_zeros(forest: Forest, ground: Ground) -> None:
    """Of 0.0 and -0.0, the spanning tree may hold another than R's `min` keeps."""
    for node in range(forest.n, next_node(forest)):
        if forest.height[node] == 0:
            u, v = forest.children[node, 0], forest.children[node, 1]
            forest.height[node] = distance_between(forest, ground, u, v)[0]


@tight_kernel
def _find_lowest(
    tree: SpanningTree, steps: Ints, slot: Ints, stop: Ints, start: Ints, lowest: Ints
) -> None:
    """For each step, the slot of the cluster that it is part of when its height is done."""
    first = 0
    while first < len(steps):
        end = end_of_tie(tree, steps, stop, first)
        run = fuse(steps, start, stop, first, end)
        for step in range(first, end):
            slot[run] = min(slot[run], slot[steps[step]])
        for step in range(first, end):
            lowest[step] = slot[run]
        first = end


@tight_kernel
def _merge(forest: Forest, workspace: Workspace, steps: Ints) -> None:
    tree, runs, first = workspace.tree, workspace.runs, 0
    while first < len(steps) and not forest.pulse[STOP]:
        end, d = end_of_tie(tree, steps, runs.stop, first), tree.length[steps[first]]
        left, right = runs.start[steps[first]], runs.stop[steps[end - 1]]
        if end == first + 1:
            u, v = runs.node[left], runs.node[steps[first]]
            u, v = (u, v) if forest.slot[u] < forest.slot[v] else (v, u)
            node = join(forest, u, v, d)
        else:
            node = merge_tied(forest, workspace, left, right, d)
        runs.node[fuse(steps, runs.start, runs.stop, first, end)] = node
        first = end
