"""Environments, made on first use in a cache folder. Nothing is installed anywhere else."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

from r_reference import pins

CHECKOUT = Path(__file__).resolve().parents[1]


def conda_environment(specs: Sequence[str]) -> Path:
    return made("conda", specs, lambda prefix: install_from_conda(prefix, specs))


def install_from_conda(prefix: Path, specs: Sequence[str], subdir: str = "native") -> None:
    """`subdir` is conda's name for the system that the packages are for, such as "win-64"."""
    command = [sys.executable, CHECKOUT / "r_reference" / "conda.py", prefix, subdir, *specs]
    subprocess.run(command, env={**os.environ, "PYTHONPATH": str(_installers())}, check=True)


def project_environment(r_prefix: Path, extras: str) -> Path:
    """This checkout, installed in a virtual environment of its own that sees R's rpy2."""

    def build(folder: Path) -> None:
        uv("venv", "--system-site-packages", "--python", r_prefix / "bin" / "python", folder)
        uv("pip", "install", "--python", folder, "--editable", f".[{extras}]")

    return made("project", [str(CHECKOUT), extras, str(r_prefix), project_settings()], build)


def project_settings() -> str:
    """The part of pyproject.toml that decides what is installed."""
    return repr(tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"])


def activated(r_prefix: Path, *others: Path) -> dict[str, str]:
    """Variables that put these environments first, and keep the user's own R and Python out."""
    # With no bytecode, each of the many processes that tests start would compile pandas anew.
    foreign = ("R_", "RPY2_", "PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    programs = [str(prefix / "bin") for prefix in (*others, r_prefix)]
    return {
        **kept,
        "PATH": os.pathsep.join([*programs, *os.get_exec_path()]),
        "LC_ALL": "C.UTF-8",
        "PYTHONNOUSERSITE": "1",
        "R_HOME": str(r_prefix / "lib" / "R"),
        "R_LIBS_USER": str(r_prefix / "lib" / "R" / "library"),
        "R_ENVIRON_USER": os.devnull,
        "R_PROFILE_USER": os.devnull,
    }


def uv(*arguments: str | Path) -> None:
    command = [_installers() / "bin" / "uv", "--quiet", "--system-certs", *arguments]
    subprocess.run(command, cwd=CHECKOUT, check=True)


def _installers() -> Path:
    def build(folder: Path) -> None:
        # With --target, pip also works on a Python that the system manages.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-user", "--target", folder]
        variables = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"}
        subprocess.run([*pip, *pins.INSTALLERS], env={**os.environ, **variables}, check=True)

    return made("installers", pins.INSTALLERS, build)


def made(kind: str, recipe: Sequence[str], build: Callable[[Path], None]) -> Path:
    """The folder for this recipe. One process builds it; what a failed build left is dropped."""
    import fcntl  # Windows has none, and the tests without R import this module there.

    digest = hashlib.sha256(repr(list(recipe)).encode()).hexdigest()[:12]
    folder = _cache() / f"{kind}-{digest}"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "finished").exists():
            print(f"Setting up {recipe[0]} in {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            (folder / "finished").touch()
    return folder


def _cache() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    if " " in str(folder):
        sys.exit(f"R cannot run from '{folder}', which has a space. Set XDG_CACHE_HOME elsewhere.")
    folder /= "pyhclust-reference"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
