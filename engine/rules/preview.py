"""What a rule file or new facts would have changed: past calls, judged again from what was seen then."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge

from ..decision import Call, Decision, Finding
from ..proofs import RecordedScene, question_of
from ..store import Row

if TYPE_CHECKING:
    from ..guard import Guard

Track = Callable[[list[Row]], Iterable[Row]]  # shows progress


def judged_again(guard: Guard, facts: list[Any]) -> Decision:
    """Under the policy in force. What was not asked then is looked up now. The caller holds the lock."""
    bridge.consult_graph(guard.graph)
    question = question_of(facts)
    remote = "remote" in question[3]
    scene = RecordedScene(facts[2], otherwise=guard.scene(remote=remote).look)
    try:
        rows, _ = bridge.call_looking(scene.look, "verdict", "judge", question)
    except Exception as error:
        rows = [["block", "guard_error", [], f"could not be judged, because of this fault: {error}"]]
    call = Call(question[0], {}, question[2], None, remote)
    return Decision(call, "", [question, facts[1], []], [Finding(*row) for row in rows], [], 0)


class Preview:
    """Both sides are judged today, so only the change makes a difference.

    A side that has taken `seconds` stops there, and the older calls are dropped from `calls`.
    """

    def __init__(self, guard: Guard, last: int, track: Track = iter, seconds: float = math.inf) -> None:
        self._guard, self._track, self._seconds = guard, track, seconds
        self.calls = guard.journal.history.calls(last)
        with bridge.lock:
            guard.refresh()
            self._before = [decision.verdict for decision in self._judged()]

    def changes(self, file: Path, text: str) -> list[Row]:
        return self.changes_under(self._guard.rules.operator.trying(file, text))

    def changes_under(self, supposition: AbstractContextManager[None]) -> list[Row]:
        """Oldest first."""
        changes = []
        with bridge.lock, supposition:
            for after, row, before in zip(self._judged(), self.calls, self._before, strict=False):
                if after.verdict != before:
                    about = {name: row[name] for name in ("id", "at", "tool", "summary")}
                    changes.append(about | {"before": before, "after": after.verdict, "reason": after.reason})
        return changes[::-1]

    def _judged(self) -> Iterator[Decision]:
        deadline = time.monotonic() + self._seconds
        for count, row in enumerate(self._track(self.calls), 1):
            yield judged_again(self._guard, row["facts"])
            if time.monotonic() > deadline:
                self.calls = self.calls[:count]
                return
