"""Takes the lines of secret files out of a search's result."""

import json
import re
from collections.abc import Callable
from typing import Any

from .redact import REDACTED, redact

# A search tool leads each line with its file: `path:text`, `path:12:text`, or `path-12-text` for context.
_SEPARATOR = re.compile(r"[:-]")
_LONGEST_NAME = 400


class Screen:
    def __init__(self, is_secret: Callable[[str], bool], lines_are_unlabelled: bool) -> None:
        self.is_secret = is_secret
        self.lines_are_unlabelled = lines_are_unlabelled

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
        under_secret_heading = False
        for index, line in enumerate(lines):
            labels = (line[: cut.start()] for cut in _SEPARATOR.finditer(line, 0, _LONGEST_NAME))
            if label := next((label for label in labels if label in secret_files), None):
                lines[index] = f"{label}:{REDACTED}"
            elif numbered := re.match(r"\s*\d+[:-]", line):  # some tools put the file on a line of its own
                lines[index] = f"{numbered[0]} {REDACTED}" if under_secret_heading else line
            elif line != "--":
                under_secret_heading = (
                    0 < len(line) < _LONGEST_NAME and ":" not in line and self.is_secret(line)
                )
        screened = "\n".join(lines)
        return redact(screened) if self.lines_are_unlabelled else screened
