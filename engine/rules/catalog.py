"""Every rule in force, whatever its origin, under one kind of id."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from ..store import Row
from .source import Clause, clauses_in

if TYPE_CHECKING:
    from ..guard import Guard

_BUILT_IN_HEAD = re.compile(r"(?:block|ask|warn)\(\w+, (\w+)")


class Catalog:
    """A rule is a row with its `id`, `origin` and `clause`. Callers hold the bridge's lock."""

    def __init__(self, guard: Guard) -> None:
        self._rules = guard.rules
        self._book = guard.lessons.book

    def all(self) -> Iterator[Row]:
        for file, clause in self.operators():
            yield {"id": f"{file}:{clause.line}", "origin": "operator", "clause": clause}
        for project in self._rules.projects.values():
            for file, clauses in project.clauses.items():
                yield from (
                    {"id": f"{file}:{one.line}", "origin": "project", "clause": one} for one in clauses
                )
        yield from map(_imported, self._rules.imports.rules.values())
        yield from map(_learned, self._book.lessons.values())
        yield from _built_in()

    def operators(self) -> list[tuple[str, Clause]]:
        files = self._rules.operator.sources.items()
        return [
            (file, clause)
            for file, text in files
            for clause in clauses_in(text, file)
            if not clause.is_directive
        ]

    def find(self, rule_id: str) -> Row | None:
        return next((rule for rule in self.all() if rule["id"] == rule_id), None)

    def get(self, rule_id: str) -> Row:
        if (rule := self.find(rule_id)) is None:
            examples = "only_copy, mine.pl:3, imported-4 or lesson-5"
            raise AgelError(f"There is no rule `{rule_id}` in force. An id looks like {examples}.")
        return rule

    def counts(self) -> dict[str, int]:
        in_projects = [
            clauses for project in self._rules.projects.values() for clauses in project.clauses.values()
        ]
        return {
            "built-in": len(_built_in()),
            "operator": len(self.operators()),
            **({"project": sum(map(len, in_projects))} if in_projects else {}),
            "learned": len(self._book.lessons),
            "imported": len(self._rules.imports.rules),
        }


def number_of(rule: Row) -> int:
    """A learned or imported rule's id in the store."""
    return int(rule["id"].rpartition("-")[2])


def _imported(rule: Row) -> Row:
    about = {"clause": rule["clause"], "confirmed": rule["confirmed"]}
    return {"id": f"imported-{rule['id']}", "origin": "imported"} | about


def _learned(lesson: Row) -> Row:
    evidence = "reported" if lesson["reported"] else "observed"
    return {
        "id": f"lesson-{lesson['id']}",
        "origin": "learned",
        "clause": lesson["clause"],
        "evidence": evidence,
    }


@cache
def _built_in() -> list[Row]:
    """A built-in rule goes by the name of its reason, and may have several clauses."""
    rules: dict[str, Row] = {}
    for file in sorted(Path(bridge.__file__).with_name("policy").glob("*.pl")):
        for clause in clauses_in(file.read_text("utf-8"), file.name):
            if head := _BUILT_IN_HEAD.match(clause.head):
                about = {
                    "origin": "built-in",
                    "clause": "",
                    "source": f"prolog/policy/{file.name}:{clause.line}",
                }
                rule = rules.setdefault(head[1], {"id": head[1]} | about)
                rule["clause"] = f"{rule['clause']}\n{clause}".lstrip()
    return list(rules.values())
