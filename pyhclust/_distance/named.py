"""The metrics by the one name that `--metric` and `assert_matches_r` take.

A bare name is `dist`'s if it has one, and so is an abbreviation. Where vegan has another metric by
a name that is taken, "vegan-" goes in front.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyhclust._distance.daisy.daisy import daisy
from pyhclust._distance.dist import Dist, dist
from pyhclust._distance.metrics.of_dist import METRICS
from pyhclust._distance.vegdist import LACKING, METHODS, vegdist
from pyhclust._inputs.arguments import match_choice, match_offered


class NamedMetric(NamedTuple):
    """A metric in both languages: `measure(x)`, and the R code `in_r`. Both take `defaults`."""

    measure: Callable[..., Dist]
    in_r: str
    package: str
    defaults: dict[str, object]
    keeps_kinds: bool = False  # It takes a frame, whose columns may be text or logical.


def _of_dist(method: str) -> NamedMetric:
    if method == "minkowski":
        code = 'dist(x, "minkowski", p = p)'
        return NamedMetric(partial(dist, method=method), code, "stats", {"p": 2.0})
    return NamedMetric(partial(dist, method=method), f'dist(x, "{method}")', "stats", {})


def _of_vegan(method: str) -> NamedMetric:
    code = f'vegan::vegdist(x, "{method}", binary, na.rm = na_rm'
    defaults: dict[str, object] = {"binary": False, "na_rm": False}
    if method == "aitchison":
        code, defaults = f"{code}, pseudocount = pseudocount", defaults | {"pseudocount": 0.0}
    return NamedMetric(partial(vegdist, method=method), f"{code})", "vegan", defaults)


_GOWER = NamedMetric(
    partial(daisy, metric="gower", warnType=False),
    "x <- as.data.frame(x); x[] <- lapply(x, function(v) if (is.character(v)) factor(v) else v); "
    'cluster::daisy(x, "gower", warnType = FALSE)',
    "cluster",
    {},
    keeps_kinds=True,
)
_TAKEN = {name: _of_dist(name) for name in METRICS} | {"gower": _GOWER}
NAMED_METRICS = _TAKEN | {
    f"vegan-{name}" if name in _TAKEN else name: _of_vegan(name) for name in METHODS
}


def metric_named(name: str) -> NamedMetric:
    if isinstance(name, str) and name:
        if "euclidian".startswith(name):
            return NAMED_METRICS["euclidean"]
        if any(each.startswith(name) for each in METRICS):
            return NAMED_METRICS[match_choice(name, list(METRICS), "metric")]
        if name.removeprefix("vegan-") in METHODS and name not in _TAKEN:
            return _of_vegan(name.removeprefix("vegan-"))
    return NAMED_METRICS[match_offered(name, list(NAMED_METRICS), LACKING, "metric")]
