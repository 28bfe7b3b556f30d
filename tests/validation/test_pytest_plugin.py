import functools
import subprocess
import sys
import tomllib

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


@pytest.fixture
def run(pytester, pytestconfig, monkeypatch):
    """In a process of its own: a run in this one would unload the modules that it imports."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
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
