"""A digest of what a working copy holds. Staging and committing leave it as it is; any edit changes it."""

import os
from collections.abc import Iterator
from hashlib import blake2s

import pygit2

from . import disk
from .git import open_working_copy

LARGEST_HASHED = 8 << 20  # bytes; a larger file goes by its size and time


def fingerprint(root: str, skipped: tuple[str, ...]) -> str | None:
    """Files and folders whose paths have these endings are left out. None if there is too much to look at."""
    if (copy := open_working_copy(root)) is None:
        return None
    try:
        changed = [path for path, state in copy.status(deleted=True) if state != "ignored"]
        contents = {f"{root}/{entry.path}": str(entry.id) for entry in copy.repository.index}
        walk = disk.Walk()
        for path in changed:
            for file in [path] if path in contents else _files(path, walk, skipped):
                if file in contents or not copy.is_ignored(file):
                    contents[file] = _content(file)
    except disk.TooMany, OSError, pygit2.GitError, UnicodeError:
        return None
    folders = [ending for ending in skipped if ending.endswith("/")]
    kept = [
        f"{path}\0{content}"
        for path, content in sorted(contents.items())
        if content and not path.endswith(skipped) and not _lies_in(path[len(root) :], folders)
    ]
    return blake2s(os.fsencode("\0".join(kept)), digest_size=8).hexdigest()


def _lies_in(path: str, folders: list[str]) -> bool:
    return any(map(path.__contains__, folders))


def _files(path: str, walk: disk.Walk, skipped: tuple[str, ...]) -> Iterator[str]:
    if disk.kind(path) != "folder":
        yield path
    elif not f"{path}/".endswith((*skipped, "/.git/")):
        for entry in walk.entries(path):
            yield from _files(entry.path, walk, skipped)


def _content(path: str) -> str:
    """As git would name it, and empty for what is missing."""
    match disk.kind(path):
        case "file" if disk.size(path) <= LARGEST_HASHED:
            return str(pygit2.hashfile(path))
        case "link":
            return str(pygit2.hash(os.readlink(os.fsencode(path))))
        case "missing":
            return ""
    return f"{disk.size(path)} {disk.modified(path)}"
