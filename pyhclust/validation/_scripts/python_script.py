"""Run a Python script as `python` would, in this process, and collect its variables."""

import ast
import sys
import tokenize
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from pyhclust.validation._scripts.isolation import as_main
from pyhclust.validation._scripts.run import ScriptRun, Stop
from pyhclust.validation._scripts.statements import HOOK, add_hooks
from pyhclust.validation._scripts.watcher import Watcher


def run_python(path: Path, arguments: Sequence[str]) -> ScriptRun:
    """Run the script. What it prints goes to standard error."""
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
    with as_main(module, path, arguments), redirect_stdout(sys.stderr):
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
