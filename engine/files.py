"""Noticing that a file has changed, and replacing one whole."""

import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path

_CLOCK_TICK_NS = 20_000_000


class Watch:
    """Cheap enough to ask before every decision."""

    def __init__(self, path: Path, pattern: str | None = None) -> None:
        """With a pattern, the path is a folder, and the files in it that match are watched too."""
        self._path, self._pattern = path, pattern
        self._watched = [str(path)]
        self._stamps: list[int] | None = None
        self.files: list[Path] = []

    def has_changed(self) -> bool:
        """Since it was last asked. The first answer is yes."""
        if _stamps(self._watched) == self._stamps:
            return False
        self.files = sorted(self._path.glob(self._pattern)) if self._pattern else []
        self._watched = [str(self._path), *map(str, self.files)]
        stamps = _stamps(self._watched)
        # File times are coarse, so a file that changed just now can change again and keep its stamp.
        is_settled = time.time_ns() - max(stamps, default=0) not in range(_CLOCK_TICK_NS)
        self._stamps = stamps if is_settled else None
        return True


def _stamps(paths: Iterable[str]) -> list[int]:
    stamps = []
    for path in paths:
        try:
            if os.access(path, os.F_OK):  # far cheaper than the exception
                stamps.append(os.stat(path).st_ctime_ns)
        except OSError:
            pass
    return stamps


def write_privately(file: Path, text: str) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}.{threading.get_ident()}")
    draft.touch(0o600)
    draft.write_text(text, "utf-8")
    draft.replace(file)
