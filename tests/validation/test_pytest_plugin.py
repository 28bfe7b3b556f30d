import subprocess
import sys
import tomllib

import pytest

from pyhclust.validation import _recordings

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


def run(pytester, *arguments):
    return pytester.runpytest_inprocess("-p", PLUGIN, "-p", "no:cacheprovider", *arguments)


@pytest.mark.live_r
def test_records_once_and_replays_without_r(pytester, monkeypatch):
    pytester.makepyfile(test_port=TESTS)
    run(pytester, "--record-r").assert_outcomes(passed=5)
    names = {path.name.lower() for path in pytester.path.glob("r_recordings/test_port/*")}
    assert len(names) == 5
    assert "test_draws.json" in names

    monkeypatch.setattr(_recordings, "shared_session", None)
    run(pytester).assert_outcomes(passed=5)


def test_a_missing_recording_fails_and_says_how_to_make_it(pytester):
    pytester.makepyfile(test_port=TESTS)
    result = run(pytester)
    result.assert_outcomes(failed=5)
    result.stdout.fnmatch_lines(["*is missing*run: pytest --record-r test_port.py::test_draws"])
    assert not (pytester.path / "r_recordings").exists()


def test_the_example_replays(pytester, pytestconfig):
    run(pytester, pytestconfig.rootpath / "examples/regression").assert_outcomes(passed=2)


def test_the_entry_point_has_the_modules_name(pytestconfig):
    """pytest then knows that `-p` and the entry point are one plugin."""
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["pytest11"] == {PLUGIN: PLUGIN}


def test_importing_the_plugin_loads_nothing_heavy(pytestconfig):
    code = f"import sys, {PLUGIN}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath)
    assert PLUGIN.encode() in loaded.split()
    assert not {b"numpy", b"pandas", b"numba", b"rpy2"} & set(loaded.split())
