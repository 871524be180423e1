"""Rules as text: the files that hold them, and the clauses in a file."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from agel.prolog import bridge

from ..decoding import text_of
from ..errors import AgelError

RULE_FILES = "[!.]*.[pP][lL]"
LARGEST_FILE = 4_000_000

Fault = tuple[str, int, str]  # a file, a line and a message

# New rules are tried on these calls before they come into force.
SAMPLES = [
    [tool, arguments, "/srv/sample", ["remote"]]
    for tool, arguments in (
        ("terminal", [("command", "ls")]),
        ("terminal", [("command", "git status; cat a.txt > b.txt; rm -r c")]),
        ("read_file", [("path", "a.txt")]),
        ("write_file", [("path", "a.txt"), ("content", "text")]),
    )
]


class Clause(NamedTuple):
    head: str
    body: str  # `true`, for a fact
    line: int = 0

    def __str__(self) -> str:
        return f"{self.head}." if self.body == "true" else f"{self.head} :- {self.body}."

    @property
    def name(self) -> str:
        return self.head.partition("(")[0].strip()

    @property
    def is_directive(self) -> bool:
        return self.head.startswith(":-")

    @property
    def term(self) -> str:
        """For Prolog to read. The line breaks end any comment."""
        return f"({self.head}\n) :- ({self.body}\n)"


def read(file: Path) -> str:
    try:
        return text_of(file, LARGEST_FILE)
    except AgelError as error:
        raise AgelError(f"{file}:1: {error}") from None


@lru_cache(maxsize=64)
def clauses_in(text: str, file: str) -> list[Clause]:
    rows, fault = bridge.call("rule_text", "clauses_in", text)
    if fault:
        raise AgelError(f"{file}:{fault[0]}: {fault[1]}")
    return [Clause(text[slice(*head)], text[slice(*body)] or "true", line) for line, head, body in rows]
