"""The trails of a guard's conversations, and their way to the store and back."""

import os
from collections import deque
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..backlog import Backlog
from ..files import staging_beside
from ..home import Home
from ..store import Journal, StoreError
from .trail import Trace, Trail, add

if TYPE_CHECKING:
    from ..store.traces import Traces

MOST_LOADED = 8  # conversations whose hashes stay in memory
MOST_QUEUED = 5_000
_PIECES_A_TURN = 4
_KEY_BYTES = 32


class Trails:
    """Without a journal, or while its store fails, the hashes stay in memory."""

    def __init__(self, journal: Journal | None) -> None:
        self._journal = journal
        self._unstored: dict[str, dict[str, deque[Trace]]] = {}  # by conversation and origin
        self._loaded: deque[Trail] = deque()
        self._queued: set[Trail] = set()
        self._backlog: Backlog[Trail] = Backlog(self._work)

    def open(self, conversation: str) -> Trail:
        def keep(trace: Trace) -> None:
            add(self._unstored.setdefault(conversation, {}), trace)

        def recall() -> list[Trace]:
            self._loaded.append(trail)
            if len(self._loaded) > MOST_LOADED:
                self._loaded.popleft().let_go()
            return self._stored(conversation) + _flat(self._unstored.get(conversation, {}))

        trail = Trail(lambda: self._key, recall, keep)
        return trail

    def hash_later(self, trail: Trail) -> None:
        """The backlog must never fill: its caller would then wait for a thread that needs the lock."""
        if self._journal and trail not in self._queued and len(self._backlog) < MOST_QUEUED:
            self._queued.add(trail)
            self._backlog.add(trail)

    def forget(self, conversation: str) -> None:
        if not self._journal:
            self._unstored.pop(conversation, None)

    @cached_property
    def _key(self) -> bytes:
        if self._journal:
            with suppress(OSError):  # then the hashes mean nothing after a restart
                return _key_of(self._journal.home)
        return os.urandom(_KEY_BYTES)

    @cached_property
    def _table(self) -> Traces:
        from ..store.traces import Traces

        assert self._journal
        return Traces(self._journal.store)

    def _stored(self, conversation: str) -> list[Trace]:
        with suppress(StoreError):
            return [Trace(*row) for row in self._table.of(conversation)] if self._journal else []
        return []

    def _work(self, batch: list[Trail]) -> bool:
        for trail in batch * _PIECES_A_TURN:
            with bridge.lock:
                trail.hash_next()
        with bridge.lock:
            self._queued.difference_update(batch)
            for trail in filter(Trail.has_waiting, batch):
                self.hash_later(trail)
            unstored = {name: _flat(traces) for name, traces in self._unstored.items()}
        try:
            self._table.add([(name, *trace) for name, traces in unstored.items() for trace in traces])
        except StoreError:
            return True  # they stay in memory, and go with the next batch
        with bridge.lock:
            for name, stored in unstored.items():
                written = set(map(id, stored))
                for trace in _flat(self._unstored.pop(name, {})):
                    if id(trace) not in written:
                        add(self._unstored.setdefault(name, {}), trace)
        return True

    def settle(self) -> None:
        self._backlog.flush()

    def close(self) -> None:
        self._backlog.close()


def _flat(traces: dict[str, deque[Trace]]) -> list[Trace]:
    return [trace for of_origin in traces.values() for trace in of_origin]


def _key_of(home: Home) -> bytes:
    """Of processes that make one at once, the first to link its draft wins."""
    file = home.data / "provenance.key"
    if not file.exists():
        with staging_beside(file) as staging, suppress(FileExistsError):
            (draft := staging / file.name).touch(0o600)
            draft.write_bytes(os.urandom(_KEY_BYTES))
            os.link(draft, file)
    return file.read_bytes()[:_KEY_BYTES]
