"""Answers from accepted decision records and from rules. One counts only if it has every term asked for."""

import re
import time
from functools import cached_property, lru_cache
from textwrap import shorten
from weakref import WeakKeyDictionary

from peewee import chunked

from ..redact import redact
from ..rules.catalog import Catalog
from ..rules.entries import RULE_HEADS
from ..store import Row
from ..store.team_models import Record
from .brain_words import Finding, has_role, roots, senses
from .records import label
from .room import Room

MOST_RECORDS = 3
MOST_RULES = 10
LONGEST_QUOTE = 600
DEFAULT_RULE = "destroys_production"

_LABEL = re.compile(r"([ABS]DR)-0*(\d{1,9})", re.IGNORECASE)


class Terms:
    """Of a record. Its options are left out, since most of them were not chosen.

    Stemming is slow, so each part waits until a question gets that far.
    """

    def __init__(self, title: str, recommendation: str, context: str) -> None:
        self._title, self._recommendation, self._context = title, recommendation, context
        self._text = f"{title} {recommendation} {context}".lower()

    def may_hold(self, spellings: list[list[str]]) -> bool:
        return all(any(root in self._text for root in either) for either in spellings)

    @cached_property
    def title(self) -> set[str]:
        return senses([self._title])

    @cached_property
    def decided(self) -> set[str]:
        return self.title | senses([self._recommendation])

    @cached_property
    def whole(self) -> set[str]:
        return self.decided | senses([self._context])


_indexes: WeakKeyDictionary[Room, dict[int, Terms]] = WeakKeyDictionary()


def from_records(room: Room, words: list[str]) -> Finding | None:
    index, terms = _index(room), senses(words, "records", "loose")
    is_for_records = any(has_role(word, "records") for word in words)
    if labels := {f"{found[1].upper()}-{found[2]}" for found in map(_LABEL.fullmatch, words) if found}:
        numbers = [number for name in sorted(labels) if (number := int(name[4:])) in index]
    elif not is_for_records and any(has_role(word, "person") for word in words):
        return None
    elif terms:
        spellings = list(map(roots, terms))
        scores = {number: _score(terms, one) for number, one in index.items() if one.may_hold(spellings)}
        numbers = sorted(
            filter(scores.get, scores), key=lambda number: (scores[number], number), reverse=True
        )
    else:
        is_for_all = is_for_records and not senses(words, "listing")
        numbers = sorted(index, reverse=True) if is_for_all else []
    records = [room.records.find(number) for number in numbers[:MOST_RECORDS]]
    if not (records := [record for record in records if not labels or label(record) in labels]):
        return None
    sentences = [*map(_decided, records), *_more(len(numbers) - MOST_RECORDS)]
    return Finding(sentences, list(map(_record_citation, records)), label(records[0]))


def _score(terms: set[str], record: Terms) -> int:
    """Nothing for a passing mention: the title must bear on it, or the decision hold several terms."""
    if not (in_title := len(terms & record.title)) and len(terms) == 1:
        return 0
    in_decision = len(terms & record.decided)
    is_about = (in_title and 2 * in_decision >= len(terms)) or in_decision == len(terms) > 1
    return in_title + in_decision if is_about and (in_decision == len(terms) or terms <= record.whole) else 0


def _index(room: Room) -> dict[int, Terms]:
    """A record's text never changes, so each is read once."""
    store, known = room.journal.store, _indexes.setdefault(room, {})
    accepted = [number for (number,) in store.tuples("SELECT id FROM records WHERE state = ?", ["accepted"])]
    for numbers in chunked([number for number in accepted if number not in known], 500):
        texts = Record.select(Record.id, Record.title, Record.recommendation_md, Record.context_md)
        for record in store.rows(texts.where(Record.id.in_(numbers))):
            known[record["id"]] = Terms(record["title"], record["recommendation_md"], record["context_md"])
    return {number: known[number] for number in accepted}


def _decided(record: Row) -> str:
    quote = shorten(record["recommendation_md"], LONGEST_QUOTE, placeholder=" …")
    return f'{label(record)}, "{record["title"]}", decided: {quote}{"" if quote[-1:] in ".!?…" else "."}'


def _record_citation(record: Row) -> Row:
    source = f"proposed by {record['proposer']}, accepted by {record['decided_by']}"
    return {"kind": "decision", "id": label(record), "source": source, "time": record["decided_at"]}


def from_rules(room: Room, words: list[str]) -> Finding | None:
    terms = senses(words, "rules", "loose", "permission") - {"block"}
    is_for_rules = any(has_role(word, "rules") for word in words)
    if not (is_for_rules and (terms or senses(words) & senses(["rules policy"]))):
        return None
    if not (rules := [rule for rule in binding_rules(room) if terms <= _terms(rule["text"])]):
        return None
    shown = rules[:MOST_RULES]
    sentences = [f"Rule {rule['id']} says: {redact(rule['text'])}" for rule in shown]
    return Finding(
        sentences + _more(len(rules) - MOST_RULES),
        [rule_citation(rule["id"], rule["origin"]) for rule in shown],
    )


def binding_rules(room: Room) -> list[Row]:
    default = "Nothing that is marked as production may be destroyed."
    return [
        *(
            rule | {"text": " ".join(str(rule["clause"]).split())}
            for rule in Catalog(room.guard).all()
            if (rule["origin"] == "operator" or rule.get("confirmed"))
            and rule["clause"].name in {*RULE_HEADS, "except"}
        ),
        {"id": DEFAULT_RULE, "origin": "built-in", "text": default},
    ]


def rule_citation(rule_id: str, origin: str) -> Row:
    """Its time is when it was seen to be in force."""
    return {"kind": "rule", "id": rule_id, "source": origin, "time": time.time()}


@lru_cache(maxsize=50_000)
def _terms(text: str) -> set[str]:
    return senses([text])


def _more(count: int) -> list[str]:
    return [f"{count} more match."] * (count > 0)
