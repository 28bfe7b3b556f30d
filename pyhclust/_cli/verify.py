"""Run cluster's analysis here and in R, and report the first stage that differs.

The stages are read, scale, dist, hclust and cutree. It needs R and rpy2.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import pyhclust
from pyhclust._cli import analysis, metric


def add_arguments(parser: argparse.ArgumentParser) -> None:
    analysis.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder, analysis.chosen_options(arguments):
        arguments.file = str(_readable_twice(arguments.file, Path(folder)))
        try:
            version = _verify(arguments)
        except AssertionError as difference:
            print(difference)
            return 1
    print(f"pyhclust and R {version} are identical.")
    return 0


def _readable_twice(file: str, folder: Path) -> Path:
    from pyhclust._cli.source.load import open_input

    path, copy = Path(file).expanduser(), folder / "input"
    if file != "-" and not (path.is_fifo() or path.is_char_device()):
        return path
    with open_input(file) as stream, copy.open("wb") as out:
        shutil.copyfileobj(stream, out)
    return copy


def _verify(arguments: argparse.Namespace) -> str:
    from pyhclust._cli.source.check import check_reading
    from pyhclust.validation._live import StageCheck
    from pyhclust.validation._session import shared_session
    from pyhclust.validation._which_r import following

    check = StageCheck(shared_session(), print)
    with following(check.r), metric.advising_options():
        source = analysis.load(arguments)
        if not check_reading(check, Path(arguments.file), source):
            print("read: not compared, since R itself has no reader for this format")
        data = source.data
        check.analysis(
            data.T if arguments.transpose and not isinstance(data, pyhclust.Dist) else data,
            arguments.method,
            arguments.metric,
            arguments.scale,
            arguments.k,
            arguments.height,
            given=metric.given(arguments),
        )
    return check.r.version
