"""`cutreeDynamic`, on ordinary tables and where the last bits of R's sums and means decide."""

from functools import partial

import numpy as np

from pyhclust import cutreeDynamic, dist, hclust
from tests.recorded.case import Case, draws, one_of, reals

_ARGUMENTS = {
    "default": {},
    "deep": {"deepSplit": 4},
    "anywhere": {"deepSplit": 3, "pamRespectsDendro": False, "maxPamDist": 0},
    "medoids": {"deepSplit": 2, "useMedoids": True},
    "tree": {"method": "tree", "deepSplit": True},
}


def cases():
    for name, x in ("reals", reals(1, 200, 3)), ("tenths", draws(4, 6, 150, 3) / 10):
        for label, arguments in _ARGUMENTS.items():
            yield _case(f"ordinary/{name}, {label}", x, "average", minClusterSize=4, **arguments)

    # The tree only gives the shape here. Its distances are replaced by some whose means tie.
    x, chain = reals(2, 120, 2), np.arange(120.0) ** 2
    lax = {"minClusterSize": 7, "minAbsGap": -9, "maxAbsCoreScatter": 9, "pamRespectsDendro": False}
    for seed in range(6):
        value = 1.5 + reals(seed, 1)[0]
        level = np.full((120, 120), value)
        close_calls = {
            "scatter": {"distM": level, "maxAbsCoreScatter": value},
            "reach": {"distM": level, "maxPamDist": 0},
            "oldest": {"distM": level, "maxPamDist": 9, "pamRespectsDendro": True},
            "nearest": {"distM": one_of(seed, [0.1, 0.7], 120, 120)},
        }
        close_calls["medoid"] = {**close_calls["nearest"], "useMedoids": True}
        for label, arguments in close_calls.items():
            yield _case(f"close calls/{label} {seed}", x, "single", **lax | arguments)
        one_cluster = {"distM": level, "cutHeight": 100, "maxPamDist": value}
        yield _case(f"close calls/farthest {seed}", chain, "single", **lax | one_cluster)


def _case(name, x, linkage, **arguments):
    def cut(x, distM=None, **arguments):
        d = dist(x, "manhattan")
        return cutreeDynamic(hclust(d, linkage), distM=d if distM is None else distM, **arguments)

    # Text goes into the code, and all else among the inputs.
    method = arguments.pop("method", "hybrid")
    passed = {"distM": "as.matrix(d)", "method": repr(method)} | {key: key for key in arguments}
    listed = ", ".join(f"{key} = {value}" for key, value in passed.items())
    code = (
        f"d <- dist(x, 'manhattan'); tree <- hclust(d, '{linkage}'); "
        f"capture.output(found <- dynamicTreeCut::cutreeDynamic(tree, {listed})); found"
    )
    return Case(name, code, partial(cut, method=method), {"x": x, **arguments})
