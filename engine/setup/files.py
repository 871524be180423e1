"""Changing files so that a failure leaves the old ones whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from agel.engine.errors import AgelError


@contextmanager
def trying_to(deed: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AgelError(f"cannot {deed}: {error}") from error


@contextmanager
def staging_beside(path: Path) -> Iterator[Path]:
    """A short-lived folder from which a rename to `path` is atomic."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".agel-") as folder:
        yield Path(folder)


def write_atomically(path: Path, content: bytes) -> None:
    """Links are followed. An old file keeps its mode and owner; a new one is private."""
    target = path.resolve()
    with trying_to(f"write {path}"), staging_beside(target) as staging:
        draft = staging / target.name
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            old = target.stat()
            with suppress(PermissionError):  # only root may give a file away
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
