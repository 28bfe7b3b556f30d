"""Cluster the rows of a table, and write each one's label and cluster as CSV."""

import argparse
import sys
from typing import TYPE_CHECKING

import pyhclust
from pyhclust._cli import analysis

if TYPE_CHECKING:
    from pyhclust import Hclust


def add_arguments(parser: argparse.ArgumentParser) -> None:
    analysis.add_arguments(parser)
    add = parser.add_argument_group("saving").add_argument
    add("--plot", metavar="PNG", help="save the dendrogram (.png, .pdf or .svg)")
    add("--save", metavar="RDS", help="save the tree for R's readRDS")


def run(arguments: argparse.Namespace) -> int:
    with pyhclust.options(threads=arguments.threads):
        tree = _grow_tree(arguments)
    clusters = pyhclust.cutree(tree, arguments.k, arguments.height)
    sys.stdout.write(clusters.to_csv(header=["cluster"], index_label="label"))
    return 0


def _grow_tree(arguments: argparse.Namespace) -> "Hclust":
    data = analysis.load(arguments).data
    if not isinstance(data, pyhclust.Dist):
        data = data.T if arguments.transpose else data
        data = pyhclust.scale(data) if arguments.scale else data
        data = pyhclust.dist(data, arguments.metric, p=arguments.p, r_version=arguments.r_version)
    return pyhclust.hclust(data, arguments.method)
