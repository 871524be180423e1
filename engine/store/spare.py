"""A copy of a home's imported rules, outside the store.

They may block, so they must bind while the store cannot be read, and outlast one that is moved away.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from agel.engine.files import write_atomically
from agel.engine.home import Home

from .row import Row

_COLUMNS = ("id", "at", "head", "body", "scope", "confirmed")


class SpareImports:
    def __init__(self, home: Home) -> None:
        self.file: Path = home.data / "last_good_imports.json"
        self._is_kept = not home.room  # a room's servers could not keep their copies current

    def is_missing(self) -> bool:
        return self._is_kept and not self.file.exists()

    def read(self) -> list[Row] | None:
        """As rows of a new store. None if there is no good copy."""
        try:
            rows = json.loads(self.file.read_bytes())
            return [dict(zip(_COLUMNS, row, strict=True), live=True, revision=1) for row in rows]
        except OSError, ValueError, TypeError:
            return None

    def write(self, rules: Iterable[Row]) -> None:
        if self._is_kept:
            rows = [[rule[column] for column in _COLUMNS] for rule in rules]
            write_atomically(self.file, json.dumps(rows).encode())
