"""Merging from a list of the near pairs alone, for as long as no other pair can be nearer.

An edge holds either R's distance or a lower bound on it. The formula is monotone, rounding
included, so a bound follows from bounds; the distance itself is computed only if its edge wins.
Two clusters with no edge are at least `limit - slack[u] - slack[v]` apart.
docs/architecture.md has the argument.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyhclust._linkage.engine.edges import Edges
from pyhclust._linkage.engine.forest import Forest, Formula, Ground, distance_between, join
from pyhclust._linkage.engine.history import History, may_be_contested, settle
from pyhclust._linkage.engine.tournament import Tournament, enter, winner, withdraw
from pyhclust._linkage.methods import Merge
from pyhclust._linkage.rounds.slack import merged_slack
from pyhclust._linkage.updating import merged_distance
from pyhclust._runtime.arrays import Bools, Floats, Ints
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.threads import STOP, watched

_LISTS_PER_EDGE = 8
BYTES_PER_EDGE = 24 + 4 * _LISTS_PER_EDGE
# In visits to an edge: a pair that `distance_between` reads, and one column of a whole row.
_COST_OF_A_PAIR, _COST_OF_A_COLUMN = 4, 0.3


class _Graph(NamedTuple):
    """An edge that is gone has an infinite distance. `ends` is the XOR of its two clusters."""

    distance: Floats
    ends: Any
    is_exact: Bools
    lists: Any  # The edges of cluster `u` are `lists[start[u] : stop[u]]`.
    start: Ints
    stop: Ints


class _Clusters(NamedTuple):
    node: Ints
    size: Floats
    slack: Floats
    best_edge: Ints
    shared_edge: Ints  # To the cluster that is being absorbed, or -1.
    of_slot: Ints


class _Round(NamedTuple):
    limit: float
    graph: _Graph
    clusters: _Clusters
    tournament: Tournament


def merge_sparsely(
    forest: Forest, history: History, ground: Ground, edges: Edges, limit: float, patience: int
) -> None:
    """Merge the forest's roots, given all `edges` between them that are shorter than `limit`.

    It gives up early once it has fallen behind whole rows by the cost of `patience` merges.
    """
    nodes, count = forest.roots(), len(edges.distance)
    n = len(nodes)
    lists = np.empty(_LISTS_PER_EDGE * count, np.uint32)
    graph = _Graph(
        edges.distance,
        edges.ends[:, 0] ^ edges.ends[:, 1],
        np.ones(count, bool),
        lists,
        np.empty(n, np.int64),
        np.zeros(n, np.int64),
    )
    best, shared = np.full((2, n), -1)
    clusters = _Clusters(nodes, forest.size[nodes], np.zeros(n), best, shared, forest.places(nodes))
    state = _Round(limit, graph, clusters, Tournament.for_places(n, forest.formula.tie_rule))

    def work() -> None:
        _list_edges(graph, edges.ends)
        _merge(forest, history, ground, state, patience)

    watched(work, forest.pulse, forest.n - 1, 100 * count + 3000 * n, "hclust")


@tight_kernel
def _list_edges(graph: _Graph, ends: Any) -> None:
    for edge in range(len(ends)):
        graph.stop[ends[edge, 0]] += 1
        graph.stop[ends[edge, 1]] += 1
    total = 0
    for cluster in range(len(graph.start)):
        graph.start[cluster], total = total, total + graph.stop[cluster]
        graph.stop[cluster] = graph.start[cluster]
    for edge in range(len(ends)):
        for cluster in (ends[edge, 0], ends[edge, 1]):
            graph.lists[graph.stop[cluster]] = edge
            graph.stop[cluster] += 1


@tight_kernel
def _merge(forest: Forest, history: History, ground: Ground, state: _Round, patience: int) -> None:
    limit, graph, clusters, tournament = state
    for cluster in range(len(clusters.node)):
        _enter_nearest(tournament, graph, clusters, cluster)
    free, most_slack = 2 * len(graph.distance), 0.0
    allowance = _COST_OF_A_COLUMN * len(clusters.node)
    credit = most_credit = patience * allowance
    while credit > 0 and not forest.pulse[STOP]:
        d, owner, other = winner(tournament)
        if not d < limit - most_slack - most_slack:
            return
        edge = clusters.best_edge[owner]
        is_current = graph.distance[edge] == d and graph.ends[edge] == owner ^ other
        if not (is_current and graph.is_exact[edge]):
            if is_current:
                u, v = clusters.node[owner], clusters.node[other]
                distance, read = distance_between(forest, ground, u, v)
                graph.distance[edge] = distance if distance < limit else math.inf
                graph.is_exact[edge] = True
                credit -= _COST_OF_A_PAIR * read
            _enter_nearest(tournament, graph, clusters, owner)
            credit -= graph.stop[owner] - graph.start[owner]
            continue

        i, j, d = min(owner, other), max(owner, other), graph.distance[edge]
        if _is_contested(forest, graph, clusters, i, j, d):
            u, v = clusters.node[i], clusters.node[j]
            j = clusters.of_slot[settle(forest, history, u, v, d)]
            if forest.pulse[STOP]:
                return
            if d == 0:  # The sign of a zero is the one thing in which equals differ.
                d = distance_between(forest, ground, u, clusters.node[j])[0]
        visits = graph.stop[i] - graph.start[i] + graph.stop[j] - graph.start[j]
        if free + visits > len(graph.lists):
            return
        merge, slack = Merge(d, clusters.size[i], clusters.size[j]), clusters.slack
        free = _unite(forest.formula, state, i, j, merge, free)
        slack[i] = merged_slack(forest.formula, slack[i], slack[j], merge, limit)
        most_slack = max(most_slack, slack[i])
        clusters.size[i] += clusters.size[j]
        clusters.node[i] = join(forest, clusters.node[i], clusters.node[j], d)
        withdraw(tournament, j)
        _enter_nearest(tournament, graph, clusters, i)
        credit = min(credit + allowance - visits, most_credit)


@inline
def _enter_nearest(tournament: Tournament, graph: _Graph, clusters: _Clusters, owner: int) -> None:
    gap, nearest, best = math.inf, owner, -1
    for at in range(graph.start[owner], graph.stop[owner]):
        edge = graph.lists[at]
        distance = graph.distance[edge]
        if distance <= gap and distance < math.inf:
            other = graph.ends[edge] ^ owner
            if distance < gap or (other - nearest) * tournament.rule < 0:
                gap, nearest, best = distance, other, edge
    clusters.best_edge[owner] = best
    enter(tournament, owner, nearest, gap)


@inline
def _is_contested(
    forest: Forest, graph: _Graph, clusters: _Clusters, i: int, j: int, d: float
) -> bool:
    if not may_be_contested(forest, clusters.node[i], clusters.node[j]):
        return False
    for at in range(graph.start[i], graph.stop[i]):
        edge = graph.lists[at]
        if graph.distance[edge] == d and clusters.node[graph.ends[edge] ^ i] < clusters.node[j]:
            return True
    return False


@inline
def _unite(formula: Formula, state: _Round, i: int, j: int, merge: Merge, free: int) -> int:
    """Give `i` the edges of the merged cluster, listed from `free` on; return where they end."""
    limit, graph, clusters, _ = state
    distance, shared_edge, slack = graph.distance, clusters.shared_edge, clusters.slack
    start = free
    for at in range(graph.start[j], graph.stop[j]):
        edge = graph.lists[at]
        if distance[edge] < math.inf:
            shared_edge[graph.ends[edge] ^ j] = edge
    distance[shared_edge[i]], shared_edge[i] = math.inf, -1

    for own in (i, j):
        for at in range(graph.start[own], graph.stop[own]):
            edge = graph.lists[at]
            if distance[edge] == math.inf:
                continue
            k = graph.ends[edge] ^ own
            twin, shared_edge[k] = shared_edge[k], -1
            if own == i and twin >= 0:
                x, y, distance[twin] = distance[edge], distance[twin], math.inf
                graph.is_exact[edge] &= graph.is_exact[twin]
            else:
                bound = limit - slack[i + j - own] - slack[k]
                x, y = (distance[edge], bound) if own == i else (bound, distance[edge])
                graph.is_exact[edge], graph.ends[edge] = False, i ^ k
            merged = merged_distance(formula.for_numbers, x, y, clusters.size[k], merge)
            distance[edge] = merged if merged < limit else math.inf
            graph.lists[free] = edge
            free += merged < limit
    graph.start[i], graph.stop[i] = start, free
    return free
