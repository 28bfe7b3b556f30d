"""`python conda.py PREFIX SUBDIR SPEC...` installs conda-forge packages. It needs py-rattler.

SUBDIR is "native", or conda's name for another system.
"""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, subdir: str, *specs: str) -> None:
    system = rattler.Platform.current() if subdir == "native" else rattler.Platform(subdir)
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        platforms=[system, "noarch"],
        virtual_packages=_virtual_packages(subdir),
    )
    await rattler.install(records, prefix, platform=system, show_progress=sys.stderr.isatty())


def _virtual_packages(subdir: str) -> list:
    """What the system itself provides. Emulated Linux has this kernel, and a glibc as old."""
    if subdir.startswith("win"):
        name, version = rattler.PackageName("__win"), rattler.Version("10")
        return [rattler.GenericVirtualPackage(name, version, rattler.BuildString("0"))]
    return rattler.VirtualPackage.detect()


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # rattler's threads can crash the interpreter as it shuts down.
