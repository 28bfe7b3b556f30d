"""The commands that check a port, beside the work that they cannot do without."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks.timing import Row, race
from tests.cases import table

_PYHCLUST = sys.executable, "-m", "pyhclust"
_IN_R = "write.csv(cutree(hclust(dist(scale(read.csv('x.csv')))), 4))"


def _run(folder: Path, *commands: tuple[Any, ...], check: bool = True) -> None:
    for command in commands:
        subprocess.run(command, cwd=folder, capture_output=True, check=check)


def _row(case: str, folder: Path, arguments: str, peers: dict[str, Any]) -> Row:
    """A command that finds a difference fails, which is the check."""
    ours = partial(_run, folder, (*_PYHCLUST, *arguments.split()))
    row = race("Commands that check", case, ours, peers, id)
    row.peak_bytes = None
    return row


def beside_their_parts() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        for port in "survey", "gene_modules":
            folder = shutil.copytree(f"examples/ports/{port}", Path(scratch, port))
            both = partial(_run, folder, ("Rscript", "analysis.R"), (sys.executable, "analysis.py"))
            arguments = "compare analysis.R analysis.py"
            yield _row(f"compare, the port `{port}`", folder, arguments, {"both scripts": both})

        folder, options = Path(scratch), "x.csv --scale -k 4"
        cluster = *_PYHCLUST, "cluster", *options.split()
        peers = {"both analyses": partial(_run, folder, ("Rscript", "-e", _IN_R), cluster)}
        for n in 150, 6_000:
            frame = pd.DataFrame(table("one_decimal", n, 12)).add_prefix("v")
            frame.to_csv(folder / "x.csv", index=False)
            yield _row(f"verify, {n:,} x 12", folder, f"verify {options}", peers)

    of_scipy = *_PYHCLUST, "conformance", "--implementation", "examples.adapters:scipy_linkage"
    peers = {"scoring SciPy": partial(_run, Path(), of_scipy, check=False)}
    yield _row("conformance", Path(), "conformance", peers)
