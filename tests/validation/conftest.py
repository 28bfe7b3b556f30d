import sys

import pytest

from pyhclust._cli.main import main

collect_ignore = ["mite"]  # A script, which runs when it is imported.


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `pyhclust` in an empty folder, and returns its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run
