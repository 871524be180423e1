"""A question in plain language. The model only writes the goal; the graph gives the answer."""

import re
from textwrap import indent
from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..gate_text import visible
from ..redact import redact
from ..store import Row
from . import tool
from .query import Query, described

if TYPE_CHECKING:
    from ..guard import Guard

LONGEST_QUESTION = 2_000
MOST_ANSWERS = 50
MOST_PROOFS = 5

_INSTRUCTIONS = """\
Turn the question into one Prolog goal over a knowledge graph. Do not answer it.
- triple(Subject, Relation, Object) is a fact; an entity's kind is its `type`.
- reaches(From, Relation, To) follows one relation for one or more steps.
- You may also use `,` `;` `\\+` `=` `\\=`, comparisons of numbers, and contains_substring(Text, Part).
Use only the relations in the examples, pointing the way that they do there. Put names in single quotes. \
Give the variables telling names, and start those that are not asked for with `_`.
If these relations cannot express the question, leave `goal` empty and say why in `why_not`."""
_SCHEMA = {"type": "object", "properties": {"goal": {"type": "string"}, "why_not": {"type": "string"}}}
_NAME = re.compile(r"\w(?:[\w./@-]*\w)?")


def question(guard: Guard, text: str) -> Row:
    if not 0 < len(text.strip()) <= LONGEST_QUESTION:
        raise AgelError(f"A question must have from 1 to {LONGEST_QUESTION:,} characters.")
    if not (examples := tool.examples(guard)):
        raise AgelError("The graph has no facts yet; `agel graph import FILE` adds some.")
    known = sorted({name for word in words_in(text) for name in names_for(guard, [word])})
    parts = [
        "Examples:",
        *examples,
        f"Names in the graph, as it spells them: {known}",
        f"Question: {redact(text)}",
    ]
    return {
        "instructions": _INSTRUCTIONS,
        "text": "\n".join(parts),
        "schema": _SCHEMA | {"required": ["goal"]},
    }


def words_in(text: str) -> list[str]:
    return _NAME.findall(text)


def names_for(guard: Guard, words: list[str]) -> list[str]:
    """How the graph spells what these words name: "Orders DB" may be `orders-db`."""
    joined = (joint.join(words) for joint in " -_")
    spellings = (form for name in joined for form in (name, name.lower(), name.upper(), name.title()))
    return [name for name in dict.fromkeys(spellings) if guard.graph.triples.mentions(name)]


def answer(guard: Guard, reply: Any) -> str:
    fields = reply if isinstance(reply, dict) else {}
    if not (goal := fields.get("goal")) or not isinstance(goal, str):
        raise AgelError(f"The model wrote no goal: {_line(fields.get('why_not') or 'it gave no reason')}")
    try:
        query = Query(guard, goal, MOST_ANSWERS)
    except AgelError as error:
        raise AgelError(f"?- {_line(goal)}\n{error}") from None
    if not query.uses_graph:
        raise AgelError(f"?- {_line(goal)}\nThat goal was refused: it does not ask the graph.")
    lines = [f"?- {_line(query.goal)}."]
    for number, row in enumerate(query.rows):
        lines.append(described(query.answer(row)))
        lines += indent(query.proof(row), "  ").split("\n") if number < MOST_PROOFS else []
    lines += ["… and more."] * query.has_more + ["No answer."] * (not query.rows)
    lines += [f"No fact names `{name}`." for name in query.unknown_names()]
    return "\n".join(map(visible, lines))


def _line(text: Any) -> str:
    return visible(redact(" ".join(str(text).split())))
