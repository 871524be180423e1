"""Proof trees from prolog/proof.pl, with their goals written out."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from agel.prolog import bridge

from .decision import Explanation, Step
from .privacy import short_arguments
from .redact import redact

_MAY_QUOTE_A_RULE = ("test", "not", "failed", "fact")  # and so a secret that the operator wrote into it
_BARE_ATOM = re.compile(r"[a-z]\w*")
_INFIX = {"=", "\\=", "==", "\\==", "<", ">", "=<", ">=", ";", "->", "is"}
_KNOWLEDGE_BASE = f"{Path(bridge.__file__).parent.parent}/"


class RecordedScene:
    """Gives the answers that a scene once gave, whatever has become of the disk since."""

    def __init__(self, looks: list[Any], otherwise: bridge.Looker | None = None) -> None:
        self.otherwise = otherwise
        self.answers: dict[str, Any] = {}
        self.unasked_code: dict[str, str] = {}
        for question, arguments, answer in looks:
            self.answers.setdefault(key := _key(question, arguments), answer)
            if question == "acts":
                self.unasked_code[key] = arguments[0]

    def look(self, question: str, arguments: list[Any]) -> Any:
        key = _key(question, arguments)
        if question == "acts" and key not in self.answers:
            # The rules built this code out of text that the journal abridged, so go by its turn.
            turn = next(
                (other for other, language in self.unasked_code.items() if language == arguments[0]), ""
            )
            self.unasked_code.pop(turn, None)
            self.answers[key] = self.answers.get(turn)
        self.unasked_code.pop(key, None)
        if self.otherwise and key not in self.answers:
            return self.otherwise(question, arguments)
        return self.answers.get(key)


def _key(question: str, arguments: list[Any]) -> str:
    return repr((question, short_arguments(arguments)))


def question_of(facts: Sequence[Any]) -> list[Any]:
    tool, arguments, cwd, traits = facts[0]
    return [tool, [tuple(pair) for pair in arguments], cwd, traits]  # JSON keeps no tuples


def explain(facts: list[Any], policy: str, scrub: Callable[[str], str]) -> Explanation:
    _, landmarks, looks = facts
    bridge.enforce(policy, landmarks)
    looker = RecordedScene(looks).look
    effects, proofs, nearest = bridge.call_looking(looker, "proof", "explain", question_of(facts))
    return Explanation(
        effects=[written(effect, scrub) for effect in effects],
        proofs=[step_of(proof, scrub) for proof in proofs],
        nearest=step_of(nearest[0], scrub) if nearest else None,
    )


def step_of(node: list[Any], scrub: Callable[[str], str]) -> Step:
    kind, goal, source, because = node
    return Step(
        kind=kind,
        goal=written(goal, (lambda text: redact(scrub(text))) if kind in _MAY_QUOTE_A_RULE else scrub),
        source=source.removeprefix(_KNOWLEDGE_BASE) or None,
        because=[step_of(child, scrub) for child in because],
    )


def written(term: Any, scrub: Callable[[str], str]) -> str:
    """Prolog syntax for a term. Atoms arrive whole, so that a secret is blanked before it is quoted."""
    if isinstance(term, str):
        text = scrub(term)
        return text if _BARE_ATOM.fullmatch(text) else repr(text)
    if not isinstance(term, list):
        return str(term)
    if term[:1] != [None]:  # which marks a compound
        return f"[{', '.join(written(item, scrub) for item in term)}]"
    _, name, *arguments = term
    parts = [written(argument, scrub) for argument in arguments]
    if len(parts) == 2 and name in (*_INFIX, ","):
        return (", " if name == "," else f" {name} ").join(parts)
    if name == "\\+":
        return f"\\+ {parts[0]}"
    return f"{name}({', '.join(parts)})" if parts else str(name)
