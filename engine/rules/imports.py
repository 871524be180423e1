"""A home's imported rules: kept in the store, loaded into Prolog, and mirrored in `imported.pl`."""

from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from ..files import write_mirror
from ..store import Journal, Row, StoreError
from ..store.spare import SpareImports
from .source import Clause

if TYPE_CHECKING:
    from ..store.rules import ImportedRules

_HEADER = "% The rules that were imported. This file mirrors cpg.db, and changing it changes nothing.\n\n"
_shelves = map("imports{}".format, count())


class Imports:
    _in_force: Imports | None = None

    def __init__(self, journal: Journal) -> None:
        self.rules: dict[int, Row] = {}
        self._faults: list[str] = []
        self._store_fault: str | None = None
        self._journal = journal
        self._shelf = next(_shelves)
        self._mirror = journal.home.data / "imported.pl"
        self._watch = self._journal.watch(self._mirror)
        self._spare = SpareImports(journal.home)
        self._revision = 0
        self._store_read: object = None  # which store the revision is of

    @property
    def problems(self) -> list[str]:
        return [*filter(None, [self._store_fault or self._loss()]), *self._faults]

    def _loss(self) -> str | None:
        if self.rules or self._journal.home.room or not self._mirror_has_rules():
            return None
        return (
            f"The imported rules were lost with the store, and do not apply. {self._mirror} still has "
            "their text: move it into the rules folder, or remove it."
        )

    @cached_property
    def table(self) -> ImportedRules:
        from ..store.rules import ImportedRules

        return ImportedRules(self._journal.store)

    def put_in_force(self) -> None:
        """Take up what any process has imported. The caller holds the bridge's lock."""
        if self._watch.has_changed():
            self._catch_up()
            if self.rules and self._spare.is_missing():
                self._keep_spare()
        if Imports._in_force is not self:
            bridge.call("guest_loading", "use_imports", self._shelf)
            Imports._in_force = self

    def publish(self) -> None:
        """Make a change to the table known, here and to other processes."""
        self._catch_up()
        written = None
        while written != self._revision:  # or a slower process could leave an older copy
            written = self._revision
            self._keep_spare()
            write_mirror(self._mirror, _HEADER + "".join(rule["entry"] for rule in self.rules.values()))
            self._catch_up()

    def _keep_spare(self) -> None:
        with suppress(AgelError):
            self._spare.write(self.rules.values())

    def _catch_up(self) -> None:
        try:
            if self._journal.exists():
                self._read_store()
            else:
                self._start_with(self._spare.read() or [])
            self._store_fault = None
        except StoreError as fault:
            self._do_without_store(fault)

    def _read_store(self) -> None:
        identity = self._journal.store.identity()
        is_same = identity == self._store_read
        changed = self.table.changed_since(self._revision if is_same else 0)
        (self._take if is_same else self._start_with)(changed)
        self._store_read = identity
        self._revision = changed[-1]["revision"] if changed else self._revision

    def _do_without_store(self, fault: StoreError) -> None:
        """The last good rules stand. If there were some and they cannot be had, nothing can be judged."""
        if self._store_read is None:
            spare = self._spare.read()
            if spare is None and (self._journal.home.room or self._mirror_has_rules()):
                self._watch = self._journal.watch(self._mirror)  # so that the next call tries again
                raise StoreError(f"The imported rules cannot be read. {fault}") from fault
            self._start_with(spare or [])
        self._store_fault = str(fault)
        self._watch = self._journal.watch_again(self._watch)

    def _mirror_has_rules(self) -> bool:
        return self._mirror.is_file() and self._mirror.stat().st_size > len(_HEADER)

    def _start_with(self, rules: list[Row]) -> None:
        self._unload(list(self.rules))
        self._revision, self._store_read, self._faults = 0, None, []
        self._take(rules)

    def _take(self, changed: list[Row]) -> None:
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
        self._faults += [f"imported-{number} is not in force: {why}" for _, number, why in faults]

    def _unload(self, numbers: list[int]) -> None:
        bridge.call("guest_loading", "unload_guests", self._shelf, [["imported", n] for n in numbers])
        for number in numbers:
            del self.rules[number]
        Imports._in_force = None

    def close(self) -> None:
        self._start_with([])
        self._watch = self._journal.watch(self._mirror)
