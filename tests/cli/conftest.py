import csv
import io
import shlex
from pathlib import Path

import pytest

from pyhclust import read_rds
from pyhclust._cli.main import main


class Cluster:
    """Runs `pyhclust cluster` in an empty folder, on a path or on a file with the given content."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, source, options="", status=0):
        """The rows that it prints. `said` is then its standard error."""
        if not isinstance(source, Path):
            Path("table.csv").write_bytes(source.encode() if isinstance(source, str) else source)
            source = Path("table.csv")
        found = main(["cluster", str(source), *shlex.split(options)])
        out, self.said = self._capsys.readouterr()
        assert found == status, self.said
        return [*csv.reader(io.StringIO(out))][1:]

    def tree(self, source, options=""):
        self(source, f"{options} --save tree.rds")
        return read_rds("tree.rds")

    def refusal(self, source, options=""):
        assert self(source, f"{options} -k 1", status=2) == []
        return self.said


@pytest.fixture
def cluster(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Cluster(capsys)
