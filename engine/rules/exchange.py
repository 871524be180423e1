"""Rules as a JSON array of `{"head", "body"}`: export, and an import that is all or nothing."""

import json
from hashlib import blake2s
from typing import TYPE_CHECKING, Any, NamedTuple

from agel.prolog.text import clean

from ..errors import AgelError
from ..learning import portable
from ..redact import secrets_in
from ..store import Row
from .catalog import Catalog
from .restored import RestoredFile
from .source import Clause

if TYPE_CHECKING:
    from ..guard import Guard

MOST_RULES = 20_000
LONGEST_CLAUSE = 4_000
RULE_HEADS = {"block", "ask", "warn", "block_read", "block_write", "block_exec"}
RULE_HEADS |= {"requires_approval", "contains_secrets"}


class Entry(NamedTuple):
    number: int
    clause: Clause
    group: str  # entries of one group share their helper predicates
    confirmed: bool
    lesson: Any
    is_operators: bool  # exported from a rule file, and imported by the operator


def export(guard: "Guard") -> list[Row]:
    """All that is not built in. Other keys than `head` and `body` keep what those two cannot say."""
    entries = [_entry(clause, origin="operator", group=None) for _, clause in Catalog(guard).operators()]
    for _, rule in sorted(guard.rules.imports.rules.items()):
        entries.append(
            _entry(rule["clause"], origin="imported", group=rule["scope"], confirmed=rule["confirmed"])
        )
    return entries + list(map(portable.exported, guard.lessons.book.lessons.values()))


def _entry(clause: Clause, **about: Any) -> Row:
    return {"head": clause.head, "body": clause.body} | {
        key: value for key, value in about.items() if value not in (None, "")
    }


class Import:
    """Checked when it is made, and stored by `apply`. The caller holds the bridge's lock."""

    def __init__(self, guard: "Guard", rules: Any, *, by_operator: bool) -> None:
        self._guard = guard
        self._imports = guard.rules.imports
        entries = [_checked(number, given, by_operator) for number, given in enumerate(_array(rules), 1)]
        if len(entries) + len(self._imports.rules) > 2 * MOST_RULES or len(entries) > MOST_RULES:
            raise AgelError(
                f"Nothing was imported: an import takes {MOST_RULES:,} rules, and a home twice that."
            )
        _refuse_secrets(entries)
        self._lessons = [_lesson(entry) for entry in entries if entry.lesson is not None]
        clauses = [entry for entry in entries if entry.lesson is None]
        self.entries = [entry for entry in clauses if not entry.is_operators]
        self._scopes = _scopes(clauses)
        self._vet(clauses)
        self._restored = RestoredFile(guard, [entry.clause for entry in clauses if entry.is_operators])
        self._count = len(entries)

    def _vet(self, entries: list[Entry]) -> None:
        """With the rules that are there already and call other rules, since together they might loop."""
        scopes = set(self._scopes.values())
        rows = [
            [rule["scope"], "", "imported", 0, rule["clause"].term]
            for rule in self._imports.rules.values()
            if rule["scope"] in scopes and any(f"{head}(" in rule["body"] for head in RULE_HEADS)
        ]
        rows += [
            [
                self._scopes[entry.group],
                "operator" * entry.is_operators,
                "entry",
                entry.number,
                entry.clause.term,
            ]
            for entry in entries
        ]
        for place, number, why in self._guard.rules.vet(rows):
            if place == "entry":
                raise _refusal(number, why, next(entry.clause for entry in entries if entry.number == number))

    def apply(self) -> Row:
        known = {(rule["scope"], *rule["clause"][:2]): rule for rule in self._imports.rules.values()}
        wanted = {(self._scopes[entry.group], *entry.clause[:2]): entry.confirmed for entry in self.entries}
        new = [
            {"scope": scope, "head": head, "body": body, "confirmed": confirmed}
            for (scope, head, body), confirmed in wanted.items()
            if not (rule := known.get((scope, head, body))) or _needs_own_copy(rule, confirmed)
        ]
        confirming = [rule["id"] for key, rule in known.items() if wanted.get(key) and not rule["confirmed"]]
        book = self._guard.lessons.book
        with self._guard.journal.store.writing():
            added = self._imports.table.add(new)
            self._imports.table.change(confirming, confirmed=True)
            learned = portable.adopt(book, self._lessons)
            self._propose(
                [number for number, rule in zip(added, new, strict=True) if not rule["confirmed"]], new
            )
            restored = self._restored.write()
        self._imports.publish()
        if learned:
            book.publish()
        ids = (
            [f"imported-{number}" for number in added] + [f"lesson-{number}" for number in learned] + restored
        )
        return {"imported": len(ids), "already_there": self._count - len(ids), "ids": ids}

    def _propose(self, numbers: list[int], rules: list[Row]) -> None:
        from ..store.rules import Proposals

        if numbers:
            clauses = [
                str(Clause(rule["head"], rule["body"] + "\n" * ("%" in rule["body"]))) for rule in rules
            ]
            text = f"% imported-{numbers[0]}" + f" to {numbers[-1]}" * (len(numbers) > 1)
            title = "Let rules that the model added block, where they now ask"
            proposal = {
                "kind": "confirm",
                "title": title,
                "text": "\n".join([text, *clauses, ""]),
                "rules": numbers,
            }
            Proposals(self._guard.journal.store).add(proposal)


