import errno
import os
import stat

import pytest

from pyhclust._io.atomic import atomic_write


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old"
    path.write_bytes(b"old")
    return path


def write(path, then_raise=None):
    with atomic_write(path) as file:
        file.write(b"new")
        if then_raise:
            raise then_raise


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "Disk full")])
def test_a_failure_leaves_the_old_file_and_nothing_else(old, error):
    with pytest.raises(type(error)):
        write(old, then_raise=error)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.posix("permission bits")
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old.name)
    write(link)
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


def test_a_new_file_has_the_usual_permissions(old):
    new = old.with_name("n" * 255)
    write(new)
    assert new.stat().st_mode == old.stat().st_mode


@pytest.mark.posix("mkfifo")
def test_a_pipe_is_written_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new"


def test_errors_name_the_users_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent[/\\]+tree\.rds"):
        write(tmp_path / "absent" / "tree.rds")
    with pytest.raises(PermissionError if os.name == "nt" else IsADirectoryError):
        write(tmp_path)
