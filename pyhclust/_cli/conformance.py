"""Score pyhclust on this machine, or your own function, against R's recorded answers.

FUNCTION(d, method) gets R's distances, as a vector in the order of SciPy's pdist, and R's name
of a linkage. It returns an Hclust or a SciPy linkage matrix, or raises NotImplementedError. If
it has a parameter named points, that gets the table when d is its plain Euclidean distances, and
None otherwise.
"""

import argparse
import pkgutil
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from pyhclust._cli.printing import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--implementation",
        metavar="MODULE:FUNCTION",
        help="the function to score; the module may be in the current folder",
    )
    add(
        "--r-platform",
        metavar="P",
        help="score against R on x86_64 (the default), linux-aarch64 or macos-arm64",
    )
    add("--explain", action="store_true", help="explain each result that is not identical")


def run(arguments: argparse.Namespace) -> int:
    from pyhclust._options import options
    from pyhclust.validation._conformance.scoring import KEY, score, score_pyhclust

    name = arguments.implementation
    # The user's function may print.
    with options(r_platform=arguments.r_platform), redirect_stdout(sys.stderr):
        scorecard = score_pyhclust() if name is None else score(_imported(name))
    failures = scorecard.failures
    for result in failures if arguments.explain else ():
        print(f"{result.step} on {result.case}: {result.outcome}\n{result.explanation}\n")
    print(scorecard, flush=True)
    if failures and not arguments.explain:
        for result in [each for each in failures if each.outcome == "error"][:1]:
            note(f"The first error, for {result.step} on {result.case}: {result.explanation}")
        note(f"{KEY} Add --explain for each case.")
    return 1 if failures else 0


def _imported(name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(":")
    if not (module and function):
        raise ValueError(f"--implementation must be MODULE:FUNCTION, not {name!r}")
    sys.path.insert(0, str(Path.cwd()))
    try:
        found: Callable[..., Any] = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise ImportError(
            f"cannot import {name} ({type(error).__name__}: {error}). For the function f in "
            "folder/code.py, write folder.code:f"
        ) from error
    if not callable(found):
        raise TypeError(f"{name} is not a function")
    return found
