"""Editing Hermes's config.yaml: switching the plugin on and off, and changing a setting."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml

from agel.engine.errors import AgelError
from agel.engine.files import trying_to, write_atomically
from agel.engine.home import PLUGIN_NAME, Home

from .yaml_lists import Splice, addition, assignment, deletion, removal


class Config:
    """A draft of config.yaml. Each edit is checked by parsing again; only `save` touches the disk."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = home.config
        self._undo_file = home.data / "install-undo.json"
        self._existed = self._path.exists()
        self._original = self.text = _read(self._path) if self._existed else ""
        self._undo: list[Splice] = []
        self._document = self._parse()

    def lists(self, name: str) -> bool:
        """Whether the list `plugins.<name>` holds the plugin."""
        items = self._plugins().get(name)
        return isinstance(items, list) and PLUGIN_NAME in items

    def enable(self) -> None:
        self._remove_from("disabled")
        if self.lists("enabled"):
            return
        items = self._plugins().get("enabled") or []
        if not isinstance(items, list):
            raise AgelError(f"{self._path}: `plugins.enabled` must be a list")
        self._edit(
            "enabled", [*items, PLUGIN_NAME], [addition(self.text, ["plugins", "enabled"], PLUGIN_NAME)]
        )

    def get(self, path: Sequence[str]) -> Any:
        found: Any = self._document
        for key in path:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def set(self, path: Sequence[str], value: Any) -> None:
        """Set one value, and save."""
        text = json.dumps(value)
        self._change(
            path, "set", _with(self._document, path, value), lambda: assignment(self.text, path, text)
        )

    def unset(self, path: Sequence[str]) -> None:
        """Remove one key, with any mapping that held nothing else, and save."""
        *above, key = path
        rest = {name: value for name, value in self.get(above).items() if name != key}
        if above and not rest:
            return self.unset(above)
        return self._change(
            path, "remove", _with(self._document, above, rest), lambda: deletion(self.text, path)
        )

    def _change(self, path: Sequence[str], deed: str, wanted: Any, splice: Callable[[], Splice]) -> None:
        with suppress(AgelError, LookupError, TypeError):
            self.text = splice().apply(self.text)
            if self._parse() == wanted:
                self._document = wanted
                return self._save()
        raise AgelError(f"{self._path} cannot be edited safely. Please {deed} `{'.'.join(path)}` yourself.")

    def save_with_undo(self) -> None:
        """Note the way back as splices, since a copy of the file would copy its secrets."""
        if self.text != self._original:
            note = {"digest": self._digest(), "existed": self._existed, "splices": self._undo[::-1]}
            self._home.make_data_folder()
            write_atomically(self._undo_file, json.dumps(note).encode())
            self._save()

    def withdraw(self) -> bool:
        """Undo the install exactly if the file is as it left it, else unlist the plugin. True if changed."""
        if note := self._undo_note():
            for splice in note["splices"]:
                self.text = Splice(*splice).apply(self.text)
        else:
            self._remove_from("enabled")
        self._save()
        if note and not note["existed"]:
            self._path.resolve().unlink()
        self._undo_file.unlink(missing_ok=True)
        return self.text != self._original

    def _undo_note(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, LookupError, TypeError):  # a damaged note is as good as none
            note: dict[str, Any] = json.loads(self._undo_file.read_bytes())
            if note["digest"] == self._digest():
                return note
        return None

    def _digest(self) -> str:
        return sha256(self.text.encode()).hexdigest()

    def _save(self) -> None:
        if self.text != self._original:
            write_atomically(self._path, self.text.encode())

    def _plugins(self) -> dict[str, Any]:
        plugins = self._document.get("plugins") or {}
        if not isinstance(plugins, dict):
            raise AgelError(f"{self._path}: `plugins` must be a mapping")
        return plugins

    def _remove_from(self, name: str) -> None:
        while self.lists(name):
            items = list(self._plugins()[name])
            items.remove(PLUGIN_NAME)
            self._edit(name, items, removal(self.text, ["plugins", name], PLUGIN_NAME))

    def _edit(self, name: str, items: list[Any], splices: list[Splice]) -> None:
        """Apply splices that must set `plugins.<name>` to `items`, and change nothing else."""
        self._document = {**self._document, "plugins": {**self._plugins(), name: items}}
        for splice in splices:
            self._undo.append(splice.inverse(self.text))
            self.text = splice.apply(self.text)
        with suppress(AgelError):
            if self._parse() == self._document:
                return
        deed = f"add {PLUGIN_NAME} to" if PLUGIN_NAME in items else f"remove {PLUGIN_NAME} from"
        raise AgelError(
            f"{self._path} is laid out so that an edit would change other settings too (an anchor, "
            f"perhaps). Please {deed} `plugins.{name}` yourself, then run this again."
        )

    def _parse(self) -> dict[str, Any]:
        try:
            document = yaml.safe_load(self.text) or {}
        except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a key
            line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
            raise AgelError(f"{self._path}{line}: not valid YAML: {error.problem}") from error
        except (yaml.YAMLError, ValueError) as error:
            raise AgelError(f"{self._path}: not valid YAML: {error}") from error
        if not isinstance(document, dict):
            raise AgelError(f"{self._path}: the top level must be a mapping")
        return document


def _with(document: Any, path: Sequence[str], value: Any) -> Any:
    known = document if isinstance(document, dict) else {}
    return {**known, path[0]: _with(known.get(path[0]), path[1:], value)} if path else value


def _read(path: Path) -> str:
    with trying_to(f"read {path}"):
        try:
            return path.read_bytes().decode()
        except UnicodeDecodeError as error:
            raise AgelError(f"{path} is not UTF-8, so Hermes cannot read it either") from error
