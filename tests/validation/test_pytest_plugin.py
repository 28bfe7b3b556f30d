import functools
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PLUGIN = "pyhclust.validation.pytest_plugin"
TESTS = """
import pytest

@pytest.mark.parametrize("text", ["a/b", "a b", "A B", "x" * 300])
def test_text(recorded_r, text):
    assert recorded_r("text", text=text) == [text]

def test_draws(recorded_r):
    recorded_r("set.seed(1)")
    assert recorded_r("runif(1)") != recorded_r("runif(1)")
"""
GROUPED = """
import pytest

@pytest.mark.xdist_group("pair")
class TestInherited:
    @pytest.mark.parametrize("address", ["a@b", "c"])
    def test_nothing(self, recorded_r, address):
        assert not recorded_r("exists('kept') || 'package:cluster' %in% search()")[0]
        recorded_r("library(cluster); kept <- 1")
        assert list(recorded_r.packages) == ["cluster"]

def test_ungrouped(recorded_r):
    assert recorded_r("1") == 1
"""
# What `--dist loadgroup` does to IDs in pytest-xdist 3.8. Later versions leave them alone.
AS_XDIST_3_8 = """
def pytest_collection_modifyitems(items):
    for item in items:
        if group := item.get_closest_marker("xdist_group"):
            suffixed = f"{item.nodeid}@{group.args[0]}"
            item.__class__ = type("Function", (type(item),), {"nodeid": suffixed})
"""


@pytest.fixture
def run(pytester, pytestconfig, monkeypatch):
    """In a process of its own: a run in this one would unload the modules that it imports."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # Others take seconds to import.
    return functools.partial(pytester.runpytest_subprocess, "-p", PLUGIN, "-p", "no:cacheprovider")


@pytest.mark.live_r
def test_records_once_and_replays_without_r(run, pytester):
    pytester.makepyfile(test_port=TESTS)
    run("--record-r").assert_outcomes(passed=5)
    names = {path.name.lower() for path in pytester.path.glob("r_recordings/test_port/*")}
    assert len(names) == 5
    assert "test_draws.json" in names

    pytester.makeconftest("import sys; sys.modules['rpy2'] = None")
    run().assert_outcomes(passed=5)


@pytest.mark.live_r
def test_tests_inherit_nothing_and_every_scheduler_finds_their_recordings(run, pytester):
    pytester.makepyfile(test_port=GROUPED)
    run("--record-r").assert_outcomes(passed=3)
    pytester.makepyfile(as_xdist_3_8=AS_XDIST_3_8)
    run("-p", "as_xdist_3_8").assert_outcomes(passed=3)
    for scheduler in ("load", "loadscope", "loadfile", "loadgroup", "worksteal", "each"):
        run("-p", "xdist", "-n1", f"--dist={scheduler}").assert_outcomes(passed=3)


def test_tests_written_for_format_1_still_pass(run, pytester):
    shutil.copytree(Path(__file__).with_name("format_1"), pytester.path, dirs_exist_ok=True)
    pytester.makeconftest(f"import sys; sys.modules['rpy2'] = None\n{AS_XDIST_3_8}")
    run("released.py").assert_outcomes(passed=34)


def test_a_missing_recording_fails_and_says_how_to_make_it(run, pytester):
    pytester.makepyfile(test_port=TESTS)
    result = run()
    result.assert_outcomes(failed=5)
    result.stdout.fnmatch_lines(["*is missing*run: pytest --record-r test_port.py::test_draws"])
    assert not (pytester.path / "r_recordings").exists()


def test_the_example_replays(run, pytestconfig):
    run(pytestconfig.rootpath / "examples/regression").assert_outcomes(passed=2)


def test_the_entry_point_has_the_modules_name(pytestconfig):
    """pytest then knows that `-p` and the entry point are one plugin."""
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["pytest11"] == {PLUGIN: PLUGIN}


def test_importing_the_plugin_loads_nothing_heavy(pytestconfig):
    code = f"import sys, {PLUGIN}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath)
    assert PLUGIN.encode() in loaded.split()
    assert not {b"numpy", b"pandas", b"numba", b"rpy2"} & set(loaded.split())
