"""Where the guard keeps things inside a Hermes home."""

import os
from pathlib import Path

PLUGIN_NAME = "agel-comp"


class Home:
    """A Hermes home: the given folder, else `$HERMES_HOME`, else `~/.hermes`."""

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        self.root = (
            Path(root or os.environ.get("HERMES_HOME", "").strip() or "~/.hermes").expanduser().absolute()
        )
        self.config = self.root / "config.yaml"
        self.plugin = self.root / "plugins" / PLUGIN_NAME
        self.data = self.root / "agel_comp"
        self.rules = self.data / "rules"
        self.store = self.data / "cpg.db"

    def make_data_folder(self) -> None:
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
