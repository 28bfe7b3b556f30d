"""Run a Python script as `python` would, in this process, and collect its variables."""

import ast
import sys
import tokenize
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

from pyhclust.validation._scripts.run import ScriptRun, Stop
from pyhclust.validation._scripts.statements import HOOK, add_hooks
from pyhclust.validation._scripts.watcher import Watcher


def run_python(path: Path, arguments: Sequence[str]) -> ScriptRun:
    """What the script prints goes to standard error."""
    file = str(path.absolute())
    try:
        with tokenize.open(path) as stream:
            source = stream.read()
        tree = ast.parse(source, file)
        statements = add_hooks(tree)
        code = compile(tree, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        return ScriptRun(path, "", [], Stop(f"SyntaxError: {error.msg}", error.lineno))

    module = ModuleType("__main__")
    watcher = Watcher(statements, vars(module))
    vars(module).update({"__file__": file, HOOK: watcher.reach})
    stop = None
    with _as_main(module, path, arguments), _no_windows(), redirect_stdout(sys.stderr):
        try:
            exec(code, vars(module))
        except SystemExit as error:
            stop = _stop(error, file) if error.code else None
        except Exception as error:
            traceback.print_exception(error.with_traceback(error.__traceback__.tb_next))  # type: ignore[union-attr]
            stop = _stop(error, file)
        watcher.finish()
    return ScriptRun(path, source, watcher.assignments, stop)


def _stop(error: BaseException, file: str) -> Stop:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return Stop(f"{type(error).__name__}: {error}", lines[-1] if lines else None)


@contextmanager
def _as_main(module: ModuleType, path: Path, arguments: Sequence[str]) -> Iterator[None]:
    """The script gets what a new process would, and this one gets its own back."""
    folder, loaded, main = path.resolve().parent, set(sys.modules), sys.modules["__main__"]
    sys.modules["__main__"] = module
    try:
        with (
            patch.object(sys, "argv", [str(path), *arguments]),
            patch.object(sys, "path", [str(folder), *sys.path]),
            patch.dict("os.environ"),
            chdir("."),
            warnings.catch_warnings(action="default"),
        ):
            yield
    finally:
        sys.modules["__main__"] = main
        # Another script may have other modules of the same names beside it.
        for name in set(sys.modules) - loaded:
            top, file = name.partition(".")[0], getattr(sys.modules[name], "__file__", None)
            is_beside = file and {folder / top, folder / f"{top}.py"} & {
                Path(file),
                *Path(file).parents,
            }
            if is_beside and top not in loaded:
                del sys.modules[name]


@contextmanager
def _no_windows() -> Iterator[None]:
    """Figures are drawn and saved, but never shown."""
    import matplotlib

    def open_figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    backend, figures = matplotlib.rcParams._get("backend"), open_figures()
    matplotlib.use("agg")
    warnings.filterwarnings("ignore", ".*non-interactive")
    try:
        with matplotlib.rc_context(), patch.object(matplotlib, "use"):
            yield
    finally:
        for number in open_figures() - figures:
            sys.modules["matplotlib.pyplot"].close(number)
        if isinstance(backend, str):
            matplotlib.use(backend, force=False)
        else:  # None had been chosen yet.
            matplotlib.rcParams._set("backend", backend)
