"""Rules drafted from plain language by the user's own model, checked, tested and queued for review."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..errors import AgelError
from ..gate_text import visible
from ..redact import redact
from ..store import Row
from ..store.rules import Proposals
from . import examples, source
from .entries import RULE_HEADS
from .exchange import Import

if TYPE_CHECKING:
    from ..guard import Guard

LONGEST_TEXT = 30_000
_TEXT: Row = {"type": "string"}


def _listing(**fields: Row) -> Row:
    return {"type": "array", "items": {"type": "object", "properties": fields, "required": list(fields)}}


_CALLS = {"type": "array", "items": {"type": ["string", "object"]}}
_SCHEMA = _listing(
    rules=_listing(sentence=_TEXT, clauses=_listing(head=_TEXT, body=_TEXT), catches=_CALLS, spares=_CALLS),
    not_rules=_listing(sentence=_TEXT, why=_TEXT),
)["items"]


def question(guard: Guard, text: str | None) -> Row:
    """What to ask the model. Without a text, the principles are those in SOUL.md."""
    text = text if text is not None else source.read(guard.home.root / "SOUL.md")
    if not 0 < len(text.strip()) <= LONGEST_TEXT:
        raise AgelError(f"The principles must have from 1 to {LONGEST_TEXT:,} characters.")
    instructions = Path(__file__).with_suffix(".md").read_text("utf-8")
    return {"instructions": instructions, "text": redact(text), "schema": _SCHEMA}


def queue(guard: Guard, answer: Any) -> str:
    """Take in the model's answer, and say what became of each principle."""
    drafts, not_rules = (_objects(answer, key) for key in ("rules", "not_rules"))
    if not drafts and not not_rules:
        raise AgelError("The model's answer holds neither rules nor principles. Nothing has changed.")
    with bridge.lock:
        guard.refresh()
        report = [_queue_one(guard, draft) for draft in drafts]
    report += [f'Not a rule: "{_sentence(row)}": {_line(row.get("why"))}' for row in not_rules]
    return "\n".join(
        [*report, "Nothing applies until you accept it: /agel review shows what each would change."]
    )


def _objects(answer: Any, key: str) -> list[Row]:
    rows = answer.get(key) if isinstance(answer, dict) else None
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _line(text: Any) -> str:
    return visible(redact(" ".join(clean(str(text)).split())))[:500]


def _sentence(row: Row) -> str:
    return _line(row.get("sentence"))


def _queue_one(guard: Guard, draft: Row) -> str:
    sentence = _sentence(draft)
    try:
        clauses = _clauses(guard, draft)
        text = "\n".join([f'% "{sentence}"', clauses, *_tested_examples(guard, draft, clauses), ""])
    except AgelError as error:
        return f'Rejected: "{sentence}": {_line(str(error).removeprefix("Nothing was imported."))}'
    number = Proposals(guard.journal.store).add({"kind": "drafted", "title": sentence, "text": text})
    return f'Proposal {number}: "{sentence}"' if number else f'Proposed before: "{sentence}"'


def _clauses(guard: Guard, draft: Row) -> str:
    """As Prolog writes them, so that the file holds exactly the terms that were checked."""
    entries = Import(guard, draft.get("clauses"), by_operator=False).entries
    written = [str(bridge.call("guest_loading", "rewritten", entry.clause.term)) for entry in entries]
    if not written or any(clause.partition("(")[0] not in RULE_HEADS for clause in written):
        raise AgelError("a draft must be made of rules, with no helper predicates")
    return "".join(written)


def _tested_examples(guard: Guard, draft: Row, clauses: str) -> list[str]:
    """The draft is tried alone, so that another rule cannot pass its test for it."""
    catches, spares = (draft.get(key) for key in ("catches", "spares"))
    if not (isinstance(catches, list) and catches and isinstance(spares, list) and spares):
        raise AgelError("it lacks an example that it catches, or one that it spares")
    written = []
    for call, must_catch in [*((call, True) for call in catches), *((call, False) for call in spares)]:
        tool, arguments = _call(call)
        with guard.rules.operator.trying(Path("draft.pl"), clauses):
            decision = guard.consider(tool, arguments, examples.FOLDER, remote=True)
        with guard.rules.operator.trying(Path("draft.pl"), clauses, alone=True):
            looker = guard.scene(remote=True).look
            is_caught = bridge.call_looking(looker, "examples", "is_caught", decision.facts.question)
        example = _example(tool, arguments)
        if is_caught != must_catch:
            raise AgelError(f"its clauses {'miss' if must_catch else 'also catch'} {example}")
        written.append(f"example({decision.verdict}, {example}).")
    return written


def _call(call: Any) -> tuple[str, dict[str, str]]:
    if isinstance(call, str):
        return "terminal", {"command": redact(clean(call))}
    tool, arguments = (call.get(key) if isinstance(call, dict) else None for key in ("tool", "args"))
    if not (
        isinstance(arguments, dict)
        and all(re.fullmatch(r"[\w.-]+", str(name), re.ASCII) for name in [tool, *arguments])
    ):
        raise AgelError("one of its examples is not a call")
    return str(tool), {name: redact(clean(str(value))) for name, value in arguments.items()}


def _example(tool: str, arguments: dict[str, str]) -> str:
    quoted = {name: json.dumps(text, ensure_ascii=False) for name, text in arguments.items()}
    if tool == "terminal" and list(quoted) == ["command"]:
        return quoted["command"]
    return f"{tool!r}([{', '.join(f'{name!r} = {text}' for name, text in quoted.items())}])"
