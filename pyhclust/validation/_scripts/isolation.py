"""Give a Python script what a new process would, and this process its own back afterwards."""

import random
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np

from pyhclust._runtime import settings
from pyhclust._tables.random import generator


@contextmanager
def as_main(module: ModuleType, path: Path, arguments: Sequence[str]) -> Iterator[None]:
    with (
        patch.object(sys, "argv", [str(path), *arguments]),
        patch.dict("os.environ"),
        chdir("."),
        warnings.catch_warnings(action="default"),
        settings.contained(),
        np.errstate(),
        np.printoptions(),
        _own_seeds(),
        _no_windows(),
        _own_modules(module, path.resolve().parent),
    ):
        yield


@contextmanager
def _own_seeds() -> Iterator[None]:
    of_python, of_numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with patch.object(generator, "_shared", generator.Generator()):
            yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)  # noqa: NPY002


@contextmanager
def _own_modules(main: ModuleType, folder: Path) -> Iterator[None]:
    """Let the script import the modules beside it, and forget them afterwards.

    Another script, or the caller, may have others of the same names. Libraries that the script
    imports stay, since compiled ones cannot be loaded twice.
    """
    before, search_path = dict(sys.modules), sys.path
    beside = {file.stem for file in folder.glob("*.py")}
    beside |= {file.parent.name for file in folder.glob("*/__init__.py")}
    _forget({name for name in beside & before.keys() if _is_shadowed(name, folder)})
    sys.modules["__main__"], sys.path = main, [str(folder), *search_path]
    try:
        with patch.dict(sys.path_importer_cache):  # It keeps where a relative path once led.
            yield
    finally:
        added = {folder, *(Path(each).resolve() for each in sys.path if each not in search_path)}
        new = (name for name in sys.modules.keys() - before.keys() if "." not in name)
        _forget({name for name in new if _is_own(sys.modules[name], added)})
        sys.modules.update(before)
        sys.path = search_path


def _is_shadowed(name: str, folder: Path) -> bool:
    is_other = folder not in _homes(sys.modules[name])
    return is_other and name not in sys.stdlib_module_names


def _is_own(module: object, folders: set[Path]) -> bool:
    """Whether the script brought this module: from its folders, or as a mock."""
    return not isinstance(module, ModuleType) or not folders.isdisjoint(_homes(module))


def _homes(module: object) -> set[Path]:
    """The folders in which a module or a package was found."""
    # Not getattr, which would wake a module that loads lazily.
    about = vars(module) if type(module) is ModuleType else {}
    places = about.get("__path__") or filter(None, [about.get("__file__")])
    return {Path(place).parent.resolve() for place in places}


def _forget(packages: set[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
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
