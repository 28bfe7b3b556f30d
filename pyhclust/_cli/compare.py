"""Compare an R script with its Python port, or two values that saveRDS saved.

Both scripts are run, and their variables of the same name are compared, with _ for a dot. That
needs R and rpy2. What the scripts print goes to standard error.
"""

import argparse
from pathlib import Path

import pyhclust

_SCRIPT_OPTIONS = {"folder": "--folder", "ignore": "--ignore", "args": "a third argument"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="analysis.R, or an RDS file")
    parser.add_argument("b", metavar="B", help="analysis.py, or an RDS file")
    parser.add_argument("args", nargs="*", metavar="ARG", help="for both scripts, after --")
    parser.add_argument(
        "--tolerance",
        action="append",
        default=[],
        type=_tolerance,
        metavar="[NAME,...=]T",
        help="allow this relative difference, such as 1e-9: in the variables named, or in all",
    )
    parser.add_argument(
        "--ignore", action="append", metavar="NAME,...", help="variables not to compare"
    )
    parser.add_argument("-C", "--folder", help="run the scripts there, and find them from there")
    parser.add_argument("--r-platform", metavar="P", help="follow R there, and not the R that runs")
    parser.add_argument("--r-version", metavar="V", help="follow this version, such as 4.5")
    parser.add_argument(
        "--dist",
        metavar="D.rds",
        help="the dist or table that saved values came from: the report can name the cause",
    )


def run(arguments: argparse.Namespace) -> int:
    tolerances = {name: each for given in arguments.tolerance for name, each in given.items()}
    suffixes = {Path(path).suffix.lower() for path in (arguments.a, arguments.b)}
    compare = _compare_scripts if suffixes & {".r", ".py", ".rmd", ".ipynb"} else _compare_files
    with pyhclust.options(r_platform=arguments.r_platform, r_version=arguments.r_version):
        return 0 if compare(arguments, tolerances) else 1


def _tolerance(text: str) -> dict[str, float]:
    """The tolerance of each variable that is named. A number alone is kept under no name."""
    names, _, number = text.rpartition("=")
    try:
        return dict.fromkeys(names.split(","), float(number))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 1e-9 or pca=1e-9") from None


def _compare_scripts(arguments: argparse.Namespace, tolerances: dict[str, float]) -> bool:
    from pyhclust.validation import ScriptError, compare_scripts

    if arguments.dist is not None:
        raise ValueError("--dist is for saved trees, not for scripts")
    try:
        report = compare_scripts(
            arguments.a,
            arguments.b,
            folder=arguments.folder or ".",
            args=arguments.args,
            tolerance=tolerances,
            ignore=[name for names in arguments.ignore or () for name in names.split(",")],
        )
    except ScriptError as error:
        if error.so_far:
            print(error.so_far, flush=True)
        raise ScriptError(error.problem) from None
    print(report)
    return bool(report)


def _compare_files(arguments: argparse.Namespace, tolerances: dict[str, float]) -> bool:
    from pyhclust.validation import compare

    for name, option in _SCRIPT_OPTIONS.items():
        if getattr(arguments, name):
            raise ValueError(f"{option} is for scripts, not for saved values")
    if any(tolerances):
        raise ValueError("for saved values, --tolerance takes a number alone")
    paths = arguments.a, arguments.b
    a, b = map(pyhclust.read_rds, paths)
    d = None if arguments.dist is None else pyhclust.read_rds(arguments.dist)
    if arguments.dist is not None and not hasattr(d, "__array__"):
        raise ValueError(f"{arguments.dist} holds a {type(d).__name__}, not R's dist")
    report = compare(a, b, d, names=paths, tolerance=tolerances.get("", 0))
    print(report)
    return bool(report)
