"""Install as a new user would, into empty environments with no R, and run the main jobs.

The wheel goes on the oldest Python and libraries that pyproject.toml allows, and the last commit,
from a git URL, on the newest. The oldest Numba also compiles the large engine, `cor` and `kmeans`,
and checks them against R's recorded answers. With `--tests`, each runs all the tests without R.

    PYTHONPATH=. python .ci/installs.py [--tests]
"""

import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from r_reference.environments import CHECKOUT, conda_environment, uv

OLDEST_PYTHON, NEWEST_PYTHON = "3.11", "3.15"
WITH_TESTS = "--tests" in sys.argv
ON_THE_OLDEST = ["tests/recorded", "-k", "every_route or (statistics and cor) or kmeans"]


def built_wheel(folder):
    uv("build", "--out-dir", folder)
    (wheel,) = folder.glob("*.whl")
    with ZipFile(wheel) as archive:
        strays = [name for name in archive.namelist() if not name.startswith("pyhclust")]
    assert not strays, f"the wheel holds {strays}"
    return wheel


def check_install(folder, python, source, resolution):
    def run(program, *arguments, cwd=folder):
        programs = folder / "venv" / "bin"
        variables = {"PATH": f"{programs}:/usr/bin:/bin", "HOME": str(folder)}
        command = [programs / program, *arguments]
        done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, f"Python {python}: {command}\n{done.stdout}{done.stderr}"
        return done.stdout

    uv("venv", "--python", conda_environment([f"python={python}"]), folder / "venv")
    install = ["pip", "install", "--python", folder / "venv", "--resolution", resolution]
    # Naming pyproject.toml makes its dependencies direct ones, which "lowest-direct" acts on.
    direct = ["--requirements", "pyproject.toml"] if resolution == "lowest-direct" else []
    uv(*install, source, *direct)

    shutil.copy(CHECKOUT / "fixtures" / "data" / "usarrests.csv", folder)
    table = run("pyhclust", "cluster", "usarrests.csv", "--scale", "-k", "4", "--plot", "tree.png")
    sizes = Counter(line.rpartition(",")[2] for line in table.splitlines()[1:])
    assert sizes == {"1": 8, "2": 11, "3": 21, "4": 10}, sizes
    assert (folder / "tree.png").read_bytes().startswith(b"\x89PNG")
    run("pyhclust", "conformance")

    if WITH_TESTS or python == OLDEST_PYTHON:
        uv(*install, f"pyhclust[test] @ {source}", *direct, *(["--extra=test"] if direct else []))
        chosen = ["-m", "not live_r"] if WITH_TESTS else ON_THE_OLDEST
        print(run("python", "-c", "import numba; print('Numba', numba.__version__)"), end="")
        print(run("pytest", "-q", *chosen, cwd=CHECKOUT))
    print(f"Python {python}, {resolution} versions, from {source}: passed")


with TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
    scratch = Path(name)
    installs = [
        (scratch / "oldest", OLDEST_PYTHON, built_wheel(scratch).as_uri(), "lowest-direct"),
        (scratch / "newest", NEWEST_PYTHON, f"git+{CHECKOUT.as_uri()}", "highest"),
    ]
    checks = [pool.submit(check_install, *install) for install in installs]
    if faults := [check.exception() for check in checks if check.exception()]:
        raise ExceptionGroup("an install does not work", faults)
