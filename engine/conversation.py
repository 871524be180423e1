"""What the guard remembers of one conversation. prolog/memory.pl chooses what is worth remembering."""

import re
import time
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from .flow.trail import Trail
from .flow.turn import Turn
from .request import Request

if TYPE_CHECKING:
    from .workflows.governed_run import Run

Memory = tuple[str, str]  # a kind, and usually a path

JOB_STEPS = "cron_workflow-"  # and the workflow's name: the conversation that its commands are judged in
MOST_CALLS = 2_000
MOST_TEXTS = 200
MOST_OF_A_KIND = 10_000  # a scheduled job's conversation never ends
# The trait that a conversation has while it remembers something of a kind. It spares most calls a look.
_TRAITS = {"refused": "has_history", "outside": "has_read_outside", "secrets": "has_seen_secrets"}
_TRAITS |= {"secret_copy": "has_copied_secrets", "downloaded": "has_downloaded"}
_SILENCE = Request("")
_JOB_RUN = re.compile(r"(cron_.+)_\d{8}_\d{6}")


def conversation_id(session: str) -> str:
    """All runs of one scheduled job are one conversation, so a job may replace its own output."""
    run = _JOB_RUN.fullmatch(session)
    return run[1] if run else session


class Streak(NamedTuple):
    """The same call, failing the same way, with no other call between."""

    call: list[Any]
    error: str
    quote: str
    failures: int
    at: float


class Conversation:
    def __init__(self, name: str, trail: Trail, stored: Iterable[Memory] = ()) -> None:
        self.name = name
        self.trail = trail
        self.turn: Turn | None = None
        self.run: Run | None = None  # while a workflow governs
        self._lasting_traits = ["in_conversation"]
        self.request = _SILENCE
        self.streak: Streak | None = None
        self.memories: dict[str, dict[str, float]] = {}  # when each was last noted
        self.calls: deque[tuple[float, float]] = deque(maxlen=MOST_CALLS)  # when each ran, from and to
        # Kept in memory only, as they may hold secrets.
        self.texts: dict[str, str] = {}
        self.exported: dict[str, str] = {}
        for turn, (kind, key) in enumerate(stored):  # the store keeps their order, but not their times
            self._take_in(kind, key, turn)

    def traits(self, call: list[Any]) -> list[str]:
        traits = self._lasting_traits.copy()
        if self.streak and self.streak.call == call:
            traits += ["has_history", "repeats_failure"]
        if self.turn and self.turn.settings.flow != "off" and "outside" in self.memories:
            traits += ["gated", "gate_enforces"] if self.turn.settings.flow == "enforce" else ["gated"]
        if self.run:
            traits.append("governed")
        return traits

    def of_kind(self, kind: str) -> dict[str, float]:
        return self.memories.get(kind) or {}

    def remember(self, memories: Iterable[Memory]) -> list[Memory]:
        """Take these in, and return the ones that are news. The kind `forget` drops a whole kind."""
        now = time.time()
        return [(kind, key) for kind, key in memories if self._take_in(kind, key, now)]

    def _take_in(self, kind: str, key: str, now: float) -> bool:
        if kind == "forget":
            was_known = self.memories.pop(key, None) is not None
            self._update_traits()
            return was_known
        if kind == "at_work":
            start, end = key.split()
            self.calls.append((float(start), float(end)))
            return True
        if (known := self.memories.get(kind)) is None:
            known = self.memories[kind] = {}
            self._update_traits()
        is_news = key not in known
        known[key] = now
        if len(known) > MOST_OF_A_KIND:
            for stale in sorted(known, key=known.__getitem__)[: MOST_OF_A_KIND // 10]:
                del known[stale]
        return is_news

    def _update_traits(self) -> None:
        self._lasting_traits = [
            "in_conversation",
            *(_TRAITS[kind] for kind in _TRAITS if kind in self.memories),
        ]

    def keep_text(self, path: str, text: str) -> None:
        self.texts.pop(path, None)
        self.texts[path] = text
        if len(self.texts) > MOST_TEXTS:
            del self.texts[next(iter(self.texts))]

    def was_working_at(self, moment: float) -> bool:
        return any(start <= moment <= end for start, end in self.calls)

    def was_waiting_at(self, moment: float) -> bool:
        return bool(self.calls) and self.calls[0][0] < moment and not self.was_working_at(moment)


def time_at_work(start: float, end: float) -> Memory:
    return "at_work", f"{start:.4f} {end:.4f}"
