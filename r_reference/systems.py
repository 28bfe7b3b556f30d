"""Python with this checkout and its test extra, for systems that are emulated on x86-64 Linux."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

from r_reference import debian, pins
from r_reference.environments import (
    CHECKOUT,
    activated,
    install_from_conda,
    made,
    project_settings,
    uv,
)
from r_reference.programs import Program, under_qemu

# Under Wine, Python does not start if its output is a file, so it always gets a pipe.
_WINE = ("bash", "-o", "pipefail", "-c", '/usr/lib/wine/wine64 "$@" </dev/null 2>&1 | cat', "wine")
# Under Wine 8, joblib's processes hang whatever they are given to do.
_WITH_LOKY = (
    "tests/resampling/test_workers.py",
    "tests/test_docs.py::test_examples[resampling.md]",
)


def windows_python() -> Program:
    debian.require(["binutils", "wine", "wine64"], "Running Windows programs")

    def build(prefix: Path) -> None:
        packages = prefix / "Lib" / "site-packages"
        _install(prefix, "win-64", "x86_64-pc-windows-msvc", packages)
        (packages / "checkout.pth").write_text(f"Z:{CHECKOUT}\n", encoding="utf-8")
        # Wine 8 aborts in this function, and `shutil` does without it if it is missing.
        (packages / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2\n")
        _add_random_source(prefix)

    prefix = made("windows", [str(CHECKOUT), pins.EMULATED_PYTHON, project_settings()], build)
    variables = {
        "NUMBA_CACHE_DIR": f"Z:{prefix}/compiled",
        "PYTEST_ADDOPTS": " ".join(f"--deselect={each}" for each in _WITH_LOKY),
        "WINEDEBUG": "-all",
        # Microsoft's own C library, which conda-forge ships, in place of Wine's. No .NET or browser
        # to install, and no WMI, where Wine 8 aborts on the question that Python asks.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,wbemprox=",
        "WINEPATH": f"Z:{prefix};Z:{prefix}/Library/bin",
        "WINEPREFIX": str(prefix / "wine"),
    }
    python = prefix / "python.exe"
    return Program([*_WINE, python], activated(prefix) | variables)


def _add_random_source(prefix: Path) -> None:
    """Wheels written in Rust, such as Polars, import a function that Wine 8 names otherwise."""
    exports = prefix / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    link = ["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", exports.with_suffix(".dll")]
    subprocess.run([*link, exports], check=True)


def arm_linux_python() -> Program:
    def build(prefix: Path) -> None:
        packages = prefix / "lib" / f"python{pins.EMULATED_PYTHON}" / "site-packages"
        _install(prefix, "linux-aarch64", "aarch64-manylinux_2_34", packages)
        # Tests start `sys.executable`. Python takes that from its own name, so this script gives
        # it the script's, and the new process enters the emulator too.
        qemu, variables = under_qemu(Program([], {}))
        settings = shlex.join(f"{name}={value}" for name, value in variables.items())
        script = prefix / "bin" / "emulated-python"
        script.write_text(
            f'#!/bin/sh\nexec /usr/bin/env {settings} {qemu[0]} -0 "$0" {prefix}/bin/python "$@"\n'
        )
        script.chmod(0o755)

    recipe = [str(CHECKOUT), pins.EMULATED_PYTHON, *pins.ARM_EMULATOR, project_settings()]
    prefix = made("arm-python", recipe, build)
    variables = {"NUMBA_CACHE_DIR": str(prefix / "compiled"), "PATH": os.environ["PATH"]}
    python = prefix / "bin" / "emulated-python"
    return Program([python], activated(prefix) | variables)


def _install(prefix: Path, subdir: str, wheel_platform: str, packages: Path) -> None:
    install_from_conda(prefix, [f"python={pins.EMULATED_PYTHON}"], subdir)
    system = ["--python-version", pins.EMULATED_PYTHON, "--python-platform", wheel_platform]
    uv("pip", "install", *system, "--target", packages, "--editable", ".[test]")


SYSTEMS: dict[str, Callable[[], Program]] = {
    "windows": windows_python,
    "linux-aarch64": arm_linux_python,
}
