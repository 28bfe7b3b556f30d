"""A program with all that it takes to start it, natively or under an emulator."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from r_reference import pins
from r_reference.environments import conda_environment


class Program(NamedTuple):
    command: Sequence[str | Path]
    variables: Mapping[str, str]

    def run(self, *arguments: str | Path, cwd: Path | None = None) -> None:
        subprocess.run([*self.command, *arguments], cwd=cwd, env=self.variables, check=True)


def under_qemu(program: Program) -> Program:
    """A program for ARM Linux, on x86-64 Linux."""
    prefix = conda_environment(pins.ARM_EMULATOR)
    qemu = prefix / "bin" / "qemu-execve-aarch64"
    variables = {
        "QEMU_LD_PREFIX": str(prefix / "aarch64-conda-linux-gnu" / "sysroot"),
        "QEMU_CPU": "neoverse-n1",  # The default has pointer authentication, which is slow.
    }
    return Program([qemu, *program.command], {**program.variables, **variables})
