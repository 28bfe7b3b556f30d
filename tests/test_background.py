import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.posix("job control")
def test_the_tests_of_ctrl_c_pass_when_a_script_starts_them_in_the_background():
    tests = "tests/runtime/test_long_work.py -k ctrl_c -p no:cacheprovider"
    script = f'"$0" -m pytest -m "not live_r" {tests} & wait $!'
    subprocess.run(["sh", "-c", script, sys.executable], cwd=Path(__file__).parents[1], check=True)
