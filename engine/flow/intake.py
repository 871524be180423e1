"""What a call's result brings into a conversation. prolog/provenance.pl says which origin it has."""

import re
from collections.abc import Container, Iterator
from functools import cache

from agel.prolog import bridge

from ..decision import Decision
from ..gate_text import visible
from ..outcome import Outcome
from ..redact import redact
from .trail import Piece

_ERROR = re.compile(r"(?:[Ee]rror|Exception|FAILED)[:\[]")
_LONGEST_SECRET_FILE = 100_000


def pieces_of(decision: Decision, outcome: Outcome, downloads: Container[str]) -> Iterator[Piece]:
    tool, arguments, _, _ = decision.facts.question
    signs = [*decision.rules, *(kind for _, kind, _ in decision.notes)]
    signs += ["fetches" for path in decision.noted("looked_at") if path in downloads]
    signs += ["failed"] if outcome.exit_code else []
    signs += ["reports_error"] if _ERROR.search(outcome.output[-2_000:]) else []
    origin = bridge.call("provenance", "origin", tool, signs)
    source = cache(lambda: f"the result of `{visible(decision.heading)}`")
    if origin == "answer":  # to a question that the model put; only the answer is the person's
        yield Piece("person", source, str(outcome.fields.get("user_response") or ""), "")
    elif origin != "none":
        text = outcome.text()
        yield Piece(origin, source, text, " ".join(value[:1_000] for _, value in arguments[:20]))
        if origin == "secret":  # the file may name hosts too
            yield Piece("local", source, redact(text[:_LONGEST_SECRET_FILE]), "")
