"""Which files under a path have no copy in git."""

import os
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from . import disk

if TYPE_CHECKING:
    from .git import WorkingCopy

Unsaved = tuple[
    str, str
]  # a path, and `changed`, `unstaged`, `untracked`, `ignored`, `history` or `too_many`

MOST_REPORTED = 40
_BYTES_PER_ENTRY = 16_000  # hashing this much costs about as much as examining an entry


def _working_copy(root: str | None) -> WorkingCopy | None:
    if root is None:
        return None
    from .git import open_working_copy  # libgit2 takes 50 ms to load

    return open_working_copy(root)


def is_ignored(folder: str) -> bool:
    copy = _working_copy(disk.folder_holding(folder, ".git"))
    return copy is not None and folder != copy.root and copy.is_ignored(f"{folder}/")


class Survey:
    """One bounded walk. It passes over uncommitted files and folders that `passes_over` names."""

    def __init__(self, states: list[str], passes_over: Callable[[str], bool]) -> None:
        self.states = states
        self.passes_over = passes_over
        self.walk = disk.Walk()

    def unsaved(self, path: str) -> list[Unsaved]:
        found: list[Unsaved] = []
        try:
            found += islice((item for item in self._under(path) if item[1] in self.states), MOST_REPORTED)
        except disk.TooMany:
            return [*found, (path, "too_many")]
        return [*found, (path, "too_many")] if len(found) == MOST_REPORTED else found

    def _under(self, path: str) -> Iterator[Unsaved]:
        copy = _working_copy(disk.folder_holding(path, ".git"))
        if copy and self.states == ["unstaged"]:
            for name, state in copy.status():
                is_within = state == "changed" and f"{name}/".startswith(f"{path}/")
                if is_within and disk.kind(name) == "file" and copy.is_unstaged(name):
                    yield name, "unstaged"
        elif copy and path == copy.root and "history" not in self.states:
            for changed, state in copy.status():
                if state in self.states:
                    yield from [(changed, state)] if state == "changed" else self._tree(changed, copy)
        else:
            yield from self._tree(path, copy)

    def _tree(self, top: str, copy: WorkingCopy | None) -> Iterator[Unsaved]:
        waiting = [(top, disk.kind(top), copy, copy.committed(top) if copy else None)]
        while waiting:
            path, kind, copy, committed = waiting.pop()
            if committed is None and path != top and self.passes_over(path + "/" * (kind == "folder")):
                continue
            if kind == "folder" and path.endswith("/.git"):
                if not (copy and copy.is_pushed()) and not self.passes_over(path):
                    yield path, "history"
            elif kind == "folder":
                if os.path.exists(f"{path}/.git") and not (copy and copy.root == path):
                    copy = _working_copy(path)
                    committed = copy.head if copy else None
                tracked = copy.children(committed) if copy else {}
                for entry in self.walk.entries(path):
                    if not entry.is_symlink():
                        item = (
                            entry.path,
                            "folder" if entry.is_dir() else "file" if entry.is_file() else "special",
                        )
                        waiting.append((*item, copy, tracked.get(entry.name)))
            elif kind == "file":
                if committed is not None:
                    self.walk.spend(os.path.getsize(path) // _BYTES_PER_ENTRY)
                yield path, copy.state(path, committed, self.states == ["changed"]) if copy else "untracked"
