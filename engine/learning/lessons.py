"""The guard's side of learning: what it hands to the learner, and what it asks of the book."""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..decision import Decision
from ..home import Home
from ..outcome import Outcome
from ..proofs import RecordedScene
from ..store import StoreError
from .book import Book
from .learner import Learner, Observation

if TYPE_CHECKING:
    from ..guard import Guard

_MOST_LOOKS = 300  # a larger call would keep other decisions waiting while it is described
_LIVE_QUESTIONS = ("repository", "kind", "is_forbidden")


class Lessons:
    def __init__(self, guard: "Guard", note_repair: Callable[[str, str], None], *, keeps: bool) -> None:
        self._guard = guard
        self._keeps = keeps
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.book = Book(guard.home)
        self.learner = Learner(self.book, self._parts_of, note_repair)

    def observe(self, decision: Decision, outcome: Outcome) -> None:
        lines = clean(self.learner.telling_lines(outcome.error or outcome.output))
        status = "failed" if outcome.error or outcome.exit_code else "ok"
        if not outcome.is_pending:
            self._hand_over(decision, [status, outcome.exit_code or 0, lines, clean(outcome.similar_files)])

    def refuse(self, decision: Decision) -> None:
        reasons = [finding.sentence for finding in decision.findings if finding.verdict == "ask"]
        self._hand_over(decision, ["failed", 0, ["Denied by user", *reasons], []])

    def spend_probes(self, decision: Decision) -> None:
        if self._keeps:
            with suppress(StoreError):  # then the probe is spent in this worker only
                self.learner.spend_probes(decision)

    def _hand_over(self, decision: Decision, result: list[Any]) -> None:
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
            self.book.move_to(copy)

    def _parts_of(self, decision: Decision, result: list[Any]) -> list[Any]:
        """The call is read again from its redacted facts, so that no secret becomes part of a lesson."""
        (tool, arguments, cwd, traits), _, looks = decision.record()["facts"]
        recorded, live = RecordedScene(looks), self._guard.scene(remote=decision.call.remote)

        def look(question: str, arguments: list[Any]) -> Any:
            return (live if question in _LIVE_QUESTIONS else recorded).look(question, arguments)

        question = [tool, [tuple(pair) for pair in arguments], cwd, traits]
        with bridge.lock:
            self._guard.refresh()
            parts = bridge.call_looking(look, "failures", "episode", question, result)
        for part in parts:
            part[4] = part[4] and (
                self._guard.safe_error(decision, part[4]) or "(not kept: it may hold a secret)"
            )
        return list(parts)

    def close(self) -> None:
        self.learner.close()
        self.book.close()
        if self._scratch:
            self._scratch.cleanup()
