"""How the tests adapt to the system and the shell that start them."""

import signal
import sys

import matplotlib
import pytest


def pytest_configure():
    # A script's `command &` ignores SIGINT, and the tests that send one would wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    matplotlib.use("agg")  # No test opens a window.


def pytest_runtest_setup(item):
    if sys.platform == "win32" and (marker := item.get_closest_marker("posix")):
        pytest.skip(f"Windows has no {marker.args[0]}")


def pytest_make_parametrize_id(val, argname):
    # pytest puts a test's name in the environment, where Windows allows 32,767 characters.
    return argname if isinstance(val, str | bytes) and len(val) > 200 else None
