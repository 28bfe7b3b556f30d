"""The cache of environments, with builds that fetch nothing."""

import io
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from r_reference import debian
from r_reference.environments import CHECKOUT, activated, made

pytestmark = pytest.mark.posix("fcntl")


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_a_half_made_environment_is_made_again():
    def interrupted(folder):
        (folder / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        made("test", ["recipe"], interrupted)
    folder = made("test", ["recipe"], lambda folder: (folder / "whole").mkdir(parents=True))
    assert (folder / "whole").exists()
    assert not (folder / "half").exists()


def test_each_recipe_is_built_once_even_at_the_same_time():
    built = []

    def build(folder):
        built.append(folder)
        time.sleep(0.05)
        folder.mkdir()

    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda name: made("test", [name], build), "abab"))
    assert folders[0] != folders[1]
    assert sorted(built) == sorted(folders[:2]) == sorted(folders[2:])


def test_a_cache_with_a_space_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
    with pytest.raises(SystemExit, match="XDG_CACHE_HOME"):
        made("test", ["recipe"], None)


def test_the_users_own_r_and_python_stay_out(tmp_path, monkeypatch):
    for name in ("R_HOME", "R_LIBS", "R_LIBS_USER", "PYTHONPATH"):
        monkeypatch.setenv(name, "/elsewhere")
    assert "/elsewhere" not in activated(tmp_path).values()


def test_it_imports_where_there_is_no_fcntl():
    code = "import sys; sys.modules['fcntl'] = None; import r_reference.__main__"
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=True)


def test_missing_debian_packages_are_named_in_a_command(monkeypatch):
    monkeypatch.setattr(debian, "_is_installed", "make".__eq__)
    debian.require(["make"], "This")
    with pytest.raises(SystemExit, match=r"apt-get install --no-install-recommends clang g\+\+$"):
        debian.require(["clang", "make", "g++"], "This")


def test_a_download_that_is_not_the_pinned_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(debian, "urlopen", lambda *_, **__: io.BytesIO(b"something else"))
    with pytest.raises(SystemExit, match="not the file"):
        debian.download(("r/r.tar.gz", "0" * 64), tmp_path)
    assert not list(tmp_path.iterdir())
