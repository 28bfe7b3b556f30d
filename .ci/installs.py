"""Install as a new user would, into empty environments with no R, and run the main jobs.

The wheel goes on the oldest Python and libraries that pyproject.toml allows, and the last commit,
from a git URL, on the newest. Each runs the commands and a whole port, outside the checkout.

The oldest then collects the tests of the source distribution, and runs those that hold the large
engine, `cor` and `kmeans` to R's recorded answers. With `--tests`, it runs all that need no R.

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
SAMPLE = "test_recorded and (every_route or (statistics and cor) or kmeans)"


class Environment:
    def __init__(self, folder, python, *requirements):
        self.folder, self.python = folder, python
        uv("venv", "--python", conda_environment([f"python={python}"]), folder / "venv")
        self.install(*requirements)

    def install(self, *requirements):
        uv("pip", "install", "--python", self.folder / "venv", *requirements)

    def run(self, program, *arguments, cwd=None):
        programs = self.folder / "venv" / "bin"
        variables = {"PATH": f"{programs}:/usr/bin:/bin", "HOME": str(self.folder)}
        command = [programs / program, *arguments]
        done = subprocess.run(
            command, cwd=cwd or self.folder, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, f"Python {self.python}: {command}\n{done.stdout}{done.stderr}"
        return done.stdout


def built(folder):
    """The unpacked source distribution, and the wheel that is built from it."""
    uv("build", "--out-dir", folder)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    uv("tool", "run", "twine", "check", "--strict", sdist, wheel)
    with ZipFile(wheel) as archive:
        strays = [name for name in archive.namelist() if not name.startswith("pyhclust")]
    assert not strays, f"the wheel holds {strays}"

    subprocess.run(["tar", "--extract", "--file", sdist], cwd=folder, check=True)
    source = folder / sdist.name.removesuffix(".tar.gz")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=CHECKOUT, text=True).splitlines()
    missing = [name for name in tracked if not (source / name).exists()]
    assert not missing, f"the source distribution lacks {missing}"
    return source, wheel


def check_main_jobs(environment):
    folder, run = environment.folder, environment.run
    shutil.copy(CHECKOUT / "fixtures" / "data" / "usarrests.csv", folder)
    table = run("pyhclust", "cluster", "usarrests.csv", "--scale", "-k", "4", "--plot", "tree.png")
    sizes = Counter(line.rpartition(",")[2] for line in table.splitlines()[1:])
    assert sizes == {"1": 8, "2": 11, "3": 21, "4": 10}, sizes
    assert (folder / "tree.png").read_bytes().startswith(b"\x89PNG")
    run("pyhclust", "conformance")

    port = shutil.copytree(CHECKOUT / "examples" / "ports" / "survey", folder / "port")
    assert run("python", "analysis.py", cwd=port)
    assert any(port.glob("*.png"))


def check_oldest(folder):
    source, wheel = built(folder)
    # Naming pyproject.toml makes its dependencies direct ones, which "lowest-direct" acts on.
    oldest = [wheel, "--resolution", "lowest-direct", "--requirements", "pyproject.toml"]
    environment = Environment(folder, OLDEST_PYTHON, *oldest)
    check_main_jobs(environment)

    environment.install(*oldest, "--extra=test")
    chosen = ["-m", "not live_r"]
    if "--tests" in sys.argv:
        environment.install("--no-deps", "--editable", source)
    else:
        # The tests then import the wheel, which has compiled much of what they need.
        shutil.rmtree(source / "pyhclust")
        chosen += ["tests", "-k", SAMPLE]
    outcome = environment.run("pytest", "-q", *chosen, cwd=source).splitlines()[-1]
    print(f"The wheel works on Python {OLDEST_PYTHON}, with the oldest libraries: {outcome}")


def check_newest(folder):
    check_main_jobs(Environment(folder, NEWEST_PYTHON, f"git+{CHECKOUT.as_uri()}"))
    print(f"The git URL works on Python {NEWEST_PYTHON}, with the newest libraries")


with TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
    checks = [pool.submit(each, Path(name, each.__name__)) for each in (check_oldest, check_newest)]
    if faults := [check.exception() for check in checks if check.exception()]:
        raise ExceptionGroup("an install does not work", faults)
