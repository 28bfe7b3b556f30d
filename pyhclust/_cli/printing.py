"""What the commands say beside their result."""

import sys
from contextlib import suppress


def note(message: str) -> None:
    """Write a line to standard error. If that is closed or full, the work goes on."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(message, file=sys.stderr)
