"""The process that holds R. It answers pickled requests from standard input until that closes.

A request is a working directory and an RDS file, which `_worker.R` replaces with its answer. `None`
asks for a fresh R. On Linux each is a fork of one R that has run no code, which takes milliseconds
and leaves nothing to undo. Elsewhere forking is not safe, and the caller starts another process.

This runs as a script and imports only rpy2. Once NumPy has loaded the system's C++ library, pip's
rpy2 can no longer load conda's R, which needs a newer one.
"""

import mmap
import os
import pickle
import signal
import sys
import warnings
from pathlib import Path
from typing import Any, BinaryIO

FORKS = sys.platform == "linux"


def _start_r() -> dict[str, Any]:
    """The functions of `_worker.R`, through rpy2's low-level interface, which has no converters."""
    from rpy2 import rinterface as r
    from rpy2.rinterface_lib import callbacks, embedded

    callbacks.consolewrite_warnerror = callbacks.consolewrite_print = sys.stderr.write
    embedded.set_initoptions(("R", "--quiet", "--no-save", "--no-restore"))
    # With no limit of rpy2's, R keeps its own, and endless recursion is an error and not a crash.
    r.initr(interactive=False, _c_stack_limit=0 if os.name == "posix" else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The caller handles Ctrl-C.
    code = Path(__file__).with_suffix(".R").read_text("utf-8")
    functions = r.evalr(code, envir=r.baseenv["new.env"](parent=r.baseenv))
    return dict(zip(functions.do_slot("names"), functions, strict=True))


def _send(answers: BinaryIO, problem: Exception | None) -> None:
    pickle.dump(problem and f"{type(problem).__name__}: {problem}", answers)
    answers.flush()


def _serve(r: dict[str, Any], requests: BinaryIO, answers: BinaryIO) -> bool:
    """Answer until a fresh R is wanted, which gives `True`, or the caller has gone."""
    while True:
        try:
            request = pickle.load(requests)
        except EOFError:
            request = False
        if not request:
            r["finish"]()
            return request is None
        try:
            folder, path = request
            os.chdir(folder)
            r["answer"](path)
        except Exception as error:
            _send(answers, error)
        else:
            _send(answers, None)


def _serve_in_forks(r: dict[str, Any], requests: BinaryIO, answers: BinaryIO) -> None:
    # Not an exit status, since R code can exit with any.
    wants_another = mmap.mmap(-1, 1)
    warnings.simplefilter("ignore", DeprecationWarning)  # The BLAS has threads, but handles forks.
    while True:
        wants_another[0] = False
        if (child := os.fork()) == 0:
            try:
                wants_another[0] = _serve(r, requests, answers)
            finally:
                sys.stderr.flush()
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not wants_another[0]:
            sys.exit(status if status >= 0 else 128 - status)
        _send(answers, None)


def _main() -> None:
    # Whatever R reads or prints must stay out of the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        r = _start_r()
    except Exception as error:
        _send(answers, error)
    else:
        _send(answers, None)
        (_serve_in_forks if FORKS else _serve)(r, requests, answers)


if __name__ == "__main__":
    _main()
