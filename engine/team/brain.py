"""Answers from a room's facts, rules and accepted decisions, with citations. No model is asked."""

import os
import re
import time
from datetime import UTC, datetime
from itertools import takewhile

from agel.prolog import bridge
from agel.prolog.text import clean

from ..errors import AgelError
from ..graph.plain_questions import words_in
from ..redact import redact
from ..rules.citations import cited
from ..store import Row
from ..store.directory import Caller
from ..store.team_models import Inquiry
from . import brain_facts, brain_texts
from .actions import described
from .brain_words import Finding, has_role
from .room import Room

UNKNOWN = "I do not know. None of this room's facts, rules or accepted decisions answers that."
RULINGS = {
    "allow": "Yes.",
    "warn": "Yes, with care.",
    "ask": "Only with a person's approval.",
    "block": "No.",
}


def ask(room: Room, caller: Caller, question: str, conversation_id: str | None = None) -> Row:
    if not (question := redact(clean(question)).replace("\ufeff", "").strip()):
        raise AgelError("The question is empty.")
    topic = _topic(room, caller, clean(conversation_id)) if conversation_id else ""
    with bridge.lock:
        room.guard.refresh()
        findings = _findings(room, caller, _with_topic(question, topic))
    answer = {
        "answer": " ".join(sentence for found in findings for sentence in found.sentences) or UNKNOWN,
        "known": bool(findings),
        "citations": [_dated(citation) for found in findings for citation in found.citations],
    }
    conversation = conversation_id or os.urandom(12).hex()
    if findings or _with_topic(question, "?") != question:  # else the talk has moved on, to something unknown
        topic = next((found.topic for found in findings if found.topic), topic)
    else:
        topic = ""
    run = {"at": time.time(), "conversation": conversation, "caller": caller.name, "question": question}
    run_id = room.journal.store.insert(Inquiry, run | {"answer": answer | {"topic": topic}})
    return answer | {"run_id": run_id, "conversation_id": conversation}


def _topic(room: Room, caller: Caller, conversation: str) -> str:
    runs = Inquiry.select().where(Inquiry.conversation == conversation, Inquiry.caller == caller.name)
    for last in room.journal.store.rows(runs.order_by(Inquiry.id.desc()).limit(1)):
        return str(last["answer"]["topic"])
    raise AgelError("You have no such conversation in this room. Leave `conversation_id` out to start one.")


def _with_topic(question: str, topic: str) -> str:
    """The "it" of "is it safe to…" stands for nothing."""
    opening = _permission_opening(question)
    rest = question[len(opening) :]
    return opening + re.sub(
        r"[\w./-]*\w", lambda word: topic if topic and has_role(word[0], "pronoun") else word[0], rest
    )


def _permission_opening(question: str) -> str:
    """As "may I" and "am I allowed to" are, and "can you tell me" is not."""
    lead = list(
        takewhile(lambda word: has_role(word[0], "permission", "asker"), re.finditer(r"\S+", question))
    )
    is_asked = len(lead) > 1 and any(has_role(word[0], "permission") for word in lead)
    return question[: lead[-1].end()] if is_asked else ""


def _findings(room: Room, caller: Caller, question: str) -> list[Finding]:
    opening = _permission_opening(question)
    words = words_in(deed := question[len(opening) :].strip(" ?"))
    if opening and words:
        found = [_ruling(room, caller, deed), brain_texts.from_records(room, words)]
    elif facts := brain_facts.answer(room.guard, words):
        found = [facts]
    else:
        found = [brain_texts.from_records(room, words), brain_texts.from_rules(room, words)]
    return list(filter(None, found))


def _ruling(room: Room, caller: Caller, deed: str) -> Finding | None:
    """Nothing is journalled or held. That the words were not understood is no answer."""
    decision, guard = room.consider(caller, described(deed, "", None, None)), room.guard
    if decision.rules == ["risky"]:
        return None
    ids = cited(decision, guard.explain(decision), guard.home) if decision.findings else ["no_rule_applies"]
    citations = [brain_texts.rule_citation(rule, _origin(rule)) for rule in ids if rule != "risky"]
    return Finding([RULINGS[decision.verdict], decision.reason], citations)


def _origin(rule_id: str) -> str:
    kinds = {"imported": "imported", "lesson": "learned"}
    return "operator" if ":" in rule_id else kinds.get(rule_id.partition("-")[0], "built-in")


def _dated(citation: Row) -> Row:
    return citation | {"time": datetime.fromtimestamp(citation["time"], UTC).isoformat(timespec="seconds")}
