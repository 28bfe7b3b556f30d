"""The settings that users choose."""

from numbers import Integral, Real

from pyhclust._arithmetic.target import parse_r_platform, parse_r_version
from pyhclust._runtime.settings import Change


class options:
    """Change settings, for the whole process or for one `with` block.

    A block holds for its own thread only: threads that you start in it do not inherit it.

    `r_version` and `r_platform` choose the R whose bits every function gives. The default is the
    newest R on "x86_64", on any machine. The others are "linux-aarch64" and "macos-arm64", and
    what `R.version$platform` prints will do too. A `Dist` keeps the R that it was made for.

    The rest never change a result. `threads` is the most threads that one call uses. The default
    is the environment variable `PYHCLUST_THREADS`, or else the number of CPUs that the process may
    run on. `memory` is the most bytes that one call may allocate; the default is what the system
    has available. `progress=False` hides the bar that long work shows on a terminal or in a
    notebook.

    >>> from pyhclust import dist, hclust, options
    >>> with options(threads=1, memory=2**30):
    ...     hclust(dist([0, 1, 5])).height
    array([1., 5.])
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        memory: float | None = None,
        progress: bool | None = None,
        r_version: str | None = None,
        r_platform: str | None = None,
    ) -> None:
        if threads is not None and not (isinstance(threads, Integral) and threads >= 1):
            raise ValueError(f"threads must be a whole number of 1 or more, not {threads!r}")
        if memory is not None and not (isinstance(memory, Real) and memory > 0):
            raise ValueError(f"memory must be a positive number of bytes, not {memory!r}")
        given = {
            "threads": threads,
            "memory": memory,
            "progress": progress,
            "r_version": None if r_version is None else parse_r_version(r_version),
            "r_platform": None if r_platform is None else parse_r_platform(r_platform),
        }
        self._change = Change({name: value for name, value in given.items() if value is not None})

    def __enter__(self) -> None:
        self._change.start_block()

    def __exit__(self, *exception: object) -> None:
        self._change.end_block()

    def __del__(self) -> None:
        if hasattr(self, "_change"):  # Unless the arguments were refused.
            self._change.keep()
