"""What prolog/handling.pl works out about a judged call on demand, and what an approval of it covers."""

from typing import Any

from agel.prolog import bridge

from .decision import Decision
from .perceive.unknown import OPEN
from .proofs import RecordedScene


class Particulars:
    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        question, _, looks = decision.facts
        self._rows: list[list[str]] = (
            [["unfathomed", ""]]
            if {"guard_error", "too_complex"}.intersection(decision.rules)
            else bridge.call_looking(RecordedScene(looks).look, "handling", "particulars", question)
        )

    def of_kind(self, *kinds: str) -> list[str]:
        return [row[1] for row in self._rows if row[0] in kinds]

    def scope(self, exported: dict[str, str]) -> list[Any]:
        """What an approval is for, beside its rules and targets. `exported` is the conversation's."""
        decision = self._decision
        paths = set(self.of_kind("path"))
        acted_on = paths.union(self.of_kind("object"))
        asked = [finding.targets for finding in decision.findings if finding.verdict != "warn"]
        named = {target for targets in asked for target in targets}
        is_vague = self.of_kind("verbatim") or OPEN in "".join(named) or any(map(acted_on.isdisjoint, asked))
        scope: list[Any] = [row for row in self._rows if row[0] == "path" and row[1] in named]
        if is_vague or any(map(paths.isdisjoint, asked)):  # the environment picks hosts and accounts
            scope += [row for row in self._rows if row[0] == "environment"]
            scope += sorted((exported | (decision.exported or {})).items())
        return [*scope, decision.facts.question] if is_vague else scope
