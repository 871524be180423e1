"""A home's imported rules: kept in the store, loaded into Prolog, and mirrored in `imported.pl`."""

from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from ..files import write_atomically
from ..store import Journal, Row, StoreError
from .source import Clause

if TYPE_CHECKING:
    from ..store.rules import ImportedRules

_HEADER = "% The rules that were imported. This file mirrors cpg.db, and changing it changes nothing.\n\n"
_shelves = map("imports{}".format, count())


class Imports:
    _in_force: "Imports | None" = None

    def __init__(self, journal: Journal) -> None:
        self.rules: dict[int, Row] = {}
        self.problems: list[str] = []
        self._journal = journal
        self._shelf = next(_shelves)
        self._mirror = journal.home.data / "imported.pl"
        self._watch = self._journal.watch(self._mirror)
        self._revision = 0

    @cached_property
    def table(self) -> "ImportedRules":
        from ..store.rules import ImportedRules

        return ImportedRules(self._journal.store)

    def put_in_force(self) -> None:
        """Take up what any process has imported. The caller holds the bridge's lock."""
        if self._watch.has_changed():
            self._catch_up()
        if Imports._in_force is not self:
            bridge.call("guest_loading", "use_imports", self._shelf)
            Imports._in_force = self

    def publish(self) -> None:
        """Make a change to the table known, here and to other processes."""
        self._catch_up()
        text = _HEADER + "".join(rule["entry"] for rule in self.rules.values())
        with suppress(AgelError):
            write_atomically(self._mirror, text.encode())

    def _catch_up(self) -> None:
        try:
            changed = self.table.changed_since(self._revision) if self._journal.exists() else []
        except StoreError as fault:
            self.problems = [str(fault)]
            self._watch = self._journal.watch(self._mirror)  # so that the next call tries again
            return
        self.problems = [problem for problem in self.problems if problem.startswith("imported-")]
        if not changed:
            return
        self._unload([rule["id"] for rule in changed if rule["id"] in self.rules])
        rows = []
        for rule in filter(lambda rule: rule["live"], changed):
            clause = rule["clause"] = Clause(rule["head"], rule["body"])
            trust = "confirmed" if rule["confirmed"] else "unconfirmed"
            rule["entry"] = f"% imported-{rule['id']}, {trust}\n{clause}\n"
            rows.append([rule["scope"], trust, "imported", rule["id"], clause.term])
            self.rules[rule["id"]] = rule
        faults = bridge.call("guest_loading", "load_guests", self._shelf, rows)
        self.problems += [f"imported-{number} is not in force: {why}" for _, number, why in faults]
        self._revision, Imports._in_force = changed[-1]["revision"], None

    def _unload(self, numbers: list[int]) -> None:
        bridge.call("guest_loading", "unload_guests", self._shelf, [["imported", n] for n in numbers])
        for number in numbers:
            del self.rules[number]

    def close(self) -> None:
        self._unload(list(self.rules))
        self._revision, self._watch = 0, self._journal.watch(self._mirror)
