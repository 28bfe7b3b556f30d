"""The same work as each platform's R would do it, beside the default."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import pyhclust as ph
from benchmarks.timing import Row, race
from pyhclust._arithmetic.target import DEFAULT_PLATFORM, PLATFORMS
from tests.cases import table


def _cases() -> dict[str, Callable[[], Any]]:
    points, tied = table("gaussian", 8_000, 10), table("small_integers", 5_000, 6)
    wide, long = table("gaussian", 100, 1_500), table("gaussian", 200_000, 10)
    return {
        "ward.D2, 8,000 x 10": lambda: ph.hclust(ph.dist(points), "ward.D2"),
        "average, 5,000 x 6 small integers": lambda: ph.hclust(ph.dist(tied), "average"),
        "centroid, 5,000 x 6 small integers": lambda: ph.hclust(ph.dist(tied), "centroid"),
        "all distances, 1,500 x 100": lambda: np.asarray(ph.dist(wide.T)),
        "diana, 1,500 x 10": lambda: ph.diana(points[:1_500]),
        "rnorm, 2,000,000": lambda: ph.Generator(1).rnorm(2_000_000),
        "kmeans, 8,000 x 10, 10 starts": lambda: ph.kmeans(
            points, 8, 30, 10, generator=ph.Generator(1)
        ),
        "scale, 200,000 x 10": lambda: ph.scale(long),
        "cor, 100 x 1,500": lambda: ph.cor(wide),
        "cor, 200,000 x 10": lambda: ph.cor(long),
    }


def beside_the_default() -> Iterator[Row]:
    """No other R runs here at speed, so tests/recorded checks these results instead."""
    for platform in [name for name in PLATFORMS if name != DEFAULT_PLATFORM]:
        for case, work in _cases().items():

            def elsewhere(platform: str = platform, work: Callable[[], Any] = work) -> Any:
                with ph.options(r_platform=platform):
                    return work()

            peers = {DEFAULT_PLATFORM: work}
            yield race("Other platforms", f"{platform}: {case}", elsewhere, peers, lambda _: None)
