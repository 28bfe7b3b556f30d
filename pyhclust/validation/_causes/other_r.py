"""Values that are exactly R's, but on another platform or in another version."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pyhclust._arithmetic.target import PLATFORMS, Target, on_platform, platform_of, target_r
from pyhclust._distance.dist import Dist, dist
from pyhclust._options import options
from pyhclust._tables.scale import scale
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.tree import Hclust
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._report import Cause, Names, Rules

# For each metric that has changed, a version from either side of the change.
_VERSIONS = {
    "canberra": {"3.4": "3.4 or older", "4.6": "3.5 or later"},
    "minkowski": {"4.5": "4.5 or older", "4.6": "4.6 or later"},
}
_LINKAGES = ("complete", "average", "ward.D2", "ward.D", "single", "mcquitty", "centroid", "median")


class _R(NamedTuple):
    """`version` is `None` where it makes no difference."""

    platform: str
    version: str | None

    def target(self, base: Target) -> Target:
        return on_platform(base if self.version is None else target_r(self.version), self.platform)


def made_by_other_r(
    values: tuple[Any, Any], source: Any, likely: str | None, names: Names
) -> Cause | None:
    """`source` is a `Dist` that still has its points, or the table before any scaling.

    `likely` is the cause so far. Between Rs only last bits differ, but for canberra's old formula.
    """
    base = source._r if isinstance(source, Dist) else target_r()
    stated = (getattr(each, "dist_method", None) for each in values)
    metric = next(filter(None, (*stated, *_metrics(*values, source))), "euclidean")
    if likely not in ("last bits", "parser", "tie") and metric != "canberra":
        return None
    rs = [_R(name, version) for name in PLATFORMS for version in _VERSIONS.get(metric, [None])]
    makers: list[list[_R]] = [[], []]
    for r in rs:
        with options(r_platform=r.platform, r_version=r.version), suppress(ValueError):
            made = list(_results(values, source, metric, r.target(base)))
            for value, found in zip(values, makers, strict=True):
                found += [r] * any(
                    compare_values(value, each, Rules(explains=False)) for each in made
                )
    if {*makers[0]} & {*makers[1]}:
        return None
    for side, ordered in enumerate((names, names[::-1])):
        if makers[side] and not any(_is_current(r, base, metric) for r in makers[side]):
            return _cause(makers[side], makers[1 - side], metric, ordered, base)
    return None


def _metrics(*values: Any) -> Iterator[str | None]:
    return (each.method for each in values if isinstance(each, Dist))


def _is_current(r: _R, base: Target, metric: str) -> bool:
    what = "canberra_adds_sizes" if metric == "canberra" else "multiplies_small_powers"
    return r.platform == platform_of(base) and getattr(r.target(base), what) == getattr(base, what)


def _results(values: tuple[Any, Any], source: Any, metric: str, r: Target) -> Iterator[Any]:
    """What this R makes of the source, in the form of the values."""
    if not any(isinstance(each, Dist | Hclust) for each in values):
        yield scale(source)
        return
    if isinstance(source, Dist):
        distances = [source._for_r(r)]
    else:
        p = next((each.p for each in values if isinstance(each, Dist) and each.p), 2)
        distances = list(map(partial(dist, method=metric, p=p), (source, scale(source))))
    if not all(isinstance(each, Hclust) for each in values):
        yield from distances
        return
    stated = {tree.method for tree in values} & {*_LINKAGES}
    for d in distances:
        with suppress(ValueError):  # A constant column cannot be scaled.
            yield from (hclust(d, method) for method in stated or _LINKAGES)


def _cause(rs: list[_R], others: list[_R], metric: str, names: Names, base: Target) -> Cause:
    here = [r for r in rs if r.platform == platform_of(base)]
    chosen = (here or rs)[-1]
    settings = [] if here else [f'r_platform="{chosen.platform}"']
    if len({r.version for r in rs}) < len(_VERSIONS.get(metric, ())):
        settings.append(f'r_version="{chosen.version}"')
    text = f"{names[0]} is exactly what {_described(rs, metric)} gives"
    if others:
        text += f", and {names[1]} what {_described(others, metric)} does"
    text += f". To match {names[0]}, call pyhclust.options({', '.join(settings)}) first."
    return Cause("version of R" if here else "platform", text)


def _described(rs: list[_R], metric: str) -> str:
    platforms, versions = (list(dict.fromkeys(each)) for each in zip(*rs, strict=True))
    is_versioned = len(versions) < len(_VERSIONS.get(metric, ()))
    version = f" {_VERSIONS[metric][versions[0]]}" if is_versioned else ""
    return f"R{version}" + (
        f" on {' or '.join(platforms)}" if len(platforms) < len(PLATFORMS) else ""
    )
