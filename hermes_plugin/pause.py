"""A timed pause: the way out when the guard itself is broken. A file, so every Hermes process sees it."""

import os
import time
from pathlib import Path

LONGEST_MINUTES = 240


class Pause:
    def __init__(self, home: Path) -> None:
        self._file = home / "agel_comp" / "paused_until"
        self._name = str(self._file)

    def seconds_left(self) -> float:
        if not os.access(self._name, os.F_OK):  # far cheaper than the exception, and asked for every call
            return 0
        try:
            left = float(self._file.read_text()) - time.time()
        except (OSError, ValueError):
            return 0
        return left if 0 < left <= LONGEST_MINUTES * 60 else 0

    def begin(self, minutes: int) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file.write_text(f"{int(time.time()) + minutes * 60}\n")

    def end(self) -> None:
        self._file.unlink(missing_ok=True)

    def describe(self) -> str | None:
        if left := self.seconds_left():
            return f"Paused for {max(round(left / 60), 1)} min: calls run unjudged. /agel resume ends it."
        return None
