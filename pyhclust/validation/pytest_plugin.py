"""The `recorded_r` fixture. pytest imports this in every project, so it loads nothing heavy."""

import re
import shlex
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pyhclust.validation._recordings import RecordedR

_LONGEST_NAME = 80


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("pyhclust").addoption(
        "--record-r",
        action="store_true",
        help="run R for the recorded_r fixture, and save its answers in r_recordings/",
    )


@pytest.fixture
def recorded_r(request: pytest.FixtureRequest) -> "RecordedR":
    """`recorded_r(code, **values)` is R's answer: replayed, or with --record-r, made and saved."""
    from pyhclust.validation._recordings import RecordedR

    config, test = request.config, request.node
    name, start = test.nodeid.partition("::")[2], config.invocation_params.dir
    file = test.path.relative_to(start) if test.path.is_relative_to(start) else test.path
    selector = shlex.quote(f"{file}::{name}")
    how_to_renew = f"On a machine with R, run: pytest --record-r {selector}"
    return RecordedR(_recording_of(test.path, name), config.getoption("record_r"), how_to_renew)


def _recording_of(module: Path, name: str) -> Path:
    """A name of its own for each test, also where file names ignore case."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:_LONGEST_NAME].strip("-")
    if plain != name:
        plain += f"-{zlib.crc32(name.encode()):08x}"
    return module.parent / "r_recordings" / module.stem / f"{plain}.json"
