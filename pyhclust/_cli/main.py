"""Choose a command, and turn whatever goes wrong into one line and an exit status."""

import argparse
import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from pyhclust import __version__
from pyhclust._cli import cluster, compare, conformance, verify
from pyhclust._cli.printing import note

COMMANDS = {
    "cluster": cluster,
    "compare": compare,
    "verify": verify,
    "conformance": conformance,
}

_FAILED = 2
# What a shell reports for a process that these signals end.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status is 0 for success or agreement, 1 for a difference and 2 for bad input."""
    try:
        _write_utf8()
        arguments = _parser().parse_args(argv)
        if sys.stdout is None:
            raise ValueError("standard output is closed")
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            return _PIPE_CLOSED
        if os.environ.get("PYHCLUST_TRACEBACK"):
            raise
        note(f"pyhclust: error: {_describe(error)}")
        return _FAILED
    finally:
        _drop_unwritable_output()
    return status


def _write_utf8() -> None:
    """On Windows a pipe or a file would get the local code page, which lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument. A bad file name is one too, but is named."""
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32"
        and isinstance(error, OSError)
        and error.errno == errno.EINVAL
        and error.filename is None
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pyhclust", description="R's hierarchical clustering, identical to the last bit."
    )
    parser.add_argument("--version", action="version", version=f"pyhclust {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return str(error) or "out of memory"
    if isinstance(error, ValueError | TypeError | OSError | ImportError | RuntimeError):
        return str(error)
    return f"{error!r}. This is a fault in pyhclust; PYHCLUST_TRACEBACK=1 shows where"


def _drop_unwritable_output() -> None:
    """Otherwise Python tries again as it exits, and reports the failure in its own way."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                stream.close()
