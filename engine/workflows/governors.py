"""Which workflows govern a home's conversations. The last good text of each is kept, and stands in for it.

A home that has none pays for a glance at three paths as a turn begins, and imports nothing more.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..files import Watch, write_atomically
from ..home import Home

if TYPE_CHECKING:
    from .definition import Workflow
    from .governor import Governor
    from .library import Library

Entries = dict[str, dict[str, Any]]  # by the name of a workflow


class Governors:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._orders_file = home.data / "governing.json"
        self._kept_file = home.data / "last_good_workflows.json"
        self._files = Watch(home.data / "workflows", "*.[yY]*")
        self._watches = [Watch(self._orders_file), self._files]
        self.in_force: dict[str, Governor] = {}
        self.problems: list[str] = []

    def refresh(self) -> None:
        if sum(watch.has_changed() for watch in self._watches):
            self._reload()

    def govern(self, name: str, folders: list[str]) -> None:
        """Folders add to those named before. None means everywhere, or wherever the file says."""
        from . import governor
        from .library import Library

        governor.check(Library(self._home).find(name))
        orders = self._orders()
        earlier = orders[name]["folders"] if folders and name in orders else []
        self._give(orders | {name: {"folders": sorted({*earlier, *folders})}})

    def ungovern(self, name: str) -> None:
        self.refresh()
        orders, kept = self._orders(), _read(self._kept_file) or {}
        if name not in orders and name not in self.in_force:
            raise AgelError(f"`{name}` is not governing; these are: {', '.join(self.in_force) or 'none'}.")
        write_atomically(self._kept_file, json.dumps(_without(name, kept)).encode())
        self._give(_without(name, orders))
        if still := self.in_force.get(name):
            raise AgelError(f"{still.workflow.file} says `start: always`; change that to `start: manual`.")

    def _give(self, orders: Entries) -> None:
        write_atomically(self._orders_file, json.dumps(orders, indent=2).encode())
        self._reload()

    def _orders(self) -> Entries:
        """If their file is damaged, those that were last in force."""
        orders = _read(self._orders_file)
        if orders is None:
            self.problems.append(f"{self._orders_file} cannot be read; what governed before still does")
            return {
                name: each for name, each in (_read(self._kept_file) or {}).items() if each.get("ordered")
            }
        return orders

    def _reload(self) -> None:
        self.problems = []
        orders, kept = self._orders(), _read(self._kept_file) or {}
        if not (orders or kept or any(map(_may_start_itself, self._files.files))):
            self.in_force = {}
            return
        from .governor import Governor
        from .library import Library

        library = Library(self._home)
        names = {*orders, *(name for name, each in kept.items() if each.get("always"))}
        names |= {name for name, each in library.workflows.items() if each.start == "always"}
        names |= {name for name in library.broken if any(map(_may_start_itself, self._named(name)))}
        in_force, keeping = {}, {}
        for name in sorted(names):
            workflow = self._version(name, library, kept.get(name, {}))
            if workflow and (name in orders or workflow.start == "always"):
                ordered = orders[name]["folders"] if name in orders else []
                own = [folder.text for folder in workflow.folders]
                folders = (own and own + ordered) if workflow.start == "always" else ordered or own
                in_force[name] = Governor(workflow, folders)
                keeping[name] = {"source": workflow.source, "file": str(workflow.file), "folders": ordered}
                keeping[name] |= {"always": workflow.start == "always", "ordered": name in orders}
        self.in_force = in_force
        if keeping != kept:
            with suppress(AgelError):  # judging needs no writable home
                write_atomically(self._kept_file, json.dumps(keeping).encode())

    def _named(self, name: str) -> list[Path]:
        return [file for file in self._files.files if file.stem == name]

    def _version(self, name: str, library: Library, kept: dict[str, Any]) -> Workflow | None:
        from . import definition, governor
        from . import library as shelf

        file = Path(kept.get("file") or shelf.SHIPPED / name)
        try:
            if file.parent != shelf.SHIPPED and file.stem in library.broken:
                raise library.broken[file.stem]
            workflow = library.find(name)
            if kept.get("always") and workflow.file != file and workflow.start != "always":
                raise AgelError(f"{file} is gone")
            governor.check(workflow)
            return workflow
        except AgelError as error:
            fault = "; ".join(str(error).splitlines())
        try:
            governor.check(workflow := definition.parse(str(kept.get("source")), file))
        except AgelError:
            self.problems.append(f"{fault} (so `{name}` governs nothing)")
            return None
        self.problems.append(f"{fault} (the last good version of `{name}` still governs)")
        return workflow


def _may_start_itself(file: Path) -> bool:
    try:
        text = file.read_bytes().replace(b"\0", b"")
    except OSError:
        return False
    return b"always" in text and b"conversation" in text


def _without(name: str, entries: Entries) -> Entries:
    return {other: entry for other, entry in entries.items() if other != name}


def _read(file: Path) -> Entries | None:
    """None if it is damaged."""
    try:
        entries = json.loads(file.read_bytes())
        is_sound = all(
            isinstance(entry["folders"], list) and all(isinstance(name, str) for name in entry["folders"])
            for entry in entries.values()
        )
    except FileNotFoundError, NotADirectoryError:
        return {}
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None
    return entries if is_sound else None
