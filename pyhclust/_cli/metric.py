"""`--metric` and the options that some metrics take."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# For each argument of a metric: its option, its default, and what it is for.
_OPTIONS: dict[str, tuple[str, object, str]] = {
    "p": ("-p", 2.0, "--metric minkowski"),
    "binary": ("--binary", False, "vegan's metrics, such as --metric jaccard"),
    "na_rm": ("--na-rm", False, "vegan's metrics, such as --metric bray"),
    "pseudocount": ("--pseudocount", 0.0, "--metric aitchison"),
}
_DEFAULT = "euclidean"


def add_arguments(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--metric",
        metavar="M",
        default=_DEFAULT,
        help="of dist: euclidean (default), maximum, manhattan, canberra, binary or minkowski. Of "
        "daisy: gower, which keeps columns of text. Of "
        "vegan: bray, jaccard, kulczynski, horn, morisita, chao, cao, binomial, clark, altGower, "
        "chord, hellinger, chisq, aitchison, vegan-canberra, vegan-gower, vegan-euclidean or "
        "vegan-manhattan",
    )
    add("-p", type=float, help="the power of the minkowski metric (default 2)")
    add("--binary", action="store_true", help="give a metric of vegan's only presences")
    add("--na-rm", action="store_true", help="let a metric of vegan's skip missing values")
    add("--pseudocount", metavar="C", type=float, help="what aitchison adds to each value")
    group.set_defaults(**{name: default for name, (_, default, _) in _OPTIONS.items()})


def options_given(arguments: argparse.Namespace) -> list[str]:
    """The options for the metric that are not at their defaults, by their flags."""
    metric = ["--metric"] if arguments.metric != _DEFAULT else []
    return metric + [_OPTIONS[name][0] for name in given(arguments)]


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    """The metric's arguments that are not at their defaults."""
    values = {name: getattr(arguments, name) for name in _OPTIONS}
    return {name: value for name, value in values.items() if value != _OPTIONS[name][1]}


def check(arguments: argparse.Namespace) -> None:
    from pyhclust._distance.named import metric_named

    taken = metric_named(arguments.metric).defaults
    for name in given(arguments):
        if name not in taken:
            option, _, purpose = _OPTIONS[name]
            raise ValueError(f"{option} applies only to {purpose}")


def check_kinds(frame: "pd.DataFrame", arguments: argparse.Namespace) -> None:
    """Scaling, or transposing a mixture, would lose what kind each column is."""
    kinds = ["number" if dtype.kind in "iuf" else dtype.kind for dtype in frame.dtypes]
    others = [name for name, kind in zip(frame.columns, kinds, strict=True) if kind != "number"]
    if arguments.scale and others:
        raise ValueError(
            f"--scale needs numbers, but column {others[0]!r} holds none. Leave --scale out: "
            "gower divides each column by its range anyway"
        )
    if arguments.transpose and len(set(kinds)) > 1:
        raise ValueError(
            f"--transpose needs columns of one kind, but column {others[0]!r} is unlike some "
            "others. Pick those of one kind with --columns or --drop"
        )


@contextmanager
def advising_options() -> Iterator[None]:
    """A metric's errors advise arguments, which a command takes as options."""
    try:
        yield
    except ValueError as error:
        text = str(error).replace("na_rm=True", "--na-rm").replace("a pseudocount", "--pseudocount")
        error.args = (text,) if text != str(error) else error.args
        raise
