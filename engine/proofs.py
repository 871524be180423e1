"""Proof trees from prolog/proof.pl, with their goals written out."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agel.prolog import bridge

from .decision import Explanation, Step
from .perceive.scene import RecordedScene

_BARE_ATOM = re.compile(r"[a-z]\w*")
_INFIX = {"=", "\\=", "==", "\\==", "<", ">", "=<", ">=", ";", "->", "is"}
_KNOWLEDGE_BASE = f"{Path(bridge.__file__).parent.parent}/"


def explain(facts: list[Any], policy: str, scrub: Callable[[str], str]) -> Explanation:
    (tool, arguments, cwd, traits), landmarks, looks = facts
    question = [tool, [tuple(pair) for pair in arguments], cwd, traits]  # JSON keeps no tuples
    bridge.enforce(policy, landmarks)
    effects, proofs, nearest = bridge.call_looking(RecordedScene(looks).look, "proof", "explain", question)

    def step(node: list[Any]) -> Step:
        kind, goal, source, because = node
        return Step(
            kind=kind,
            goal=written(goal, scrub),
            source=source.removeprefix(_KNOWLEDGE_BASE) or None,
            because=[step(child) for child in because],
        )

    return Explanation(
        effects=[written(effect, scrub) for effect in effects],
        proofs=[step(proof) for proof in proofs],
        nearest=step(nearest[0]) if nearest else None,
    )


def written(term: Any, scrub: Callable[[str], str]) -> str:
    """Prolog syntax for a term. Atoms arrive whole, so that a secret is blanked before it is quoted."""
    if isinstance(term, str):
        text = scrub(term)
        return text if _BARE_ATOM.fullmatch(text) else repr(text)
    if isinstance(term, list):
        return f"[{', '.join(written(item, scrub) for item in term)}]"
    if not isinstance(term, tuple):
        return str(term)
    name, *arguments = term
    parts = [written(argument, scrub) for argument in arguments]
    if len(parts) == 2 and name in (*_INFIX, ","):
        return (", " if name == "," else f" {name} ").join(parts)
    if name == "\\+":
        return f"\\+ {parts[0]}"
    return f"{name}({', '.join(parts)})" if parts else str(name)
