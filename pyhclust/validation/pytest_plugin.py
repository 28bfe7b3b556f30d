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
    selector = shlex.quote(config.cwd_relative_nodeid(test.nodeid))
    how_to_renew = f"On a machine with R, run: pytest --record-r {selector}"
    return RecordedR(_recording_of(test), config.getoption("record_r"), how_to_renew)


def _recording_of(test: pytest.Item) -> Path:
    """A name of its own for each test, also where file names ignore case."""
    name = test.nodeid.partition("::")[2]
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:_LONGEST_NAME].strip("-")
    if plain != name:
        plain += f"-{zlib.crc32(name.encode()):08x}"
    return test.path.parent / "r_recordings" / test.path.stem / f"{plain}.json"
