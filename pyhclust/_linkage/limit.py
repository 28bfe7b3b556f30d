"""How near a pair must be to become an edge. This is a guess: it only affects the time."""

import math

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._linkage.forest import Forest, Ground, distance_between
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import tight_kernel

_SAMPLES_BELOW = 24
_TOLERATED_EXCESS = 3
# Steps that spread points evenly over a square, whatever order the clusters are in.
_STEP_ACROSS, _STEP_DOWN = 0.7548776662466927, 0.5698402909980532


def choose_limit(forest: Forest, ground: Ground, wanted: float) -> float:
    """A distance that about `wanted` pairs of roots lie below; -inf if ties rule that out."""
    roots = forest.roots()
    share = min(wanted / pair_count(len(roots)), 0.5)
    sample = np.empty(int(_SAMPLES_BELOW / share))
    _sample(forest, ground, roots, sample)
    most = min(_TOLERATED_EXCESS * _SAMPLES_BELOW, len(sample) - 1)
    lowest = np.sort(np.partition(sample, most)[: most + 1])
    limit = lowest[min(np.searchsorted(lowest, lowest[_SAMPLES_BELOW], side="right"), most)]
    return float(limit) if lowest[0] < limit < math.inf else -math.inf


@tight_kernel
def _sample(forest: Forest, ground: Ground, roots: Ints, out: Floats) -> None:
    count = len(roots)
    across = down = 0.0
    for draw in range(len(out)):
        across, down = across + _STEP_ACROSS, down + _STEP_DOWN
        across, down = across - int(across), down - int(down)
        first, second = int(across * count), int(down * (count - 1))
        second += second >= first
        out[draw] = distance_between(forest, ground, roots[first], roots[second])[0]
