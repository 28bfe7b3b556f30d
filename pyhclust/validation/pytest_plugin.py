"""The `recorded_r` fixture. pytest imports this in every project, so it loads nothing heavy."""

import re
import shlex
import zlib
from collections.abc import Iterator
from contextlib import closing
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
def recorded_r(request: pytest.FixtureRequest) -> "Iterator[RecordedR]":
    """`recorded_r(code, **values)` is R's answer: replayed, or with --record-r, made and saved."""
    from pyhclust.validation._recordings import RecordedR

    config, test = request.config, request.node
    name, start = _name_in_file(test), config.invocation_params.dir
    file = test.path.relative_to(start) if test.path.is_relative_to(start) else test.path
    selector = shlex.quote(f"{file}::{name}")
    how_to_renew = f"On a machine with R, run: pytest --record-r {selector}"
    path, record = _recording_of(test.path, name), config.getoption("record_r")
    if not record and not path.exists():
        # Format 1 named a recording after the node's ID, with any suffix.
        suffixed = _recording_of(test.path, test.nodeid.partition("::")[2])
        path = suffixed if suffixed.exists() else path
    with closing(RecordedR(path, record, how_to_renew)) as recorded, recorded.following_its_r():
        yield recorded


def _name_in_file(test: pytest.Item) -> str:
    """The test's class and name. Its node ID would not do, as pytest-xdist may add to that."""
    names = [node.name for node in test.listchain() if isinstance(node, pytest.Class)]
    return "::".join([*names, test.name])


def _recording_of(module: Path, name: str) -> Path:
    """The file of a test's recording. No two tests share one, even where case is ignored."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:_LONGEST_NAME].strip("-")
    if plain != name:
        plain += f"-{zlib.crc32(name.encode()):08x}"
    return module.parent / "r_recordings" / module.stem / f"{plain}.json"
