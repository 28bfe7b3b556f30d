"""Find out whose arithmetic an R has, and follow it.

`R.version$platform` does not tell, since the options that R was compiled with count too.
"""

import math
from fractions import Fraction
from typing import Any, Protocol

from pyhclust._arithmetic.target import PLATFORMS
from pyhclust._options import options
from pyhclust._runtime.settings import setting

# Division is exact to the last bit everywhere, so R starts from the same doubles as we do.
PROBE = """
a <- 1:30 / 7
b <- 31:60 / 11
list(
    long_bits = 1L + sum(vapply(cumprod(rep(0.5, 200)), function(e) sum(c(1, e, -1)) > 0, NA)),
    dist = mapply(function(a, b) c(dist(rbind(0, c(a, b)))), a, b),
    hclust = mapply(function(a, b) {
        hclust(structure(c(0, a, b), Size = 3L), "average", members = c(3, 5, 1))$height[2]
    }, a, b)
)
"""
PROBED_PAIRS = [(number / 7, (number + 30) / 11) for number in range(1, 31)]


class KnownR(Protocol):
    @property
    def version(self) -> str | None: ...
    @property
    def platform(self) -> str | None: ...
    @property
    def arithmetic(self) -> str | None: ...


def arithmetic_of(probed: dict[str, Any]) -> str | None:
    """The platform that gives R's answer to `PROBE`, if any does."""
    found = probed["long_bits"][0], probed["dist"].tolist(), probed["hclust"].tolist()
    for name, platform in PLATFORMS.items():
        if found == (platform.long_bits, *_expected(bool(platform.fusion))):
            return name
    return None


def _expected(fuses: bool) -> tuple[list[float], list[float]]:
    """The probe's distances and heights in an R that `fuses` multiply and add, or does not.

    Calling `dist` and `hclust` for them would compile those for every platform.
    """

    def multiply_add(x: float, y: float, z: float) -> float:
        return float(Fraction(x) * Fraction(y) + Fraction(z)) if fuses else x * y + z

    distances = [math.sqrt(multiply_add(b, b, a * a)) for a, b in PROBED_PAIRS]
    return distances, [multiply_add(3, a, 5 * b) / 8 for a, b in PROBED_PAIRS]


def following(r: KnownR) -> options:
    """For a `with` block: the version and arithmetic of `r`, unless the user has chosen others."""
    return options(
        r_version=None if setting("r_version") else r.version,
        r_platform=None if setting("r_platform") else r.arithmetic,
    )


def doubt_about(r: KnownR) -> str | None:
    """What to tell the user if `r` cannot be followed."""
    if r.arithmetic is not None or setting("r_platform"):
        return None
    return (
        f"The arithmetic of R {r.version} on {r.platform} is none that pyhclust knows "
        f"({', '.join(PLATFORMS)}), so last bits may differ, and with them the choice among ties."
    )
