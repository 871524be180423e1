"""What the guard writes down. Stops are written at once; the rest waits for a quiet moment.

No method that the guard calls while deciding raises: a fault is kept in `problem`.
"""

import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from agel.engine.backlog import MAX_ENTRIES, Backlog
from agel.engine.decision import STOPPING, Explanation, Record
from agel.engine.files import Watch
from agel.engine.home import Home

from .errors import StoreError

if TYPE_CHECKING:
    from .approvals import Approvals
    from .database import Store
    from .history import History
    from .room_rules import EditionWatch, RoomRules

EXCERPT_CHARACTERS = 300
REDACTED_CHARACTERS = 20_000  # far beyond the excerpt, so that a secret which starts in it is seen whole
BATCHES_BETWEEN_PRUNINGS = 16

Memories = list[tuple[str, str]]


class Recordable(Protocol):
    @property
    def key(self) -> str | None: ...

    def record(self) -> Record: ...


class Ended(NamedTuple):
    call_id: str
    exit_code: int | None
    error: str


class Remembered(NamedTuple):
    conversation: str


Entry = Recordable | Ended | Remembered


class Journal:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.problem: str | None = None
        self._backlog: Backlog[Entry] = Backlog(self._write)
        self.later: Callable[[Recordable], None] = self._backlog.add
        self._batches = 0
        self._unwritten: dict[str, Memories] = {}
        self._unwritten_lock = threading.Lock()
        self._moving_memories = threading.Lock()

    @cached_property
    def store(self) -> Store:
        if self.home.database:
            from .postgres import PostgresStore

            return PostgresStore(self.home)
        from .database import Store

        return Store(self.home)

    @cached_property
    def room_rules(self) -> RoomRules:
        from .room_rules import RoomRules

        return RoomRules(self.store)

    def watch(self, mirror: Path) -> Watch | EditionWatch:
        """Says when stored rules may have changed: in a home, that is when the file that mirrors them has."""
        return self.room_rules.watch() if self.home.room else Watch(mirror)

    def watch_again(self, watch: Watch | EditionWatch) -> Watch | EditionWatch:
        """A watch that tells its last change once more, as the store could not be read."""
        if not isinstance(watch, Watch):
            return self.room_rules.watch()
        watch.try_again()
        return watch

    @cached_property
    def history(self) -> History:
        from .history import History

        return History(self.store)

    @cached_property
    def approvals(self) -> Approvals:
        from .approvals import Approvals

        return Approvals(self.store)

    def now(
        self,
        decision: Recordable,
        explanation: Explanation | None,
        cited: Sequence[str] = (),
        petition: dict[str, str] | None = None,
    ) -> int | None:
        """Store a decision durably and return its id. If that fails, it has none, and joins the backlog."""
        row = {**decision.record(), "explanation": explanation, **(petition or {})}
        if row["verdict"] in STOPPING:
            row |= {"key": decision.key, "cited": f" {' '.join(cited)} "}
        try:
            return self.history.add(row)
        except StoreError as fault:
            self.problem = str(fault)
            if not petition:  # a room refuses what it has no evidence of
                self.later(decision)
            return None

    def outcome(self, call_id: str, exit_code: int | None, error: str) -> None:
        self._backlog.add(Ended(call_id, exit_code, error[:REDACTED_CHARACTERS]))

    def granted(self, key: str) -> bool:
        try:
            return self.exists() and self.approvals.granted(key)
        except StoreError as fault:
            self.problem = str(fault)
            return False

    def remember(self, conversation: str, facts: Memories) -> None:
        with self._unwritten_lock:
            self._unwritten.setdefault(conversation, []).extend(facts)
        self._backlog.add(Remembered(conversation))

    def recall(self, conversation: str) -> Memories:
        """All that the conversation remembered, in order."""
        with self._moving_memories:
            try:
                stored = self.history.memories(conversation) if self.exists() else []
            except StoreError as fault:
                self.problem, stored = str(fault), []
            return stored + self._unwritten.get(conversation, [])

    def find(self, decision_id: int) -> dict[str, Any] | None:
        return self.history.find(decision_id)

    def problems(self) -> list[str]:
        """What is wrong with the store, if anything."""
        try:
            self.store.try_writing()
        except StoreError as fault:
            return [str(fault)]
        return [self.problem] if self.problem else []

    def flush(self) -> None:
        self._backlog.flush()

    def close(self) -> None:
        self._backlog.close()
        if "store" in vars(self):
            self.store.close()

    def exists(self) -> bool:
        return bool(self.home.database) or os.path.exists(self.home.store)

    def _write(self, batch: list[Entry]) -> bool:
        try:
            if self._batches % BATCHES_BETWEEN_PRUNINGS == 0:
                self.history.prune()
            self._batches += 1
            self._write_memories({entry.conversation for entry in batch if isinstance(entry, Remembered)})
            self._write_decisions(batch)
        except StoreError as fault:
            self.problem = str(fault)
            self._bound_unwritten()
            return False
        except Exception as fault:  # trying again would fail again, and hold up all that follows
            self.problem = f"{len(batch)} journal entries were lost to {type(fault).__name__}."
        else:
            self.problem = None
        return True

    def _bound_unwritten(self) -> None:
        """As the backlog does, keep only the newest."""
        with self._moving_memories, self._unwritten_lock:
            room = MAX_ENTRIES
            for conversation, facts in reversed(list(self._unwritten.items())):
                if room > 0:
                    del facts[:-room]
                    room -= len(facts)
                else:
                    del self._unwritten[conversation]

    def _write_memories(self, conversations: set[str]) -> None:
        for conversation in conversations:
            if conversation not in self._unwritten:
                continue
            with self._moving_memories:
                facts = list(self._unwritten[conversation])
                self.history.add_memories(conversation, facts)
                with self._unwritten_lock:
                    if newer := self._unwritten.pop(conversation)[len(facts) :]:
                        self._unwritten[conversation] = newer

    def _write_decisions(self, batch: list[Entry]) -> None:
        decisions: list[dict[str, Any]] = []
        outcomes = []
        for entry in batch:
            if isinstance(entry, Ended):
                if same_call := [row for row in decisions if row["call_id"] == entry.call_id]:
                    same_call[-1].update(_outcome_row(entry))
                else:
                    outcomes.append(_outcome_row(entry))
            elif not isinstance(entry, Remembered):
                decisions.append({**entry.record(), "ran": False, "exit_code": None, "error": None})
            time.sleep(0)  # a decision may be waiting for the interpreter
        self.history.add_batch(decisions, outcomes)


def _outcome_row(outcome: Ended) -> dict[str, Any]:
    from agel.engine.redact import redact

    return {**outcome._asdict(), "ran": True, "error": redact(outcome.error)[:EXCERPT_CHARACTERS]}
