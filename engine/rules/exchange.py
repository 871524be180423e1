"""Rules as a JSON array of `{"head", "body"}`: export, and an import that is all or nothing."""

from hashlib import blake2s
from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..learning import portable
from ..store import Row
from ..store.rules import Proposals
from .entries import RULE_HEADS, Entry, entries_of
from .restored import RestoredFile, laid_out
from .source import Clause, clauses_in

if TYPE_CHECKING:
    from ..guard import Guard

MOST_RULES = 40_000

Key = tuple[str, str, str]  # a scope, a head and a body


def export(guard: Guard) -> list[Row]:
    """All that is not built in. Other keys than `head` and `body` keep what those two cannot say."""
    files = guard.rules.operator.sources.items()
    own = [_exported(clause, origin="operator") for file, text in files for clause in clauses_in(text, file)]
    imported = [
        _exported(rule["clause"], origin="imported", confirmed=rule["confirmed"])
        | ({"group": rule["scope"]} if rule["scope"] else {})
        for _, rule in sorted(guard.rules.imports.rules.items())
    ]
    return [*own, *imported, *map(portable.exported, guard.lessons.book.lessons.values())]


def _exported(clause: Clause, **about: Any) -> Row:
    return {"head": clause.head, "body": clause.body, **about}


class Import:
    """Checked when it is made, and stored by `apply`. The caller holds the bridge's lock."""

    def __init__(self, guard: Guard, rules: Any, *, by_operator: bool) -> None:
        self._guard = guard
        self._imports = guard.rules.imports
        given = entries_of(rules, by_operator=by_operator)
        if len(given) + len(self._imports.rules) > MOST_RULES:
            raise AgelError(f"Nothing was imported: a home takes {MOST_RULES:,} imported rules at most.")
        self._count = len(given)
        self._lessons = [_lesson(entry) for entry in given if entry.lesson is not None]
        self.entries = [entry for entry in given if entry.lesson is None and not entry.is_operators]
        self._known: dict[Key, Row] = {
            (rule["scope"], *rule["clause"][:2]): rule for rule in self._imports.rules.values()
        }
        self._scopes = self._scopes_of_groups()
        self._vet()
        self._restored = RestoredFile(guard, [entry.clause for entry in given if entry.is_operators])

    def _scopes_of_groups(self) -> dict[str, str]:
        """Rules with helpers stand or fall together, so each such set has a scope that no other can join."""
        groups: dict[str, set[tuple[str, str]]] = {}
        for entry in self.entries:
            groups.setdefault(entry.group, set()).add((entry.clause.head, entry.clause.body))
        scopes = dict.fromkeys(groups, "")
        taken = {scope for scope, _, _ in self._known}
        for group in {entry.group for entry in self.entries if entry.clause.name not in RULE_HEADS}:
            scope = blake2s(repr(sorted(groups[group])).encode(), digest_size=8).hexdigest()
            while scope in taken and not all((scope, *clause) in self._known for clause in groups[group]):
                scope += "x"
            scopes[group] = scope
        return scopes

    def _vet(self) -> None:
        """With the rules that are there already and call other rules, since together they might loop."""
        rows = [
            ["", "", "imported", 0, rule["clause"].term]
            for (scope, _, body), rule in self._known.items()
            if not scope and any(f"{head}(" in body for head in RULE_HEADS)
        ]
        rows += [
            [self._scopes[entry.group], "", "entry", turn, entry.clause.term]
            for turn, entry in enumerate(self.entries)
        ]
        for place, turn, why in self._guard.rules.vet(rows):
            if place == "entry":
                raise self.entries[turn].refusal(why)
        helpers = {
            entry.clause.name: entry
            for entry in self.entries
            if entry.clause.name not in {*RULE_HEADS, "says", "example"}
        }
        bodies = "\n".join(entry.clause.body for entry in self.entries) if helpers else ""
        for name, entry in helpers.items():
            if name not in bodies:
                raise entry.refusal(
                    f"no rule calls it, and a rule's head is one of {', '.join(sorted(RULE_HEADS))}"
                )

    def apply(self) -> Row:
        wanted = {
            (self._scopes[entry.group], entry.clause.head, entry.clause.body): entry.confirmed
            for entry in self.entries
        }
        new = [
            {"scope": key[0], "head": key[1], "body": key[2], "confirmed": confirmed}
            for key, confirmed in wanted.items()
            if key not in self._known
        ]
        confirming = [
            rule["id"] for key, rule in self._known.items() if wanted.get(key) and not rule["confirmed"]
        ]
        book = self._guard.lessons.book
        with self._guard.journal.store.writing():
            added = self._imports.table.add(new)
            self._imports.table.change(confirming, confirmed=True)
            learned = portable.adopt(book, self._lessons)
            self._propose(
                {number: rule for number, rule in zip(added, new, strict=True) if not rule["confirmed"]}
            )
            restored, waiting = self._restored.write()
        self._imports.publish()
        if learned:
            book.publish()
        ids = [
            *(f"imported-{number}" for number in added),
            *(f"lesson-{number}" for number in learned),
            *restored,
        ]
        done = {"imported": len(ids), "already_there": self._count - len(ids) - waiting, "ids": ids}
        return done | {"waiting_for_review": waiting} if waiting else done

    def _propose(self, rules: dict[int, Row]) -> None:
        if rules:
            clauses = (
                f"% imported-{number}\n{laid_out(Clause(rule['head'], rule['body']))}"
                for number, rule in rules.items()
            )
            title = "Let rules that the model added block, where they now ask"
            proposal = {"kind": "confirm", "title": title, "text": "".join(clauses), "rules": list(rules)}
            Proposals(self._guard.journal.store).add(proposal)


def _lesson(entry: Entry) -> Row:
    try:
        return portable.checked(entry.lesson)
    except AgelError as error:
        raise entry.refusal(str(error)) from None
