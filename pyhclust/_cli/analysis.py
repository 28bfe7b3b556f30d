"""The options that `cluster` and `verify` share: which file, how to read it, how to cluster it."""

import argparse
from typing import TYPE_CHECKING

import pyhclust
from pyhclust._cli import metric
from pyhclust._cli.printing import note

if TYPE_CHECKING:
    from pyhclust._cli.source.load import Input


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a table or distance matrix: text, .xlsx, .rds or .RData; - is standard input",
    )
    _add_clustering(parser.add_argument_group("clustering"))
    _add_reading(parser.add_argument_group("reading (needed only where a message asks for it)"))


def chosen_options(arguments: argparse.Namespace) -> "pyhclust.options":
    """The settings to run under. Reading needs them too: each R parses numbers its own way."""
    return pyhclust.options(
        threads=arguments.threads, r_version=arguments.r_version, r_platform=arguments.r_platform
    )


def load(arguments: argparse.Namespace) -> "Input":
    """Read the file, not yet transposed or scaled, and say what was taken from it."""
    from dataclasses import fields

    from pyhclust._cli.source.load import describe, read_input
    from pyhclust._cli.source.options import CommandReading
    from pyhclust._distance.dist import Dist
    from pyhclust._distance.named import metric_named

    names = {field.name for field in fields(CommandReading)}
    given = {name: value for name, value in vars(arguments).items() if name in names}
    keeps_kinds = metric_named(arguments.metric).keeps_kinds
    source = read_input(arguments.file, CommandReading(**given, keeps_kinds=keeps_kinds))
    if isinstance(source.data, Dist):
        switches = [f"--{name}" for name in ("scale", "transpose") if getattr(arguments, name)]
        if misplaced := switches + metric.options_given(arguments):
            raise ValueError(
                f"{misplaced[0]} applies to data, but this file holds distances. If it is a table "
                f"of data after all, add {source.reading.advice(distances=False)}"
            )
    elif keeps_kinds:
        metric.check_kinds(source.data, arguments)
    metric.check(arguments)
    for line in describe(source):
        note(line)
    if arguments.transpose:
        note("Transposed: the columns are clustered, and their names are the labels")
    return source


def _add_clustering(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--transpose", action="store_true", help="cluster the columns, not the rows")
    add("--scale", action="store_true", help="apply R's scale, after any --transpose")
    metric.add_arguments(group)
    add(
        "--method",
        metavar="M",
        default="complete",
        help="complete (default), single, average, mcquitty, median, centroid, ward.D or ward.D2",
    )
    add("--r-version", metavar="V", help="follow an older R, such as 4.5, where versions differ")
    add("--r-platform", metavar="P", help="follow R on x86_64, linux-aarch64 or macos-arm64")
    add("--threads", metavar="N", type=int, help="the most threads to use (default: all CPUs)")
    cut = group.add_mutually_exclusive_group().add_argument
    cut("-k", type=int, help="cut the tree into K clusters")
    cut("--height", metavar="H", type=float, help="cut the tree at height H")


def _add_reading(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    switch = argparse.BooleanOptionalAction
    add("--row-names", metavar="COLUMN", help="the labels' column, by name or position from 1")
    add("--no-row-names", dest="row_names", action="store_false", help="no column holds labels")
    for option, job in (("--columns", "use only these"), ("--drop", "leave these out")):
        add(option, metavar="A,B", action="append", help=f"{job}: names, positions or ranges (2:5)")
    add("--distances", action=switch, help="the table is, or is not, a distance matrix")
    add("--header", action=switch, help="the first row does, or does not, name the columns")
    add("--short-header", action=switch, help="the header does, or does not, lack its first cell")
    add("--comment-char", metavar="C", help="the sign that starts a comment on any line")
    add("--skip", metavar="N", type=int, help="the number of lines above the table")
    add("--nrows", metavar="N", type=int, help="the number of rows of data to read")
    add("--sep", metavar="C", help="what separates cells: a character, tab or space")
    add("--dec", metavar="C", help="the decimal mark: . or ,")
    add("--thousands", metavar="C", help="the thousands separator")
    add("--na-strings", metavar="TEXT", action="append", help="a code for missing, besides NA")
    add("--fill", action="store_true", help="pad short rows with missing values")
    add("--encoding", metavar="NAME", help="the text encoding, such as cp1250 or shift_jis")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--object", metavar="NAME", help="the object of an .RData file")
