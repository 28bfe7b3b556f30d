"""The R to match. This is the one place that knows what each version and platform does."""

import re
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from pyhclust._runtime.settings import setting

# Whether R's compiled code rounds `a * b + c` once or twice. The two differ in type, so that
# Numba compiles a kernel for one of them alone.
Fusion: TypeAlias = Any
FUSED, UNFUSED = (True,), ()

_NEWEST_R = (4, 6)


class _Platform(NamedTuple):
    long_bits: int
    fusion: Fusion
    fuses_repeats: bool
    known_to_r_as: str  # A pattern for `R.version$platform`.


PLATFORMS = {
    "x86_64": _Platform(64, UNFUSED, False, r"(x86_64|amd64)-.+"),
    "linux-aarch64": _Platform(113, FUSED, False, r"aarch64-(.+-)?linux.*"),
    "macos-arm64": _Platform(53, FUSED, True, r"(aarch64|arm64)-apple-darwin.*"),
}
DEFAULT_PLATFORM = "x86_64"


class Target(NamedTuple):
    """What one R does where Rs differ. Kernels can take it."""

    long_bits: int  # In the significand of its `long double`.
    fusion: Fusion
    fuses_repeats: bool  # Even a product that is needed rounded too: Clang does, and GCC does not.
    canberra_adds_sizes: bool  # From 3.5; before, it took the size of the sum.
    samples_by_rejection: bool  # From 3.6; before, it rounded.
    multiplies_small_powers: bool  # From 4.6; before, only squares bypassed the C library.

    @property
    def key(self) -> str:
        """Text that differs for each target, to name the code that is compiled for it."""
        return "_".join(str(int(each)) for each in self._replace(fusion=bool(self.fusion)))


def target_r(r_version: str | None = None) -> Target:
    """The R that `options` has chosen. A function's own `r_version` wins."""
    version = setting("r_version", _NEWEST_R) if r_version is None else parse_r_version(r_version)
    return _target(setting("r_platform", DEFAULT_PLATFORM), version)


def on_platform(target: Target, platform: str) -> Target:
    """The same version of R on another platform."""
    long_bits, fusion, fuses_repeats, _ = PLATFORMS[platform]
    return target._replace(long_bits=long_bits, fusion=fusion, fuses_repeats=fuses_repeats)


def platform_of(target: Target) -> str:
    return next(name for name in PLATFORMS if on_platform(target, name) == target)


@cache
def _target(platform: str, version: tuple[int, int]) -> Target:
    by_version = version >= (3, 5), version >= (3, 6), version >= (4, 6)
    return Target(*PLATFORMS[platform][:3], *by_version)


def parse_r_version(r_version: object) -> tuple[int, int]:
    """The major and minor number of a version such as "4.5" or "4.5.3"."""
    problem = f'r_version must be text such as "4.5" or "3.6.3", not {r_version!r}'
    if not isinstance(r_version, str):
        raise TypeError(problem)
    parts = re.fullmatch(r"(\d+)\.(\d+)(\.\d+)?", r_version)
    if parts is None:
        raise ValueError(problem)
    return int(parts[1]), int(parts[2])


def parse_r_platform(r_platform: object) -> str:
    """Our name for a platform, given that or R's own."""
    problem = (
        f"r_platform must be {', '.join(map(repr, PLATFORMS))}, or what R.version$platform "
        f"prints on one of them, not {r_platform!r}"
    )
    if not isinstance(r_platform, str):
        raise TypeError(problem)
    for name, platform in PLATFORMS.items():
        if r_platform == name or re.fullmatch(platform.known_to_r_as, r_platform):
            return name
    raise ValueError(problem)
