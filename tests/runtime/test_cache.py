import pytest

from pyhclust._runtime import cache


@pytest.fixture
def entries(tmp_path, monkeypatch):
    """The cache of a kernel that imports a constant from another file."""
    package = tmp_path / "pyhclust"
    package.mkdir()
    (package / "constants.py").write_text("STEP = 1\n")
    (package / "user.py").write_text("from pyhclust.constants import STEP\n")
    names = {}
    exec(compile("def step(): pass", str(package / "user.py"), "exec"), names)
    monkeypatch.setattr(cache, "_ROOT", tmp_path)
    entries = cache._Entries(tmp_path, names["step"])
    entries.save("signature", "machine code")
    assert entries.load("signature") == "machine code"
    return entries


def test_an_edit_to_an_imported_file_is_a_miss(entries, tmp_path):
    (tmp_path / "pyhclust" / "constants.py").write_text("STEP = 2\n")
    cache._sources_digest.cache_clear()
    assert entries.load("signature") is None


def test_a_damaged_entry_is_a_miss(entries, tmp_path):
    (entry,) = tmp_path.glob("*.nbc")
    entry.write_bytes(entry.read_bytes()[:-1])
    assert entries.load("signature") is None


def test_another_signature_is_a_miss(entries):
    assert entries.load("other") is None
