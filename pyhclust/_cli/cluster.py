"""Cluster the rows of a table, and write each one's label and cluster as CSV."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import pyhclust
from pyhclust._cli import analysis, metric
from pyhclust._cli.printing import note

if TYPE_CHECKING:
    from pyhclust import Hclust

_PICTURES = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    analysis.add_arguments(parser)
    add = parser.add_argument_group("saving").add_argument
    add("--plot", metavar="PNG", type=Path, help="save the dendrogram (.png, .pdf or .svg)")
    add("--save", metavar="RDS", type=Path, help="save the tree for R's readRDS")


def run(arguments: argparse.Namespace) -> int:
    has_cut = arguments.k is not None or arguments.height is not None
    if not (has_cut or arguments.plot or arguments.save):
        raise ValueError("give -k or --height to cut the tree, or --plot or --save to keep it")
    _check_outputs(arguments)
    with analysis.chosen_options(arguments):
        tree = _grow_tree(arguments)
    # The cut comes first, so that a wrong one leaves no file behind.
    clusters = pyhclust.cutree(tree, arguments.k, arguments.height) if has_cut else None
    if arguments.save:
        pyhclust.write_rds(tree, arguments.save)
    if arguments.plot:
        _save_plot(tree, arguments)
    if clusters is None:
        note("Clusters: none are written without -k or --height")
    else:
        from pyhclust._cli.membership import write_membership

        write_membership(clusters, sys.stdout)
    return 0


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before the work, which may be long."""
    if arguments.plot and arguments.plot.suffix.lower() not in _PICTURES:
        raise ValueError(f"the name after --plot must end in one of {', '.join(_PICTURES)}")
    taken = {Path(arguments.file).expanduser().resolve()}
    for path in filter(None, (arguments.plot, arguments.save)):
        target = path.expanduser().resolve()
        if target in taken:
            raise ValueError(f"cannot write {path}: this command already reads or writes that file")
        if not target.parent.is_dir():
            raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
        taken.add(target)


def _grow_tree(arguments: argparse.Namespace) -> "Hclust":
    from pyhclust._distance.named import metric_named

    data = analysis.load(arguments).data
    if not isinstance(data, pyhclust.Dist):
        data = data.T if arguments.transpose else data
        data = pyhclust.scale(data) if arguments.scale else data
        with metric.advising_options():
            data = metric_named(arguments.metric).measure(data, **metric.given(arguments))
    return pyhclust.hclust(data, arguments.method)


def _save_plot(tree: "Hclust", arguments: argparse.Namespace) -> None:
    from matplotlib import pyplot

    from pyhclust._io.atomic import atomic_write

    pyplot.switch_backend("agg")  # No window opens, and no display is needed.
    pyhclust.plot(tree, k=arguments.k, h=arguments.height)
    try:
        with atomic_write(arguments.plot) as file:
            pyplot.savefig(file, format=arguments.plot.suffix[1:])
    finally:
        pyplot.close()
