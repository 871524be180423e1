"""Reading the entries of an import, as people and models really write them."""

import json
from typing import Any, NamedTuple

from agel.prolog.text import clean

from ..errors import AgelError
from ..redact import secrets_in
from .source import Clause

MOST_ENTRIES = 20_000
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

    def refusal(self, why: str) -> AgelError:
        return AgelError(f"Nothing was imported. Entry {self.number} ({self.clause.head[:60]}): {why}")


def entries_of(rules: Any, *, by_operator: bool) -> list[Entry]:
    """Only the operator is believed about where an entry came from."""
    entries = [_entry(number, given, by_operator) for number, given in enumerate(_array(rules), 1)]
    texts = [f"{entry.clause} {entry.lesson or ''}" for entry in entries]
    for secret in secrets_in("\n".join(texts)):
        if "*" not in secret:
            number = next((number for number, text in enumerate(texts, 1) if secret in text), 1)
            raise _refusal(number, "it holds what looks like a secret; match a part of it, or use a pattern")
    return entries


def _array(rules: Any) -> list[Any]:
    if isinstance(rules, list) and len(rules) == 1 and isinstance(rules[0], str):
        rules = rules[0]  # Hermes wraps a string that it cannot parse
    if isinstance(rules, str):
        try:
            rules = json.loads(rules.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise AgelError(f"Nothing was imported: `rules` is not JSON: {error}") from None
    if isinstance(rules, dict):
        rules = rules.get("rules", [rules])
    if not isinstance(rules, list) or len(rules) > MOST_ENTRIES:
        wanted = f'a JSON array of at most {MOST_ENTRIES:,} {{"head", "body"}}'
        raise AgelError(f"Nothing was imported: `rules` must be {wanted}.")
    return rules


def _entry(number: int, given: Any, by_operator: bool) -> Entry:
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
    if not fields.get("body") and ") :-" in head:
        head, _, body = head.replace(") :-", ")\0", 1).partition("\0")
    head, body = (clean(text).replace("\r\n", "\n").strip().removesuffix(".") for text in (head, body))
    confirmed = by_operator and fields.get("confirmed", True) is True
    group = f"{fields.get('origin')} {fields.get('group')}"
    lesson = fields.get("lesson") if by_operator else None
    return Entry(
        number,
        Clause(head, body or "true"),
        group,
        confirmed,
        lesson,
        confirmed and fields.get("origin") == "operator",
    )


def _refusal(number: int, why: str) -> AgelError:
    return AgelError(f"Nothing was imported. Entry {number}: {why}")
