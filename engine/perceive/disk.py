"""Bounded looks at the disk. Nothing here writes, or opens anything but a regular file."""

import os
import stat
from collections.abc import Iterator
from fnmatch import fnmatchcase

from . import paths

MOST_ENTRIES = 5_000  # that one walk or glob examines
MOST_MATCHES = 500
LONGEST_SCRIPT = 1 << 20


class TooMany(Exception):
    """A walk reached its bound."""


class Walk:
    """Lists folders until it has seen `MOST_ENTRIES` entries."""

    def __init__(self) -> None:
        self.left = MOST_ENTRIES

    def entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        try:
            with os.scandir(folder or "/") as listing:
                for entry in listing:
                    self.spend(1)
                    yield entry
        except OSError:
            return  # what cannot be listed cannot be harmed either

    def spend(self, entries: int) -> None:
        self.left -= entries
        if self.left < 0:
            raise TooMany

    def glob(self, folder: str, parts: list[str]) -> Iterator[str]:
        """As the shell matches, except that after `**` hidden names match too, as they do for `find`."""
        if not parts:
            if os.path.lexists(folder):
                yield folder
        elif parts[0] == "**":
            yield from self._anywhere(folder, parts[1:] or ["*"])
        elif not paths.is_glob(parts[0]):
            yield from self.glob(f"{folder}/{parts[0]}", parts[1:])
        else:
            if os.path.lexists(literal := f"{folder}/{parts[0]}"):  # as in app/[slug]
                yield from self.glob(literal, parts[1:])
            for entry in self.entries(folder):
                if fnmatchcase(entry.name, parts[0].replace("[^", "[!")) and (
                    entry.name[0] != "." or parts[0][0] == "."
                ):
                    yield from self.glob(entry.path, parts[1:])

    def _anywhere(self, folder: str, parts: list[str]) -> Iterator[str]:
        folders = [folder]
        while folders:
            for entry in self.entries(folders.pop()):
                if fnmatchcase(entry.name, parts[0]):
                    yield from self.glob(entry.path, parts[1:])
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def matches(pattern: str) -> list[str]:
    """What a glob names. The pattern stands for itself if nothing matches, or too much does."""
    found = [pattern] if os.path.lexists(pattern) else []
    try:
        for path in Walk().glob("", pattern.split("/")[1:]):
            found.append(path)
            if len(found) > MOST_MATCHES:
                raise TooMany
    except TooMany:
        return [pattern]
    return sorted(set(found))


def real(path: str, follow_last: bool) -> str:
    """The path with symbolic links resolved. Removing or renaming a link does not follow it."""
    if path.startswith(("/dev/", "/proc/")) and not path.startswith("/dev/disk/"):
        return paths.normal(path)  # these links point into the guard's own process
    folder, name = os.path.split(path)
    if follow_last or name in ("", ".", ".."):
        return paths.normal(os.path.realpath(path))
    return paths.normal(os.path.join(os.path.realpath(folder), name))


def folder_holding(path: str, name: str) -> str | None:
    return next((folder for folder in paths.lineage(path) if os.access(f"{folder}/{name}", os.F_OK)), None)


def kind(path: str) -> str:
    try:
        mode = os.lstat(path).st_mode
    except PermissionError:
        return "unseen"
    except OSError:
        return "missing"
    if stat.S_ISDIR(mode):
        return "folder"
    return "file" if stat.S_ISREG(mode) else "link" if stat.S_ISLNK(mode) else "special"


def text(path: str) -> str | None:
    """The start of a text file, one character past the limit if it is longer."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            start = file.read(1024)
            return None if "\0" in start else start + file.read(LONGEST_SCRIPT + 1 - len(start))
    except OSError:
        return None


def size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def modified(path: str) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return 0.0
