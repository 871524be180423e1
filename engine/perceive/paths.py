"""Paths as text. One on another machine carries its host, as in `web1:/var/lib`."""

import posixpath

from .unknown import OPEN

FOREIGN_HOME = "/home/user"  # stands for the home folder on another machine
PIPE = "/dev/fd/|"  # followed by what a process substitution prints

# macOS reaches the same folders by two names.
_MACOS_PREFIXES = ("/private/etc", "/private/tmp", "/private/var")
_MACOS_DATA_VOLUME = "/System/Volumes/Data"
_ALIASES = ("//", _MACOS_DATA_VOLUME, *_MACOS_PREFIXES)


def split_host(path: str) -> tuple[str, str]:
    if path.startswith("/"):
        return "", path
    host, colon, rest = path.partition(":/")
    return (f"{host}:", f"/{rest}") if colon else ("", path)


def join(cwd: str, word: str) -> str:
    """The absolute, normal path that a word names. One that starts with a gap could be anywhere."""
    if word[:1] == OPEN:
        return word.rstrip("/")
    host, folder = ("", cwd) if cwd[:1] == "/" else split_host(cwd)
    path = word if word[:1] == "/" else f"{folder}/{word}"
    if path[0] == OPEN:
        gap, _, rest = path.partition("/")
        return f"{gap}/{posixpath.normpath(rest)}".removesuffix("/.")
    return host + normal(path)


def normal(path: str) -> str:
    if "/." in path or "//" in path or path[-1:] == "/":
        path = posixpath.normpath(path)
    if path.startswith(_ALIASES):
        path = "/" + path.removeprefix(_MACOS_DATA_VOLUME).lstrip("/")
        return path.removeprefix("/private") if path.startswith(_MACOS_PREFIXES) else path
    return path


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path


def lineage(path: str) -> list[str]:
    """The path and each folder above it, nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts), 1, -1)]
