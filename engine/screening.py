"""Takes the lines of secret files out of a search's result."""

import json
import os
import re
from collections import deque
from functools import cached_property
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from .decision import Decision
from .particulars import Particulars
from .perceive import disk, paths
from .redact import REDACTED, redact

# A search tool leads each line with its file: `path:text`, `path:12:text`, or `path-12-text` for context.
_SEPARATOR = re.compile(r"[:-]")
_LONGEST_NAME = 400
_SHOWING_RULES = ("reads_secret", "requires_approval")
_NOT_WALKED = (".git", "node_modules", ".venv", "__pycache__")
_MOST_SECRET_CHARACTERS = 200_000


class Screen:
    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        self._folders = decision.noted("searches")
        self._known: dict[str, bool] = {}
        # The call has run, so a person has approved these.
        self._approved = {
            target
            for finding in decision.findings
            if finding.rule in _SHOWING_RULES
            for target in finding.targets
        }

    def is_secret(self, name: str) -> bool:
        if name not in self._known:
            self._known[name] = bool(self._withheld(self._places(name)))
        return self._known[name]

    def _places(self, name: str) -> list[str]:
        return [paths.join(folder, clean(name)) for folder in self._folders]

    def _withheld(self, files: list[str]) -> list[str]:
        return [
            path
            for path in bridge.call("handling", "withheld_among", files)
            if self._approved.isdisjoint(paths.lineage(path))
        ]

    def result(self, result: str) -> str:
        try:
            fields, end = json.JSONDecoder().raw_decode(result)
        except ValueError:
            return self._lines(result)
        screened = self._value(fields)
        return result if screened == fields else json.dumps(screened, ensure_ascii=False) + result[end:]

    def _value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(item) for item in value]
        if not isinstance(value, dict):
            return self._lines(value) if isinstance(value, str) else value
        if isinstance(value.get("path"), str) and "content" in value:
            return {**value, "content": REDACTED} if self.is_secret(value["path"]) else value
        return {
            name: item if name in ("files", "counts") else self._value(item) for name, item in value.items()
        }

    def _lines(self, text: str) -> str:
        lines = text.split("\n")
        matched = {name for line in lines if (name := line[:_LONGEST_NAME].partition(":")[0]) != line}
        secret_files = {name for name in matched if name.strip() and self.is_secret(name)}
        plain_files = {
            name for name in matched - secret_files if any(map(os.path.isfile, self._places(name)))
        }
        under_secret_heading = False
        for index, line in enumerate(lines):
            labels = [line[: cut.start()] for cut in _SEPARATOR.finditer(line, 0, _LONGEST_NAME)]
            if label := next((label for label in labels if label in secret_files), None):
                lines[index] = f"{label}:{REDACTED}"
                continue
            if numbered := re.match(r"\s*\d+[:-]", line):  # some tools put the file on a line of its own
                lines[index] = f"{numbered[0]} {REDACTED}" if under_secret_heading else line
            elif line != "--":
                under_secret_heading = (
                    0 < len(line) < _LONGEST_NAME and ":" not in line and self.is_secret(line)
                )
            if line and plain_files.isdisjoint(labels):
                lines[index] = self._secret_lines.blank(lines[index])
        return "\n".join(lines)

    @cached_property
    def _secret_lines(self) -> SecretLines:
        """For lines that do not say where they are from, as after `grep -h` or `cut`."""
        if self._decision.facts.question[0] == "search_files":  # it labels every line
            return SecretLines("", by_pattern_too=False)
        particulars = Particulars(self._decision)
        roots = [root for root in particulars.of_kind("search_root") if root not in self._approved]
        if self._decision.call.remote:
            return SecretLines("", by_pattern_too=bool(roots and particulars.of_kind("unlabelled")))
        files, is_whole = _files_under(roots)
        text = ""
        for path in self._withheld(clean(files)):
            if len(text) <= _MOST_SECRET_CHARACTERS:
                text += f"{disk.text(path) or ''}\n"
        is_whole = (
            is_whole and len(text) <= _MOST_SECRET_CHARACTERS and all(root[:1] == "/" for root in roots)
        )
        return SecretLines(text[:_MOST_SECRET_CHARACTERS], by_pattern_too=not is_whole)


class SecretLines:
    """The text of secret files, to be recognised whole or in the pieces that a filter leaves."""

    def __init__(self, text: str, *, by_pattern_too: bool) -> None:
        self._text = text
        self._by_pattern_too = by_pattern_too
        lines = {line.strip() for line in text.splitlines()}
        values = {re.split(r"[=:]", line, maxsplit=1)[-1].strip(" \t\"',") for line in lines}
        telling = {line for line in lines if len(line) >= 6} | {
            value for value in values if len(value) >= 8 and not value.isalpha()
        }
        self._telling = sorted(telling, key=len, reverse=True)

    def blank(self, line: str) -> str:
        piece = re.sub(r"\A\s*\d+[:\s-]", "", line).strip()
        if len(piece) >= 4 and piece in self._text:
            return line.replace(piece, REDACTED)
        for secret in self._telling:
            line = line.replace(secret, REDACTED)
        return redact(line) if self._by_pattern_too else line


def _files_under(roots: list[str]) -> tuple[list[str], bool]:
    """The nearest files first, and whether those are all."""
    files: list[str] = []
    folders: deque[str] = deque()
    for root in roots:
        for path in disk.matches(root) if paths.is_glob(root) else [root]:
            (folders if os.path.isdir(path) else files).append(path)
    walk = disk.Walk()
    try:
        while folders:
            for entry in walk.entries(folders.popleft()):
                if entry.name not in _NOT_WALKED:
                    (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.path)
    except disk.TooMany:
        return files, False
    return files, True
