"""The rules in a project's `.agel/*.pl`. Anyone may have written them, so they are guests."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..errors import AgelError
from ..files import Watch
from ..redact import redact
from . import source
from .source import Clause, Fault

_DECLARATION = re.compile(
    r":-\s*(dynamic|discontiguous|encoding|use_module\(library\(lists)\b"
)  # these change nothing here
_shelves = map("project{}".format, count())

Vet = Callable[[list[list[Any]]], list[Fault]]


class Project:
    def __init__(self, root: str, vet: Vet) -> None:
        self.root = root
        self.clauses: dict[str, list[Clause]] = {}  # of each file that is in force
        self.problems: list[str] = []
        self._vet = vet
        self._shelf = next(_shelves)
        self._watch = Watch(Path(root, ".agel"), source.RULE_FILES)

    def refresh(self) -> bool:
        """Take up any change, and say whether there was one. A broken file is reported and skipped."""
        if not self._watch.has_changed():
            return False
        bridge.call("guest_loading", "unload_guests", self._shelf, [row[2:4] for row in self._rows()])
        self.clauses, problems = {}, []
        for file in self._watch.files:
            try:
                clauses = source.clauses_in(source.read(file), name := clean(str(file)))
                self.clauses[name] = [clause for clause in clauses if not _DECLARATION.match(clause.head)]
            except AgelError as error:
                problems.append(str(error))
        while faults := self._vet(self._rows()):  # a file may need a helper from one that was skipped
            problems += [
                f"{file}:{line}: {why}" for file, line, why in faults if self.clauses.pop(file, None)
            ]
        self.problems = [f"{redact(problem)} (the file is skipped)" for problem in problems]
        bridge.call("guest_loading", "load_guests", self._shelf, self._rows())
        bridge.call("guest_loading", "use_project", self.root, self._shelf)
        return True

    def _rows(self) -> list[list[Any]]:
        return [
            ["", "confirmed", file, clause.line, clause.term]
            for file, clauses in self.clauses.items()
            for clause in clauses
        ]
