"""Which C library this process runs on. R and pyhclust take `log`, `exp` and `pow` from it."""

import os
import sys
from contextlib import suppress

# Such as "glibc 2.36". For other libraries it is only the name of the system.
C_LIBRARY: str = sys.platform
with suppress(AttributeError, ValueError, OSError):
    C_LIBRARY = os.confstr("CS_GNU_LIBC_VERSION") or C_LIBRARY


def is_glibc_from(major: int, minor: int) -> bool:
    name, _, version = C_LIBRARY.partition(" ")
    return name == "glibc" and tuple(map(int, version.split(".")[:2])) >= (major, minor)
