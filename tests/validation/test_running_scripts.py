"""How a port is run: where, for which R, and what it leaves behind."""

import os
import random
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
import pytest

from pyhclust import Generator, runif, set_seed
from pyhclust._runtime.settings import setting
from pyhclust.validation._scripts.r_script import live_r
from tests.validation.scripts import compared, recorded, write

live = pytest.mark.live_r


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@live
def test_pictures_open_no_window_and_leave_only_what_was_asked_for():
    figures = plt.get_fignums()
    assert (
        compared(
            "x <- 1\nplot(1); x11(); hist(1:3); dev.new(); View(x)\npdf('r.pdf'); plot(2)",
            """
        import matplotlib
        matplotlib.use("TkAgg")
        import matplotlib.pyplot as plt
        x = 1
        figure, axes = plt.subplots(2)
        plt.savefig("python.png")
        plt.show()
        """,
        ).only_in_python
        == ()
    )
    assert {path.name for path in Path().iterdir()} == {"a.R", "a.py", "r.pdf", "python.png"}
    assert plt.get_fignums() == figures


@live
def test_folders_arguments_and_modules_beside_the_script(command):
    for number in (1, 2):
        folder = Path(f"project{number}")
        (folder / "sub").mkdir(parents=True)
        (folder / "data.txt").write_text("7\n")
        (folder / "helper.py").write_text(f"NUMBER = {number}")
        write(
            f'x <- scan("data.txt"); given <- commandArgs(TRUE); n <- {number}; setwd("sub")',
            "import os, sys, helper\nx = int(open('data.txt').read()); given = sys.argv[1:]\n"
            "n = helper.NUMBER; os.chdir('sub')",
        )
        for name in ("a.R", "a.py"):
            shutil.move(name, folder)
        before = Path.cwd(), sys.argv, sys.path[:], sys.modules["__main__"], dict(os.environ)
        assert command("compare", "-C", folder, "a.R", "a.py", "--", "p q", "-k")[0] == 0
        assert before == (Path.cwd(), sys.argv, sys.path, sys.modules["__main__"], os.environ)
    status, _, messages = command("compare", folder / "a.R", folder / "a.py")
    assert status == 2
    assert "-C project2" in messages


@live
def test_the_port_follows_the_r_that_answered_unless_told_otherwise(command):
    write(
        """
        x <- (1:40)^2 / 7
        d <- dist(cbind(x, 1 / x), "minkowski", p = 3)
        e <- dist(cbind(x, x / 3))
        """,
        """
        import numpy as np
        from pyhclust import dist
        x = np.arange(1, 41) ** 2 / 7
        d = dist(np.column_stack([x, 1 / x]), "minkowski", p=3)
        e = dist(np.column_stack([x, x / 3]))
        """,
    )
    assert recorded(record=True).identical
    status, output, _ = command("compare", "a.R", "a.py", "--r-platform", "macos-arm64")
    assert status == 1
    assert "on macos-arm64, but R" in output

    recording = Path("r.json").read_text()
    Path("r.json").write_text(recording.replace('"x86_64"', '"macos-arm64"'))
    assert "the R that answered: R" in str(recorded())
    assert recorded().first.name in ("d", "e")
    Path("r.json").write_text(recording.replace('"x86_64"', "null"))
    assert "none that pyhclust knows" in str(recorded())


@live
def test_a_live_r_is_followed_in_every_thread(monkeypatch):
    monkeypatch.setattr(live_r(), "arithmetic", "macos-arm64")
    report = compared(
        'platform <- "macos-arm64"',
        """
        from concurrent.futures import ThreadPoolExecutor
        from pyhclust._runtime.settings import setting
        platform = ThreadPoolExecutor().submit(setting, "r_platform").result()
        """,
    )
    assert report.identical
    assert str(report).endswith(" on macos-arm64.")
    assert setting("r_platform") is None


@live
def test_settings_and_seeds_end_with_the_script():
    def state():
        legacy = np.random.get_state()[1].tolist()  # noqa: NPY002
        return setting("r_version"), setting("memory"), random.getstate(), legacy, np.geterr()

    set_seed(1)
    before = state()
    assert compared(
        "x <- 1",
        """
        import random, numpy as np, pyhclust
        pyhclust.options(r_version="3.4")
        kept = pyhclust.options(memory=1e9)
        pyhclust.runif(1); pyhclust.set_seed(2); random.seed(2); np.random.seed(2)
        np.seterr(all="ignore")
        x = 1
        """,
    )
    assert state() == before
    assert runif(1) == Generator(1).runif(1)


@live
def test_modules_end_with_the_script(monkeypatch):
    monkeypatch.setitem(sys.modules, "near", callers := ModuleType("near"))
    for number in (1, 2):
        (folder := Path(f"project{number}", "lib")).mkdir(parents=True)
        for file in (folder / "far.py", folder.parent / "near.py"):
            file.write_text(f"NUMBER = {number}")
        with chdir(folder.parent):
            assert compared(
                f"x <- c({number}, {number})",
                """
                import sys
                sys.path.insert(0, "lib")
                import far, near
                sys.modules["stand_in"] = sys.modules["textwrap"] = None
                x = [far.NUMBER, near.NUMBER]
                """,
            )
    assert sys.modules["near"] is callers
    assert sys.modules["textwrap"].dedent is dedent
    assert sys.modules.keys().isdisjoint({"far", "stand_in"})
