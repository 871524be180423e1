"""The guard's side of learning: what it hands to the learner, and what it asks of the book."""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge

from ..decision import Decision
from ..gate_text import visible
from ..home import Home
from ..outcome import Outcome, outcome_of
from ..proofs import RecordedScene, question_of
from ..store import Journal
from .book import Book
from .learner import Learner, Observation
from .results import Result, result_of

if TYPE_CHECKING:
    from ..guard import Guard

_MOST_LOOKS = 300  # a larger call would keep other decisions waiting while it is described
_LIVE_QUESTIONS = ("repository", "kind", "is_forbidden")


class Lessons:
    def __init__(self, guard: Guard, note_repair: Callable[[str, str], None], *, keeps: bool) -> None:
        self._guard = guard
        self._keeps = keeps
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.book = Book(guard.journal)
        self.learner = Learner(self.book, self._parts_of, note_repair)

    def observe(self, decision: Decision, outcome: Outcome) -> None:
        if not outcome.is_pending:
            self._hand_over(decision, result_of(outcome))

    def refuse(self, decision: Decision) -> None:
        reasons = [finding.sentence for finding in decision.findings if finding.verdict == "ask"]
        self._hand_over(decision, Result("failed", 0, f"Denied by user: {' '.join(reasons)}"[:2_000], []))

    def report(self, decision: Decision, result: object) -> list[int]:
        """Someone says that this call failed so. Returns the lessons that now cover it."""
        return self.learner.report(
            Observation(decision, result_of(outcome_of(result)), self.book.clock(), True)
        )

    def spend_probes(self, decision: Decision) -> None:
        if self._keeps:
            self.learner.spend_probes(decision)

    def _hand_over(self, decision: Decision, result: Result) -> None:
        if not (self._keeps or self._scratch):
            self._work_on_a_copy()
        if len(decision.facts.looks) <= _MOST_LOOKS:
            self.learner.observe(Observation(decision, result, self.book.clock()))

    def _work_on_a_copy(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="agel-")
        copy, original = Home(self._scratch.name), self._guard.home
        copy.make_data_folder()
        if original.store.exists():
            with (
                closing(sqlite3.connect(original.store)) as source,
                closing(sqlite3.connect(copy.store)) as target,
                suppress(sqlite3.Error),
            ):
                source.backup(target)
        with bridge.lock:
            self.book.move_to(Journal(copy))

    def _parts_of(self, decision: Decision, result: Result) -> list[Any]:
        """The call is read again from its redacted facts, so that no secret becomes part of a lesson."""
        facts = decision.record()["facts"]
        recorded, live = RecordedScene(facts[2]), self._guard.scene(remote=decision.call.remote)

        def look(question: str, arguments: list[Any]) -> Any:
            return (live if question in _LIVE_QUESTIONS else recorded).look(question, arguments)

        question, lines = question_of(facts), result.for_rules(decision)
        with bridge.lock:
            self._guard.refresh()
            parts = bridge.call_looking(look, "failures", "episode", question, lines)
        for part in parts:
            part[4] = part[4] and (
                visible(self._guard.safe_error(decision, part[4])) or "(not kept: it may hold a secret)"
            )
        return list(parts)

    def close(self) -> None:
        self.learner.close()
        self.book.close()
        if self._scratch:
            self._scratch.cleanup()
