"""Git's view of files, read in this process so that no hook, filter or monitor of a repository runs."""

import os
from collections.abc import Iterator
from functools import cached_property

import pygit2
from pygit2.enums import FileStatus

from agel.prolog.text import clean

from .disk import TooMany

MOST_TRACKED = 25_000  # files, for a look at the whole working copy
_INDEX_BYTES_PER_FILE = 120


class WorkingCopy:
    def __init__(self, root: str) -> None:
        self.root = root
        self.repository = pygit2.Repository(root)

    @cached_property
    def head(self) -> pygit2.Tree | None:
        return None if self.repository.head_is_unborn else self.repository.head.peel(pygit2.Tree)

    def _relative(self, path: str) -> str:
        return path[len(self.root) + 1 :]

    def committed(self, path: str) -> pygit2.Object | None:
        try:
            return self.head[self._relative(path)] if self.head and path != self.root else self.head
        except KeyError, UnicodeError:
            return None

    def children(self, folder: pygit2.Object | None) -> dict[str | None, pygit2.Object]:
        return {item.name: item for item in folder} if isinstance(folder, pygit2.Tree) else {}

    def is_ignored(self, path: str) -> bool:
        return self.repository.path_is_ignored(clean(self._relative(path)))

    def state(self, path: str, committed: pygit2.Object | None, minds_index: bool) -> str:
        """`committed`, `changed`, `untracked` or `ignored`. The index is slow to load."""
        if committed is None:
            if self.is_ignored(path):
                return "ignored"
            return (
                "changed"
                if minds_index and clean(self._relative(path)) in self.repository.index
                else "untracked"
            )
        return "committed" if _holds(path, committed) else "changed"

    def is_unstaged(self, path: str) -> bool:
        """Whether a tracked file differs from the index, other than by being in conflict."""
        index, name = self.repository.index, clean(self._relative(path))
        if name not in index or any(
            name == side.path for sides in index.conflicts or () for side in sides if side
        ):
            return False
        return not _holds(path, self.repository[index[name].id])

    def status(self, *, deleted: bool = False) -> Iterator[tuple[str, str]]:
        """Every path that differs from the last commit, with its state. Undoing a deletion loses nothing."""
        index = os.path.join(self.repository.path, "index")
        if os.path.exists(index) and os.path.getsize(index) > MOST_TRACKED * _INDEX_BYTES_PER_FILE:
            raise TooMany
        states = {FileStatus.WT_NEW: "untracked", FileStatus.IGNORED: "ignored"}
        for name, flags in self.repository.status(untracked_files="normal", ignored=True).items():
            if deleted or flags not in (FileStatus.WT_DELETED, FileStatus.INDEX_DELETED):
                yield f"{self.root}/{name.rstrip('/')}", states.get(FileStatus(flags), "changed")

    def is_pushed(self) -> bool:
        """Whether every branch is on a remote, with nothing stashed."""
        branches = self.repository.branches
        remote = {branches.remote[name].resolve().target for name in branches.remote}
        tips = [branches.local[name].target for name in branches.local]
        tips += [self.repository.head.target] if self.repository.head_is_detached else []
        return "refs/stash" not in self.repository.references and all(
            tip in remote or any(self.repository.descendant_of(other, tip) for other in remote)
            for tip in tips
        )


def _holds(path: str, kept: pygit2.Object) -> bool:
    """Whether the file has what git keeps, but for its line ends."""
    if pygit2.hashfile(path) == kept.id:
        return True
    if not isinstance(kept, pygit2.Blob) or os.path.getsize(path) > 2 * kept.size:
        return False
    with open(path, "rb") as file:
        return file.read().replace(b"\r\n", b"\n") == kept.data


def open_working_copy(root: str) -> WorkingCopy | None:
    try:
        return WorkingCopy(root)
    except pygit2.GitError, KeyError:
        return None
