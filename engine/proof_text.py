"""An explanation as a tree that people can read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .decision import Explanation, Step

_PREFIXES = {"not": "not ", "failed": "fails: ", "seen": "seen: "}


class Line(NamedTuple):
    branches: str
    kind: str  # a step's kind, `heading` or `effect`
    text: str
    source: str


def lines(explanation: Explanation) -> Iterator[Line]:
    yield Line("", "heading", "Effects" if explanation["effects"] else "No effects found", "")
    for effect in explanation["effects"]:
        yield Line("  ", "effect", effect, "")
    for proof in explanation["proofs"]:
        yield Line("", "heading", "Proof", "")
        yield from _tree(proof, "  ", "  ")
    for lesson in explanation.get("lessons", ()):
        yield from derivation(lesson)
    if explanation["nearest"]:
        yield Line("", "heading", "Nearest rule that did not fire", "")
        yield from _tree(explanation["nearest"], "  ", "  ")


def derivation(lesson: dict[str, Any]) -> Iterator[Line]:
    def factors(group: list[list[str]]) -> str:
        return " and ".join(f"{name}({', '.join(constants)})" for name, *constants in group)

    rows = [("failed", f"{subject}: {error}") for subject, error in lesson["failures"]]
    rows += [("succeeded", subject) for subject in lesson["successes"]]
    rows += [("contrast", factors(contrast)) for contrast in lesson["contrasts"]]
    rows += [("kept", factors(lesson["kept"])), ("clause", lesson["clause"]), ("repair", lesson["repair"])]
    state = f"{lesson['cause']}, {'reported' if lesson.get('reported') else 'seen'} {lesson['count']}x" + (
        "" if lesson["live"] else ", retired"
    )
    yield Line("", "heading", f"Lesson {lesson['id']} ({state})", "")
    yield from (Line("  ", "effect", f"{label:10} {text}", "") for label, text in rows if text)


def plain(explanation: Explanation) -> str:
    return text_of(lines(explanation))


def steps(proof: list[Step]) -> str:
    return text_of(line for step in proof for line in _tree(step, "", ""))


def text_of(tree: Iterator[Line]) -> str:
    return "\n".join(f"{line.branches}{line.text}  {line.source}".rstrip() for line in tree)


def _tree(step: Step, first: str, rest: str) -> Iterator[Line]:
    source = f"% {step['source']}" if step["source"] else ""
    yield Line(first, step["kind"], _PREFIXES.get(step["kind"], "") + step["goal"], source)
    for child in step["because"]:
        is_last = child is step["because"][-1]
        yield from _tree(child, rest + ("└ " if is_last else "├ "), rest + ("  " if is_last else "│ "))
