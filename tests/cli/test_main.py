"""Faults of the surroundings. Most need a process of their own."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import pyhclust
from pyhclust._cli import cluster
from pyhclust._cli.main import main

PACKAGE = Path(pyhclust.__file__).parent
USARRESTS = Path(__file__).parents[2] / "fixtures" / "data" / "usarrests.csv"
CLUSTER = ["cluster", str(USARRESTS), "-k", "4"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")


def start(arguments, before="true", root=PACKAGE.parent, **keywords):
    """`before` is a shell command that prepares the process."""
    command = ["sh", "-c", f'{before}; exec "$@"', "sh", sys.executable, "-m", "pyhclust"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*command, *arguments], cwd=root, text=True, **pipes | keywords)


def finish(process):
    out, said = process.communicate()
    assert "Traceback" not in said
    assert "Exception ignored" not in said
    return process.returncode, out, said


@pytest.fixture
def expected(capsys):
    assert main(CLUSTER) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["--version"], ["cluster", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pyhclust", *arguments]
    done = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True, check=True)
    assert "pyhclust" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (KeyboardInterrupt(), 130, ""),
        (MemoryError(), 2, "out of memory"),
        (KeyError("x"), 2, "a fault in pyhclust"),
    ],
)
def test_no_exception_escapes(monkeypatch, capsys, error, status, said):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(pyhclust, "hclust", fail)
    assert main(CLUSTER) == status
    assert said in capsys.readouterr().err


@on_linux
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    status, _, said = finish(start(CLUSTER, stdout=writer))
    os.close(writer)
    assert status == 141
    assert "error" not in said


@on_linux
def test_a_full_disk():
    status, _, said = finish(start(CLUSTER, "exec > /dev/full"))
    assert status == 2
    assert "No space left" in said


@on_linux
def test_notes_that_cannot_be_written_do_not_stop_the_work(expected):
    assert finish(start(CLUSTER, "exec 2> /dev/full"))[:2] == (0, expected)


@on_linux
def test_a_failed_plot_leaves_the_old_file(tmp_path):
    path = tmp_path / "tree.png"
    assert main([*CLUSTER, "--plot", str(path)]) == 0
    old = path.read_bytes()
    status, out, said = finish(start([*CLUSTER, "--plot", str(path)], "ulimit -f 4"))
    assert (status, out) == (2, "")
    assert "tree.png: File too large" in said
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


@on_linux
def test_an_endless_line_is_refused_under_a_cap_on_memory():
    capped = "ulimit -v 2000000; export OPENBLAS_NUM_THREADS=1"
    status, _, said = finish(start(["cluster", "/dev/zero", "-k", "2"], capped))
    assert status == 2
    assert "cannot read /dev/zero" in said


@on_linux
def test_two_first_runs_at_once(tmp_path, expected):
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for process in [start(CLUSTER, env=fresh) for _ in range(2)]:
        assert finish(process)[:2] == (0, expected)
    assert any(tmp_path.rglob("*.nbc"))
    assert finish(start(CLUSTER, env=fresh))[:2] == (0, expected)


@on_linux
def test_an_install_with_no_writable_cache(tmp_path, expected):
    copy = shutil.copytree(PACKAGE, tmp_path / "pyhclust", ignore=lambda *_: ["__pycache__"])
    for module in [*copy.rglob("__init__.py")]:
        module.with_name("__pycache__").touch()  # Unlike a mode, a file in the way stops root too.
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], "/dev/null")
    assert finish(start(CLUSTER, root=tmp_path, env=os.environ | nowhere))[:2] == (0, expected)
    assert not any(tmp_path.rglob("*.nbc"))


def test_greek_labels_survive_a_pipe_with_a_narrow_code_page(tmp_path):
    """Windows gives a pipe such a code page, and PYTHONIOENCODING does so anywhere."""
    for name, points in (("a", [0, 1, 5]), ("b", [0, 4, 5])):
        d = pyhclust.dist(pd.DataFrame({"x": points}, ["βθ", "δπ", "λμ"]))
        pyhclust.write_rds(pyhclust.hclust(d), tmp_path / f"{name}.rds")
    (tmp_path / "x.csv").write_text("n,λμ\nβθ,1\nδπ,2\n", "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "pyhclust", *arguments]
        narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, cwd=PACKAGE.parent, env=narrow, capture_output=True)

    assert "δπ".encode() in run("compare", tmp_path / "a.rds", tmp_path / "b.rds").stdout
    done = run("cluster", tmp_path / "x.csv", "-k", "1")
    assert "βθ".encode() in done.stdout
    assert "λμ".encode() in done.stderr


@pytest.mark.parametrize(("file", "status"), [(None, 141), ("a?.rds", 2)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, capsys, file, status):
    def fail(arguments):
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument", file)

    monkeypatch.setattr(cluster, "run", fail)
    assert main(CLUSTER) == status
    assert bool(capsys.readouterr().err) == (status == 2)
