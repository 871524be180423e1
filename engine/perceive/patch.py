"""Hermes's multi-file patch format, in which `*** Update File: path` starts each file's changes."""

import re

from .acts import Act

_BEGIN = re.compile(r"\*\*\* ?Begin Patch")
_END = re.compile(r"\*\*\* ?End Patch")
_HEADER = re.compile(r"\*\*\*\s*+(Update|Add|Delete|Move)\s++File:(.+)")
_TILDE = re.compile(r"(^|->\s*)~(?=/)")


def acts(text: str, home: str) -> list[Act]:
    """What applying the patch would do to each file."""
    sections: list[tuple[str, str, list[str]]] = []
    for line in _body(text):
        header = _HEADER.match(line)
        if header and (header[1] != "Move" or "->" in header[2]):
            sections.append((header[1], _TILDE.sub(lambda start: start[1] + home, header[2].strip()), []))
        elif sections and line.startswith("+"):
            sections[-1][2].append(line[1:].removesuffix("\r"))
    return [act for verb, path, added in sections if path for act in _section_acts(verb, path, added)]


def _body(text: str) -> list[str]:
    """As in Hermes, both markers are optional, count anywhere in a line, and the last beginning wins."""
    lines: list[str] = []
    for line in text.removeprefix("\ufeff").split("\n"):
        if _BEGIN.search(line):
            lines.clear()
        elif _END.search(line):
            break
        else:
            lines.append(line)
    return lines


def _section_acts(verb: str, path: str, added: list[str]) -> list[Act]:
    if verb == "Delete":
        return [("removes", path)]
    if verb == "Move":
        source, _, to = path[1:].partition("->")
        return [("moves", (path[0] + source).strip(), to.strip())]
    change: Act = ("overwrites" if verb == "Add" else "edits", path)
    return [change, ("stores", path, "\n".join(added))] if added else [change]
