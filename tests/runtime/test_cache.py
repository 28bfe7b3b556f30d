import gc
import pickle

import numba
import pytest
from numba.core.caching import FunctionCache, NullCache

from pyhclust._runtime import cache, jit, numba_internals

IMPORTS = [
    "from pyhclust.parts.constants import STEP",
    "from pyhclust.parts import other, constants",
    "from pyhclust.parts import (\n    other,\n    constants as c,\n)",
    "import pyhclust.parts.constants",
    "def late():\n    from pyhclust.parts.constants import STEP",
    "from pyhclust.parts.other import ANYTHING",
]


@pytest.fixture(params=IMPORTS)
def entries(request, tmp_path, monkeypatch):
    """Opens, as a new process would, the cache of a kernel that imports a constant."""
    parts = tmp_path / "pyhclust" / "parts"
    parts.mkdir(parents=True)
    (parts / "constants.py").write_text("STEP = 1\n")
    (parts / "other.py").write_text(
        "import pyhclust.user, os\nimport pyhclust.parts.constants\n"
        * ("other import" in request.param)
    )
    (parts.parent / "user.py").write_text(request.param)
    names = {}
    exec(compile("def step(): pass", str(parts.parent / "user.py"), "exec"), names)
    monkeypatch.setattr(cache, "_ROOT", tmp_path)

    def imported():
        cache._sources_digest.cache_clear()
        cache._read.cache_clear()
        return cache.Entries(tmp_path, names["step"], pickle.dumps)

    imported().save("signature", "machine code")
    assert imported().load("signature") == "machine code"
    return imported


def test_an_edit_to_an_imported_file_is_a_miss(entries, tmp_path):
    running = entries()
    (tmp_path / "pyhclust" / "parts" / "constants.py").write_text("STEP = 2\n")
    assert entries().load("signature") is None
    running.save("signature", "old code, compiled after the edit")
    assert entries().load("signature") is None


def test_a_damaged_entry_or_another_signature_is_a_miss(entries, tmp_path):
    assert entries().load("other") is None
    (entry,) = tmp_path.glob("*.nbc")
    entry.write_bytes(entry.read_bytes()[:-1])
    assert entries().load("signature") is None


def twice(x):
    return 2 * x


def test_the_functions_that_a_routine_closes_over_count_as_its_sources():
    from pyhclust._linkage.methods import _ward as formula

    assert {path.name for path in cache._files_of(lambda: formula)} == {
        "test_cache.py",
        "methods.py",
    }


def test_this_numba_has_all_that_we_assume():
    assert isinstance(jit.kernel(twice)._cache._cache_file, cache.Entries)
    assert (
        len(numba_internals.known_options(_nrt=False, no_cpython_wrapper=True, unknown=True)) == 2
    )


@pytest.mark.skipif(numba.version_info.short < (0, 62), reason="it compiles in its own way")
def test_a_helper_is_only_linked_into_its_kernel():
    double = jit.helper(twice)

    def four_times(x):
        return double(double(x))

    kernel_options, helper_options = numba_internals.quick_pipelines()
    assert kernel_options
    assert helper_options
    assert numba.njit(**kernel_options)(four_times)(2) == 8
    assert not double.overloads[numba.int64,].library._compiled
    assert gc.isenabled()


def test_a_numba_that_has_changed_compiles_in_its_own_way(monkeypatch):
    monkeypatch.delattr("numba.core.codegen.CPUCodeLibrary._finalize_final_module")
    assert numba_internals.quick_pipelines.__wrapped__() == ({}, {})


def test_a_numba_that_has_changed_gets_no_cache(monkeypatch):
    start = FunctionCache.__init__

    def renaming(self, function):
        start(self, function)
        self._entries = vars(self).pop("_cache_file")

    monkeypatch.setattr(FunctionCache, "__init__", renaming)
    compiled = jit.kernel(twice)
    assert isinstance(compiled._cache, NullCache)
    assert compiled(2) == 4
    monkeypatch.delattr("numba.core.caching.FunctionCache")
    assert numba_internals.compiled_routine(twice, numba.int64(numba.int64), {}).ctypes(2) == 4
