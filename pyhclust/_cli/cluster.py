"""Cluster the rows of a table, and write each one's label and cluster as CSV."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyhclust
from pyhclust._cli import analysis, metric
from pyhclust._cli.printing import note
from pyhclust._runtime.memory import thrifty

if TYPE_CHECKING:
    from pyhclust import Dist


def add_arguments(parser: argparse.ArgumentParser) -> None:
    analysis.add_arguments(parser)
    add = parser.add_argument_group("saving").add_argument
    add("--plot", metavar="FILE", type=Path, help="save the dendrogram, as .png, .pdf, .svg...")
    add("--heatmap", metavar="FILE", type=Path, help="save a heat map with the tree, likewise")
    add("--save", metavar="RDS", type=Path, help="save the tree for R's readRDS")


def run(arguments: argparse.Namespace) -> int:
    has_cut = arguments.k is not None or arguments.height is not None
    if not (has_cut or arguments.plot or arguments.heatmap or arguments.save):
        raise ValueError(
            "give -k or --height to cut the tree, or --plot, --heatmap or --save to keep it"
        )
    _check_outputs(arguments)
    with analysis.chosen_options(arguments):
        data, distances = _measure(arguments)
        with thrifty() if arguments.heatmap else nullcontext():  # As the heat maps' own trees.
            tree = pyhclust.hclust(distances, arguments.method)
        # What can be refused comes first, so that it leaves no file behind.
        clusters = pyhclust.cutree(tree, arguments.k, arguments.height) if has_cut else None
        if arguments.heatmap:
            from pyhclust._cli.pictures import save_heatmap

            save_heatmap(data, distances, tree, clusters, arguments)
    if arguments.save:
        pyhclust.write_rds(tree, arguments.save)
    if arguments.plot:
        from pyhclust._cli.pictures import save_dendrogram

        save_dendrogram(tree, arguments)
    if clusters is None:
        note("Clusters: none are written without -k or --height")
    else:
        from pyhclust._cli.membership import write_membership

        write_membership(clusters, sys.stdout)
    return 0


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse a file that cannot be written now, and not after the work, which may be long."""
    from pyhclust._plot.arguments import picture_path

    for option in "plot", "heatmap":
        if path := getattr(arguments, option):
            picture_path(path, f"the name after --{option}")
    taken = {Path(arguments.file).expanduser().resolve()}
    for path in filter(None, (arguments.plot, arguments.heatmap, arguments.save)):
        target = path.expanduser().resolve()
        if target in taken:
            raise ValueError(f"cannot write {path}: this command already reads or writes that file")
        if not target.parent.is_dir():
            raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
        taken.add(target)


def _measure(arguments: argparse.Namespace) -> "tuple[Any, Dist]":
    """The data, transposed and scaled, and their distances."""
    from pyhclust._distance.named import metric_named

    data = analysis.load(arguments).data
    if isinstance(data, pyhclust.Dist):
        return data, data
    data = data.T if arguments.transpose else data
    data = pyhclust.scale(data) if arguments.scale else data
    with metric.advising_options():
        return data, metric_named(arguments.metric).measure(data, **metric.given(arguments))
