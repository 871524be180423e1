"""Facts that a model supplies. They can change verdicts, so they wait in the review queue."""

import json
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from agel.prolog.text import clean

from ..errors import AgelError
from ..proofs import written
from ..store.rules import Proposals
from .fact import Fact, checked, fault_in, tidy
from .spelling import respelt

if TYPE_CHECKING:
    from ..guard import Guard

KIND = "facts"
MOST_FACTS = 200  # in one proposal, which a person has to read
MOST_WAITING = 50
LONGEST_SOURCE = 200


def propose(guard: Guard, given: Any, source: str) -> str:
    """Queue those facts that are new, and say what became of them."""
    source = " ".join(clean(source).split())[:LONGEST_SOURCE]
    offered = [Fact(*triple, "", source, time.time()) for triple in dict.fromkeys(_triples(given))]
    if not (facts := [fact for fact in offered if not fault_in([fact])]):
        checked(offered)
    known = guard.graph.triples.spelt_like(*{name for fact in facts for name in fact[:3]})
    stored = set(known)
    if not (new := sorted({fact for fact in respelt(facts, known) if fact[:3] not in stored})):
        return "The graph has all of these facts already."
    queue = Proposals(guard.journal.store)
    if sum(proposal["kind"] == KIND for proposal in queue.waiting()) >= MOST_WAITING:
        raise AgelError(f"{MOST_WAITING} proposals of facts are waiting; a person must review those first.")
    text = "\n".join(f"{written([None, 'triple', *fact[:3]], str)}." for fact in new)
    title = f"Add {len(new)} fact{'s' * (len(new) > 1)} from {source}"
    if number := queue.add({"kind": KIND, "title": title, "text": text, "facts": new}):
        unfit = f"\n{len(offered) - len(facts)} more were empty, too long or secret." * (offered != facts)
        return f"Proposal {number} counts only once a person accepts it, with `/agel review`:\n{text}{unfit}"
    return "These facts were proposed before."


def _triples(given: Any) -> list[tuple[str, str, str]]:
    with suppress(ValueError, TypeError, RecursionError):  # models often pass JSON as text
        given = json.loads(given)
    if not (isinstance(given, list) and 0 < len(given) <= MOST_FACTS):
        raise AgelError(f"`facts` must list from 1 to {MOST_FACTS} of {{subject, relation, object}}.")
    return [_triple(number, entry) for number, entry in enumerate(given, 1)]


def _triple(number: int, entry: Any) -> tuple[str, str, str]:
    parts = [entry.get(name) for name in Fact._fields[:3]] if isinstance(entry, dict) else entry
    if not (
        isinstance(parts, list) and len(parts) == 3 and all(isinstance(p, str | int | float) for p in parts)
    ):
        raise AgelError(f"Fact {number} must have a subject, a relation and an object, each a plain value.")
    subject, relation, value = (tidy(part if isinstance(part, str) else json.dumps(part)) for part in parts)
    return subject, relation, value
