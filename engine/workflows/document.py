"""A YAML file as text, lists and mappings that know their line.

Nodes are never turned into YAML's own types, so `on`, `no` and `010` stay the words that were written.
"""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import yaml

from ..decoding import text_of
from ..errors import AgelError
from ..redact import redact

LARGEST_FILE = 1_000_000
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Located(NamedTuple):
    text: str
    line: int


class WorkflowError(AgelError):
    """Every fault in one file, each as `FILE:LINE: message`."""

    def __init__(self, file: Path, faults: Collection[Located]) -> None:
        in_order = sorted(set(faults), key=lambda fault: fault[::-1])
        self.faults = [f"{file}:{line}: {redact(text)}" for text, line in in_order]
        super().__init__("\n".join(self.faults))


def read(file: Path) -> str:
    try:
        return text_of(file, LARGEST_FILE)
    except AgelError as error:
        raise WorkflowError(file, [Located(str(error), 1)]) from None


def parse(text: str, file: Path) -> Entry:
    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise WorkflowError(file, [Located(f"this is not YAML: {error.problem}", line)]) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise WorkflowError(file, [Located(f"this is not YAML: {str(error).splitlines()[0]}", 1)]) from None
    return Entry("a workflow", node, node.start_mark.line + 1 if node else 1, [])


def suggestion(word: str, known: Collection[str]) -> str:
    near = get_close_matches(word, known, 1)
    return f"did you mean `{near[0]}`?" if near else f"there are: {', '.join(known)}"


class Entry:
    """A value under a key. Reading it as the wrong type notes a fault, and gives the default."""

    def __init__(self, key: str, node: yaml.Node | None, line: int, faults: list[Located]) -> None:
        self.key, self.line, self.faults = key, line, faults
        self._node = None if node is None or (node.tag.endswith(":null") and node.value != "~") else node

    def __bool__(self) -> bool:
        return self._node is not None

    def fault(self, message: str) -> None:
        self.faults.append(Located(message, self.line))

    def entries(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        if isinstance(self._node, yaml.MappingNode):
            for key, value in self._node.value:
                line = key.start_mark.line + 1
                name = self._part("a key", key, line).text()
                if name in found:
                    self.faults.append(Located(f"`{name}` is already on line {found[name].line}", line))
                found.setdefault(name, self._part(f"`{name}`", value, line))
        elif self:
            self.fault(f"{self.key} must be a mapping of `key: value` lines")
        return found

    def fields(self, known: Collection[str]) -> dict[str, Entry]:
        """An entry for each known key, whether or not it was written."""
        found = self.entries()
        for name in found.keys() - set(known):
            found[name].fault(f"unknown key `{name}`; {suggestion(name, known)}")
        return {name: found.get(name, self._part(f"`{name}`", None, self.line)) for name in known}

    def items(self, each: str) -> list[Entry]:
        """A single value counts as a list of one."""
        if not isinstance(self._node, yaml.SequenceNode):
            return [self] if self else []
        return [self._part(each, node, node.start_mark.line + 1) for node in self._node.value]

    def words(self) -> tuple[Located, ...]:
        return tuple(Located(item.text(), item.line) for item in self.items(f"each of {self.key}"))

    def text(self, default: str = "") -> str:
        if isinstance(self._node, yaml.ScalarNode):
            start = self._node.start_mark
            if str(start.buffer).startswith("!", start.pointer):
                self.fault(f"{self.key} begins with `!`, which YAML reads as a tag; put it in quotes")
            elif re.search("[\0\ud800-\udfff]", self._node.value):
                self.fault(f"{self.key} holds a character that is not text")
            else:
                return str(self._node.value).strip()
        elif self:
            self.fault(f"{self.key} must be text; put it in quotes")
        return default

    def choice(self, options: Collection[str], default: str) -> str:
        if (word := self.text(default)) in options:
            return word
        self.fault(f"{self.key} cannot be `{word}`; {suggestion(word, options)}")
        return default

    def flag(self) -> bool:
        if (word := self.text("false").lower()) not in _BOOLEANS:
            self.fault(f"{self.key} must be true or false")
        return _BOOLEANS.get(word, False)

    def count(self) -> int:
        if re.fullmatch("[0-9]{1,6}", word := self.text("0")):
            return int(word)
        self.fault(f"{self.key} must be a whole number, such as 3")
        return 0

    def seconds(self, default: float = 0) -> float:
        if not self:
            return default
        if match := re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]+)?) ?([smhd]?)", self.text()):
            return float(match[1]) * _SECONDS[match[2]]
        self.fault(f"{self.key} must be a length of time, such as 30s, 5m, 2h or 1d")
        return default

    def _part(self, key: str, node: yaml.Node | None, line: int) -> Entry:
        return Entry(key, node, line, self.faults)
