import gc
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def r(request):
    """Live R. A test that needs it fails, and is never skipped, where R is missing."""
    marker = request.node.get_closest_marker("r_package")
    return _session_with(marker and marker.args[0])


@cache
def _session_with(package):
    """Each reset keeps what R's profile loaded, which for vegan saves every test a second."""
    from pyhclust.validation._session import RSession

    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        if package:
            profile = Path(folder, "profile.R")
            profile.write_text(f"invisible(loadNamespace('{package}'))\n")
            patch.setenv("R_PROFILE_USER", str(profile))
        return RSession()


@pytest.fixture(autouse=True, scope="session")
def _large_routes_at_once():
    """Which route a test takes must not depend on what has been compiled before."""
    from pyhclust._linkage import plan

    plan._MOST_WHILE_UNCOMPILED = 0


@pytest.fixture(autouse=True)
def _fresh_r(request):
    """No test inherits the variables, packages or seed of another, or of a wider fixture."""
    if "r" in request.fixturenames:
        request.getfixturevalue("r").reset()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_live_doctest = item.name.endswith(
            (".RSession", ".assert_matches_r", ".compare_scripts", ".assert_scripts_identical")
        )
        if is_live_doctest or "r" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.live_r)


def pytest_collection_finish():
    gc.freeze()  # Or each full collection of garbage would walk all the tests and libraries.


def pytest_terminal_summary(terminalreporter, config):
    if "not live_r" not in config.getoption("markexpr"):
        return
    left_out = Counter(
        item.location[0]
        for item in terminalreporter.stats.get("deselected", ())
        if item.get_closest_marker("live_r")
    )
    terminalreporter.section("left out: every test against live R")
    for file, count in left_out.items():
        terminalreporter.line(f"{count:5} in {file}")
    terminalreporter.line("To fetch R and run them too: python -m r_reference test")
