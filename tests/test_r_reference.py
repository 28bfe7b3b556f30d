"""The cache of environments, with builds that fetch nothing."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from r_reference.environments import activated, made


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
