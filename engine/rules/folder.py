"""The operator's rule files, as a folder. A room keeps its own in the store: see store/room_rules.py."""

from pathlib import Path

from ..errors import AgelError
from ..files import Watch, trying_to, write_atomically
from . import source


class RuleFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._watch = Watch(folder, source.RULE_FILES)

    def watch(self) -> Watch:
        return self._watch

    def read(self) -> tuple[dict[str, str], dict[str, str]]:
        """The text of each file that the watch last saw, by name; and what is wrong with the others."""
        texts, faults = {}, {}
        for file in self._watch.files:
            try:
                texts[file.name] = source.read(file)
            except AgelError as error:
                faults[file.name] = str(error)
        return texts, faults

    def add(self, name: str, text: str) -> None:
        file = self._folder / name
        with trying_to(f"write {file}"):
            if file.exists() and file.read_bytes() != text.encode():
                raise AgelError(f"{file} exists already; rename it, and try again.")
            write_atomically(file, text.encode())
