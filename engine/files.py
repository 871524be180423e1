"""Noticing that a file has changed, and replacing one whole."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CLOCK_TICK_NS = 20_000_000


class Watch:
    """Cheap enough to ask before every decision."""

    def __init__(self, path: Path, pattern: str | None = None) -> None:
        """With a pattern, the path is a folder, and the files in it that match are watched too."""
        self._path, self._pattern = path, pattern
        self._name = os.fsencode(path)
        self._is_missing = False
        self._stamps: list[tuple[bytes, int]] | None = None
        self.files: list[Path] = []

    def has_changed(self) -> bool:
        """Since it was last asked. The first answer is yes."""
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


def write_privately(file: Path, text: str) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}.{threading.get_ident()}")
    draft.touch(0o600)
    draft.write_text(text, "utf-8")
    draft.replace(file)
