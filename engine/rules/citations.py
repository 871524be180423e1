"""The ids of the rules that a decision rests on."""

from collections.abc import Iterator

from ..decision import Decision, Explanation, Step
from ..home import Home
from ..learning.learner import LESSON_RULES

_GUEST_RULES = ("imported", "project")


def cited(decision: Decision, explanation: Explanation, home: Home) -> list[str]:
    """Of the operator's clauses, only those in a proof are known."""
    folder = f"{home.rules}/"
    ids = [
        source.removeprefix(folder) for source in _sources(explanation["proofs"]) if source.startswith(folder)
    ]
    for finding in decision.findings:
        if finding.rule in LESSON_RULES and finding.targets:
            ids.append(f"lesson-{finding.targets[0]}")
        else:
            ids.append(
                finding.targets[0] if finding.rule in _GUEST_RULES and finding.targets else finding.rule
            )
    return list(dict.fromkeys(ids))


def _sources(steps: list[Step]) -> Iterator[str]:
    for step in steps:
        yield step["source"] or ""
        yield from _sources(step["because"])
