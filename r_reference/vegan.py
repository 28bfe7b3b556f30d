"""vegan for the Rs with ARM's arithmetic, in a library of its own.

Only its distances and standardisations are wanted. They need none of the packages that vegan
imports, which take long to build, so it gets a namespace without them. Its code is untouched.
"""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from r_reference import debian, pins
from r_reference.environments import activated, made

_NAMESPACE = """useDynLib(vegan, .registration = TRUE)
import(stats, utils)
export(decostand, vegdist, wisconsin)
"""


def library_for_arm() -> Path:
    def build(library: Path) -> None:
        debian.unpack_r_package(pins.ARM_VEGAN, library)
        (library / "vegan/Meta/nsInfo.rds").unlink()
        (library / "vegan/NAMESPACE").write_text(_NAMESPACE)

    return made("arm-vegan", [*pins.ARM_VEGAN, _NAMESPACE], build)


def library_built_by(r_prefix: Path) -> Path:
    """Compiled with the options of the R in `r_prefix`."""

    def build(library: Path) -> None:
        library.mkdir()
        with TemporaryDirectory() as scratch, (library / "build.log").open("w") as log:
            source, folder = debian.download(pins.VEGAN_SOURCE, Path(scratch)), Path(scratch, "v")
            folder.mkdir()
            unpack = ["tar", "--extract", "--strip-components=1", "-f", source, "-C", folder]
            subprocess.run(unpack, check=True)
            (folder / "NAMESPACE").write_text(_NAMESPACE)
            fields = (folder / "DESCRIPTION").read_bytes()
            needs = rb"(?m)^(Depends|Imports):.*\n(\s.*\n)*"
            (folder / "DESCRIPTION").write_bytes(re.sub(needs, b"", fields))
            options = ["--no-docs", "--no-byte-compile", f"--library={library}"]
            install = [r_prefix / "lib/R/bin/R", "CMD", "INSTALL", *options, folder]
            subprocess.run(install, env=activated(r_prefix), stdout=log, stderr=log, check=True)

    return made("stand-in-vegan", [*pins.VEGAN_SOURCE, _NAMESPACE, str(r_prefix)], build)
