"""Answers from the graph. Every word of the question must be accounted for, by a name or a relation."""

from collections.abc import Iterator
from typing import NamedTuple

from ..graph.fact import Fact
from ..graph.plain_questions import names_for
from ..guard import Guard
from ..store.models import Triple
from .brain_words import GRAMMAR, Finding, has_role, parts, senses

LONGEST_NAME = 3  # words
MOST_WORDS = 30
MOST_FACTS = 25
MOST_SEARCHED = 500
MOST_RELATIONS = 500


class Mention(NamedTuple):
    name: str
    start: int
    end: int


class Way(NamedTuple):
    """A relation, and the side of it that the known name is on."""

    relation: str
    side: str


def answer(guard: Guard, words: list[str]) -> Finding | None:
    mentions = list(_mentions(guard, words)) if len(words) <= MOST_WORDS else []
    relations = [fact[1] for fact in guard.graph.triples.examples(MOST_RELATIONS)] if mentions else []
    for topic in mentions:
        for other in [None, *(one for one in mentions if one.start >= topic.end)]:
            if facts := _facts(guard, words, relations, topic, other):
                return _told(facts, topic.name)
    return None


def _mentions(guard: Guard, words: list[str]) -> Iterator[Mention]:
    for length in range(LONGEST_NAME, 0, -1):
        for start in range(len(words) - length + 1):
            span = words[start : start + length]
            if not (has_role(span[0], *GRAMMAR) or has_role(span[-1], *GRAMMAR)):
                yield from (Mention(name, start, start + length) for name in names_for(guard, span))


def _facts(
    guard: Guard, words: list[str], relations: list[str], topic: Mention, other: Mention | None
) -> list[Fact]:
    before, after = words[: topic.start], words[topic.end :]
    if other:
        after = words[topic.end : other.start] + words[other.end :]
    asked, needed = senses(before + after), senses(before + after, "loose")
    ways = [
        Way(relation, "object" if _is_object(before, after, relation) else "subject")
        for relation in relations
        if (meant := senses([relation])) and needed <= meant <= asked
    ]
    if not ways and not needed:
        is_open = not any(has_role(word, "person", "place") for word in words)
        return _about(guard, topic.name, other) if is_open and (other or not asked) else []
    if other:
        return _path(_walk(guard, topic.name, ways, MOST_SEARCHED), other.name, topic.name)
    return [fact for fact, _, _ in _walk(guard, topic.name, ways, MOST_FACTS + 1)]


def _is_object(before: list[str], after: list[str], relation: str) -> bool:
    """Whether the name between these words is the relation's object. Each turn of phrase swaps the sides."""
    meant = senses([relation])
    places = [at for at, word in enumerate(before) if senses([word]) & meant]
    if places and not senses(after) & meant:
        is_turned = not any(has_role(word, "turning", "auxiliary") for word in before[places[-1] :])
    else:
        is_turned = any(has_role(word, "turning") for word in after)
    turns = sum(has_role(word, "inverse") for word in before + after)
    turns += sum(has_role(part, "inverse", "turning") for part in parts(relation))
    return is_turned != bool(turns % 2)


def _walk(guard: Guard, start: str, ways: list[Way], most: int) -> list[tuple[Fact, str, str]]:
    """The nearest facts first, each with the name that it was reached from and the one that it leads to."""
    steps: list[tuple[Fact, str, str]] = []
    names, seen = [start], {start}
    while names and ways and len(steps) < most:
        level = [
            (fact, *((fact.subject, fact.object) if side == "subject" else (fact.object, fact.subject)))
            for relation, side in ways
            for fact in _stored(guard, most, getattr(Triple, side).in_(names), Triple.relation == relation)
        ]
        steps += level
        names = [name for name in dict.fromkeys(step[2] for step in level) if name not in seen]
        seen.update(names)
        ways = [way for way in ways if any(has_role(one, "transitive") for one in senses([way.relation]))]
    return steps[:most]


def _path(steps: list[tuple[Fact, str, str]], end: str, start: str) -> list[Fact]:
    first_steps = {reached: (fact, previous) for fact, previous, reached in reversed(steps)}
    path: list[Fact] = []
    while end in first_steps and not (path and end == start):
        fact, end = first_steps[end]
        path.insert(0, fact)
    return path


def _about(guard: Guard, name: str, other: Mention | None) -> list[Fact]:
    if other:
        return guard.graph.triples.facts((name, "", other.name))
    most = MOST_FACTS + 1
    return _stored(guard, most, Triple.subject == name) + _stored(guard, most, Triple.object == name)


def _stored(guard: Guard, most: int, *conditions: object) -> list[Fact]:
    return [Fact(**row) for row in guard.journal.store.rows(Triple.select().where(*conditions).limit(most))]


def _told(facts: list[Fact], topic: str) -> Finding:
    shown = facts[:MOST_FACTS]
    sentences = [_sentence(fact) for fact in shown] + ["The graph holds more."] * (len(facts) > len(shown))
    citations = [
        {"kind": "fact", "fact": list(fact[:3]), "source": fact.source, "time": fact.at} for fact in shown
    ]
    return Finding(sentences, citations, topic)


def _sentence(fact: Fact) -> str:
    words = parts(fact.relation) or [fact.relation]
    relation = " ".join(words)
    if (words[0].endswith("s") and not words[0].endswith(("ss", "us"))) or has_role(words[0], "auxiliary"):
        return f"{fact.subject} {relation} {fact.object}."
    if has_role(words[-1], *GRAMMAR):
        return f"{fact.subject} is {relation} {fact.object}."
    return f"The {relation} of {fact.subject} is {fact.object}."
