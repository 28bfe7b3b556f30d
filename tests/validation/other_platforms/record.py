"""Record port.py with the Rs that have no rpy2 here. From the checkout:

python -m r_reference run python -m tests.validation.other_platforms.record
"""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from pyhclust._io.rds import read_node, write_rds
from pyhclust.validation import _recordings, _session, _worker
from tests.validation.other_platforms import port

PLATFORMS = ("linux-aarch64", "macos-arm64")
ANSWER = """paths <- commandArgs(TRUE)
invisible(source(paths[1], local = new.env(parent = baseenv()))$value$answer(paths[2]))
"""


class Rscript:
    """In place of the process that holds R: a new R for each call."""

    def __init__(self, platform):
        self.platform = platform

    def ask(self, request):
        with tempfile.TemporaryDirectory() as folder:
            script, message = Path(folder, "answer.R"), Path(folder, "message.rds")
            script.write_text(ANSWER)
            write_rds(request, message)
            paths = script, Path(_worker.__file__).with_suffix(".R"), message
            command = [sys.executable, "-m", "r_reference", "rscript", self.platform, *paths]
            subprocess.run(command, check=True)
            return read_node(message)

    def is_usable(self):
        return True

    renew = is_usable


def record(platform):
    _recordings._idle_sessions.clear()
    with patch.object(_session, "_Process", lambda: Rscript(platform)):
        for name in (name for name in vars(port) if name.startswith("test_")):
            path = Path(__file__).parent / platform / f"{name}.json"
            with closing(_recordings.RecordedR(path, True, "")) as r, r.following_its_r():
                getattr(port, name)(r)


if __name__ == "__main__":
    for each in PLATFORMS:
        record(each)
