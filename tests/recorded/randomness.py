"""Random numbers, and `kmeans`, which starts from them."""

from functools import partial
from itertools import product

import numpy as np

from pyhclust import Generator, kmeans
from tests.recorded.case import Case, draws, reals

_PARTS = ("cluster", "centers", "totss", "withinss", "tot.withinss", "betweenss", "size", "iter")
_FIT = "kmeans({}, iter.max = 50, nstart = nstart, algorithm = '{}')[c" + repr(_PARTS) + "]"


def _draw(function, **arguments):
    return getattr(Generator(1), function)(**arguments)


def _draw_case(function, detail, c_functions=(), **arguments):
    listed = ", ".join(f"{name} = {name}" for name in arguments)
    code, python = f"set.seed(1); {function}({listed})", partial(_draw, function)
    return Case(f"{function}/{detail}", code, python, arguments, c_functions)


def _kmeans(algorithm, x, k, nstart):
    """`x` is a stack of tables, which share one stream of random numbers."""
    generator = Generator(1)
    fits = [kmeans(table, k, 50, nstart, algorithm, generator=generator) for table in x]
    return tuple(getattr(fit, part.replace(".", "_")) for fit in fits for part in _PARTS)


def cases():
    yield _draw_case("runif", "standard", n=5000)
    yield _draw_case("runif", "range", n=5000, min=0.3, max=1.7)
    yield _draw_case("runif", "vectors", n=5000, min=[0.1, -1e300, 2, np.nan], max=[2, 3e300, 7])
    yield _draw_case("rnorm", "standard", ("log",), n=50_000)
    yield _draw_case("rnorm", "mean and sd", ("log",), n=5000, mean=0.3, sd=1.7)
    yield _draw_case("rnorm", "vectors", ("log",), n=5000, mean=[0.1, 1e-310], sd=[0, 0.7, 3e-310])
    weights = (1 + draws(1, 3, 300)) / 10
    yield _draw_case("sample", "shuffle", x=1000)
    yield _draw_case("sample", "a huge population", x=1e12, size=100)
    yield _draw_case("sample", "weights", x=300, size=300, prob=weights)
    yield _draw_case("sample", "few weights", x=30, size=3000, replace=True, prob=weights[:30])
    yield _draw_case("sample", "Walker's method", x=300, size=3000, replace=True, prob=weights)

    # Only a near tie shows how a distance or a moved centre was rounded, so it takes many tables.
    stacks = {
        "many small tables of tenths": (draws(2, 4, 1000, 18, 3) / 10, 5, 1),
        "wider tenths": (draws(3, 2, 200, 30, 7) / 10, 4, 1),
        "plain": (reals(4, 3, 300, 4), 6, 5),
        "two clusters": (reals(5, 3, 100, 2), 2, 1),
        "one cluster": (reals(6, 3, 100, 2), 1, 1),
        "wide": (reals(7, 2, 200, 40), 5, 2),
        "long tenths": (draws(8, 30, 1, 5000, 6) / 10, 8, 2),
        "far from zero": (1e9 + reals(9, 3, 100, 6), 4, 2),
        "squares underflow": (1e-158 * reals(10, 3, 100, 6), 4, 2),
        "huge": (1e12 * reals(11, 3, 100, 6), 4, 2),
    }
    for (name, (x, k, nstart)), algorithm in product(
        stacks.items(), ("Hartigan-Wong", "Lloyd", "MacQueen")
    ):
        fit = _FIT.format("x[i, , ], k", algorithm)
        code = f"set.seed(1); lapply(seq_len(nrow(x)), function(i) {fit})"
        inputs = {"x": x, "k": k, "nstart": nstart}
        yield Case(f"kmeans {algorithm}/{name}", code, partial(_kmeans, algorithm), inputs)
