"""Debian's WGCNA, fastcluster and dynamicTreeCut, in libraries of their own.

What is wanted of WGCNA needs neither its compiled code nor the Bioconductor packages that it
imports, so it gets a namespace without them. Its code is untouched.
"""

from pathlib import Path

from r_reference import debian, pins
from r_reference.environments import made

_NAMESPACE = """import(stats, utils, grDevices)
export(cutreeStatic, labels2colors, standardColors)
"""


def library() -> Path:
    """WGCNA and fastcluster, for x86-64."""

    def build(folder: Path) -> None:
        debian.unpack_r_package(pins.FASTCLUSTER, folder)
        wgcna = debian.unpack_r_package(pins.WGCNA, folder)
        (wgcna / "Meta/nsInfo.rds").unlink()
        (wgcna / "NAMESPACE").write_text(_NAMESPACE)

    return made("wgcna", [*pins.WGCNA, *pins.FASTCLUSTER, _NAMESPACE], build)


def tree_cut_library() -> Path:
    """dynamicTreeCut is all in R, so one copy serves every platform."""
    pin = pins.DYNAMIC_TREE_CUT
    return made("dynamic-tree-cut", pin, lambda folder: debian.unpack_r_package(pin, folder))
