"""What comes from Debian: files from its pool, and packages that the user must install."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

_POOL = "http://deb.debian.org/debian/pool/main"


def download(pin: tuple[str, str], folder: Path) -> Path:
    path, sha256 = pin
    with urlopen(f"{_POOL}/{path}", timeout=120) as response:
        content = response.read()
    if hashlib.sha256(content).hexdigest() != sha256:
        sys.exit(f"{_POOL}/{path} is not the file that r_reference/pins.py expects.")
    file = folder / Path(path).name
    file.write_bytes(content)
    return file


def unpack_r_package(pin: tuple[str, str], library: Path) -> Path:
    """Put the R package of a .deb file into `library`, and return its folder."""
    require(["dpkg"], "Unpacking an R package")
    library.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        subprocess.run(["dpkg-deb", "--extract", download(pin, Path(scratch)), scratch], check=True)
        (package,) = Path(scratch).glob("usr/lib/R/*library/*")
        return Path(shutil.move(package, library))


def require(packages: Sequence[str], purpose: str) -> None:
    """Installing takes root, so this only says what to install."""
    if missing := [package for package in packages if not _is_installed(package)]:
        command = f"apt-get install --no-install-recommends {' '.join(missing)}"
        sys.exit(f"{purpose} needs Debian or Ubuntu on x86-64, and:\n  sudo {command}")


def _is_installed(package: str) -> bool:
    if not shutil.which("dpkg-query"):
        return False
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", package]
    return "installed" in subprocess.run(query, capture_output=True, text=True).stdout.split()
