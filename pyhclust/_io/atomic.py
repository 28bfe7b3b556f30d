"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` once the block has ended without an error.

    As with `open`, a link is followed, permissions are kept and a read-only file is refused.
    """
    given = Path(path).expanduser()
    if given.exists() and not given.is_file():  # A pipe or a device must not be replaced.
        with given.open("wb") as stream:
            yield stream
        return

    target = Path(os.path.realpath(given))
    draft = target.with_name(f".pyhclust-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                os.close(os.open(target, os.O_WRONLY))  # Renaming would ignore a read-only mode.
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