def _needs_own_copy(rule: Row, confirmed: bool) -> bool:
    """An unconfirmed rule cannot call a confirmed helper."""
    return bool(rule["confirmed"]) and not confirmed and rule["clause"].name not in RULE_HEADS


def _array(rules: Any) -> list[Any]:
    if isinstance(rules, list) and len(rules) == 1 and isinstance(rules[0], str):
        rules = rules[0]  # Hermes wraps a string that it cannot parse
    if isinstance(rules, str):
        try:
            rules = json.loads(rules.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise AgelError(f"Nothing was imported: `rules` is not JSON: {error}") from None
    if not isinstance(rules, list):
        raise AgelError('Nothing was imported: `rules` must be a JSON array of {"head", "body"}.')
    return rules


def _checked(number: int, given: Any, by_operator: bool) -> Entry:
    fields = (
        {str(key).strip().lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    )
    head, body = fields.get("head"), fields.get("body") or "true"
    if isinstance(body, list) and all(isinstance(goal, str) for goal in body):
        body = ", ".join(body)
    if not (isinstance(head, str) and head.strip() and isinstance(body, str)):
        raise _refusal(number, 'it needs a "head" and a "body", both text')
    if "body" not in fields and (others := fields.keys() - {"head", "origin", "group", "confirmed"}):
        raise _refusal(number, f'it has "{min(others)}" but no "body"')
    if len(head) + len(body) > LONGEST_CLAUSE:
        raise _refusal(number, f"it is longer than {LONGEST_CLAUSE:,} characters")
    head, body = (clean(text).replace("\r\n", "\n").strip().removesuffix(".") for text in (head, body))
    group = f"{fields.get('origin')} {fields.get('group')}"
    confirmed = by_operator and fields.get("confirmed", True) is True
    return Entry(
        number,
        Clause(head, body or "true"),
        group,
        confirmed,
        fields.get("lesson"),
        confirmed and fields.get("origin") == "operator",
    )


def _refuse_secrets(entries: list[Entry]) -> None:
    texts = [f"{entry.clause} {entry.lesson or ''}" for entry in entries]
    for secret in secrets_in("\n".join(texts)):
        if "*" not in secret:
            number = next(
                (entry.number for entry, text in zip(entries, texts, strict=True) if secret in text), 1
            )
            raise _refusal(number, "it holds what looks like a secret; match a part of it, or use a pattern")


def _lesson(entry: Entry) -> Row:
    try:
        return portable.checked(entry.lesson, trusted=entry.confirmed)
    except AgelError as error:
        raise _refusal(entry.number, str(error)) from None


def _scopes(entries: list[Entry]) -> dict[str, str]:
    """A scope is named after its helpers, so a later import can never change what an earlier one's mean."""
    helpers: dict[str, set[str]] = {entry.group: set() for entry in entries}
    for entry in entries:
        if entry.clause.name not in RULE_HEADS:
            helpers[entry.group].add(str(entry.clause))
    return {
        group: blake2s(repr(sorted(texts)).encode(), digest_size=8).hexdigest() if texts else ""
        for group, texts in helpers.items()
    }


def _refusal(number: int, why: str, clause: Clause | None = None) -> AgelError:
    named = f" ({clause.head[:60]})" if clause else ""
    return AgelError(f"Nothing was imported. Entry {number}{named}: {why}")
