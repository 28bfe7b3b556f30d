"""Explain how two values, saved by R's saveRDS or by cluster --save, differ."""

import argparse
from typing import Any

import pyhclust


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A.rds")
    parser.add_argument("b", metavar="B.rds")
    parser.add_argument(
        "--dist", metavar="D.rds", help="R's dist: with it, the report can name the cause"
    )
    parser.add_argument("--tolerance", type=float, default=0, help="a relative one")


def run(arguments: argparse.Namespace) -> int:
    from pyhclust.validation import compare

    paths = arguments.a, arguments.b
    a, b = map(pyhclust.read_rds, paths)
    d = None if arguments.dist is None else _read(arguments.dist, pyhclust.Dist)
    report = compare(a, b, d, names=paths, tolerance=arguments.tolerance)
    print(report)
    return 0 if report else 1


def _read(path: str, kind: type) -> Any:
    value = pyhclust.read_rds(path)
    if not isinstance(value, kind):
        raise ValueError(f"{path} holds a {type(value).__name__}, not R's {kind.__name__.lower()}")
    return value
