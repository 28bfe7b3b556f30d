import pytest

from pyhclust._runtime import cache


@pytest.fixture
def entries(tmp_path, monkeypatch):
    """Opens, as a new process would, the cache of a kernel that imports a constant."""
    package = tmp_path / "pyhclust"
    package.mkdir()
    (package / "constants.py").write_text("STEP = 1\n")
    (package / "user.py").write_text("from pyhclust.constants import STEP\n")
    names = {}
    exec(compile("def step(): pass", str(package / "user.py"), "exec"), names)
    monkeypatch.setattr(cache, "_ROOT", tmp_path)

    def imported():
        cache._sources_digest.cache_clear()
        return cache._Entries(tmp_path, names["step"])

    imported().save("signature", "machine code")
    assert imported().load("signature") == "machine code"
    return imported


def test_an_edit_to_an_imported_file_is_a_miss(entries, tmp_path):
    running = entries()
    (tmp_path / "pyhclust" / "constants.py").write_text("STEP = 2\n")
    assert entries().load("signature") is None
    running.save("signature", "old code, compiled after the edit")
    assert entries().load("signature") is None


def test_a_damaged_entry_is_a_miss(entries, tmp_path):
    (entry,) = tmp_path.glob("*.nbc")
    entry.write_bytes(entry.read_bytes()[:-1])
    assert entries().load("signature") is None


def test_another_signature_is_a_miss(entries):
    assert entries().load("other") is None
