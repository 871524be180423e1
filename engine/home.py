"""Where the guard keeps things inside a Hermes home."""

import os
from pathlib import Path

PLUGIN_NAME = "agel-comp"
DEFAULT_ROOM = "default"


class Home:
    """A Hermes home: the given folder, else `$HERMES_HOME`, else `~/.hermes`.

    A team's `room` has data of its own there, and with a `database` its store is in PostgreSQL.
    """

    def __init__(
        self, root: str | os.PathLike[str] | None = None, room: str | None = None, database: str | None = None
    ) -> None:
        self.root = (
            Path(root or os.environ.get("HERMES_HOME", "").strip() or "~/.hermes").expanduser().absolute()
        )
        self.room, self.database = room, database
        self.config = self.root / "config.yaml"
        self.plugin = self.root / "plugins" / PLUGIN_NAME
        self._own_data = self.root / "agel_comp"
        self.data = self._own_data / "rooms" / room if room else self._own_data
        self.rules = self.data / "rules"
        self.store = self.data / "cpg.db"

    def make_data_folder(self) -> None:
        for folder in (self._own_data, self.data):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
