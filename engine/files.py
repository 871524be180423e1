"""Noticing that a file has changed, and changing one so that a failure leaves the old one whole."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import AgelError

RETRY_SECONDS = 5.0
_CLOCK_TICK_NS = 20_000_000


class Watch:
    """Cheap enough to ask before every decision."""

    def __init__(self, path: Path, pattern: str | None = None) -> None:
        """With a pattern, the path is a folder, and the files in it that match are watched too."""
        self._path, self._pattern = path, pattern
        self._name = os.fsencode(path)
        self._is_missing = False
        self._stamps: list[tuple[bytes, int]] | None = None
        self._retry_at = 0.0
        self.files: list[Path] = []

    def try_again(self) -> None:
        """The last change could not be taken up. It is told again, but not so soon as to slow each call."""
        self._retry_at = time.monotonic() + RETRY_SECONDS

    def has_changed(self) -> bool:
        """Since it was last asked. The first answer is yes."""
        if self._retry_at and time.monotonic() > self._retry_at:
            self._retry_at, self._is_missing, self._stamps = 0.0, False, None
        if self._is_missing and not os.access(self._name, os.F_OK):  # far cheaper than an exception
            return False
        if self._stamps and self._still_hold(self._stamps):
            return False
        folder = _stamps([self._name])  # before the listing, so that a file added meanwhile is noticed
        self.files = sorted(self._path.glob(self._pattern)) if self._pattern else []
        stamps = folder + _stamps(map(os.fsencode, self.files))
        # File times are coarse, so a file that changed just now can change again and keep its stamp.
        age = time.time_ns() - max((stamp for _, stamp in stamps), default=0)
        self._stamps = None if age in range(_CLOCK_TICK_NS) else stamps
        self._is_missing = not stamps
        return True

    @staticmethod
    def _still_hold(stamps: list[tuple[bytes, int]]) -> bool:
        try:
            for name, stamp in stamps:
                if os.stat(name).st_ctime_ns != stamp:
                    return False
        except OSError:
            return False
        return True


def _stamps(names: Iterable[bytes]) -> list[tuple[bytes, int]]:
    stamps = []
    for name in names:
        with suppress(OSError):
            stamps.append((name, os.stat(name).st_ctime_ns))
    return stamps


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


def write_mirror(path: Path, text: str) -> None:
    """Other processes watch a mirror, so one that a full disk has no room for is at least touched."""
    try:
        write_atomically(path, text.encode())
    except AgelError:
        with suppress(OSError):
            path.touch(mode=0o600)
