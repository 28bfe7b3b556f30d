"""Check that users of other systems need no compiler: each version that they would get has a wheel.

PYTHONPATH=. python .ci/wheels.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from r_reference.environments import uv

# The oldest and the newest Python for which Numba has wheels, within those that we allow.
SYSTEMS = {
    "x86_64-pc-windows-msvc": ("3.11", "3.15"),
    "aarch64-pc-windows-msvc": ("3.12", "3.14"),
    "x86_64-apple-darwin": ("3.11", "3.13"),
    "aarch64-apple-darwin": ("3.11", "3.15"),
    "aarch64-manylinux_2_28": ("3.11", "3.15"),
}


def resolved(system, python, *options):
    with TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        target = ["--python-platform", system, "--python-version", python]
        output = ["--no-annotate", "--no-header", "--output-file", pins]
        uv("pip", "compile", "pyproject.toml", *target, *output, *options)
        return set(pins.read_text(encoding="utf-8").split())


for system, pythons in SYSTEMS.items():
    for python in pythons:
        unbuilt = resolved(system, python) - resolved(system, python, "--only-binary=:all:")
        assert not unbuilt, f"{system}, Python {python}: no wheels for {sorted(unbuilt)}"
        print(f"{system}, Python {python}: wheels for every dependency")
