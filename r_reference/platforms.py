"""The R of each platform, fetched or built on first use."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from r_reference import debian, pins, vegan, wgcna
from r_reference.environments import activated, conda_environment, install_from_conda, made
from r_reference.programs import Program, under_qemu

# Apple's arithmetic: its compilers fuse what they may, and its long double is a double.
_STAND_IN_OPTIONS = (
    "CC=clang",
    "CFLAGS=-O2 -mfma",
    "FC=gfortran",
    "FFLAGS=-O2 -mfma",
    "--disable-long-double",
    "--disable-byte-compiled-packages",
    "--disable-java",
    "--disable-nls",
    "--without-cairo",
    "--without-readline",
    "--without-recommended-packages",
    "--without-tcltk",
    "--without-x",
)
_STAND_IN_TOOLS = (
    "clang",
    "g++",
    "gfortran",
    "libbz2-dev",
    "libcurl4-openssl-dev",
    "liblzma-dev",
    "libpcre2-dev",
    "make",
    "zlib1g-dev",
)


class R(NamedTuple):
    program: Program

    def run(self, script: str | Path, *arguments: str | Path, cwd: Path | None = None) -> None:
        """As Rscript does. That would leave the emulator, since it starts R by way of a shell."""
        options = ["--vanilla", "--slave", f"--file={script}", "--args"]
        self.program.run(*options, *arguments, cwd=cwd)


def conda_r(specs: Sequence[str] = pins.REFERENCE) -> R:
    prefix = conda_environment(specs)
    return R(Program([prefix / "lib/R/bin/R"], activated(prefix)))


def arm_linux_r() -> R:
    def build(prefix: Path) -> None:
        debian.require(["dpkg"], "R for ARM Linux")
        install_from_conda(prefix, pins.ARM_R, "linux-aarch64")
        debian.unpack_r_package(pins.ARM_CLUSTER, prefix / "lib/R/library")

    prefix = made("arm-r", [*pins.ARM_R, *pins.ARM_CLUSTER], build)
    variables = activated(prefix) | _libraries(vegan.library_for_arm())
    return R(under_qemu(Program([prefix / "lib/R/bin/exec/R"], variables)))


def apple_stand_in() -> R:
    """R built here for x86-64, with the arithmetic of Apple silicon."""

    def build(prefix: Path) -> None:
        debian.require(_STAND_IN_TOOLS, "The stand-in for R on Apple silicon")
        home = prefix / "lib" / "R"
        home.mkdir(parents=True)
        print(f"This takes some minutes. The log is {prefix / 'build.log'}", file=sys.stderr)
        with TemporaryDirectory() as scratch, (prefix / "build.log").open("w") as log:
            source = debian.download(pins.R_SOURCE, Path(scratch))
            for command in (
                ["tar", "--extract", "--strip-components=1", "-f", source, "-C", scratch],
                [Path(scratch, "configure"), *_STAND_IN_OPTIONS],
                ["make", "R"],
                ["bin/R", "CMD", "INSTALL", debian.download(pins.CLUSTER_SOURCE, Path(scratch))],
            ):
                variables = activated(prefix)
                subprocess.run(command, cwd=home, env=variables, stdout=log, stderr=log, check=True)

    prefix = made("stand-in", [*pins.R_SOURCE, *pins.CLUSTER_SOURCE, *_STAND_IN_OPTIONS], build)
    variables = activated(prefix) | _libraries(vegan.library_built_by(prefix))
    return R(Program([prefix / "lib/R/bin/R"], variables))


def with_wgcna() -> R:
    program = conda_r().program
    return R(program._replace(variables={**program.variables, "R_LIBS": str(wgcna.library())}))


def _libraries(with_vegan: Path) -> dict[str, str]:
    return {"R_LIBS": f"{with_vegan}:{wgcna.tree_cut_library()}"}


PLATFORMS: dict[str, Callable[[], R]] = {
    "x86_64": conda_r,
    "linux-aarch64": arm_linux_r,
    "macos-arm64": apple_stand_in,
}
