"""Finds the lessons whose file names are nearest in meaning to another. prolog/soft.pl does the judging."""

import heapq
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from functools import lru_cache
from typing import Any, NamedTuple

from agel.prolog import bridge

from ..errors import AgelError
from ..home import Home
from ..settings import SettingsFile
from ..store import Row
from .comparer import Comparer
from .model import Model, locate

MOST_LESSONS = 256  # the latest ones
MOST_NEAREST = 8
SECONDS_TO_LOAD = 3.0
SECONDS_TO_COMPARE = 0.05
SECONDS_TO_RETRY = 60.0


class Known(NamedTuple):
    lesson: int
    link: str
    machine: str
    path: str  # or a bare name
    topic: str


class Likeness:
    def __init__(self, home: Home) -> None:
        self.comparer: Comparer | None = None
        self._home = home
        self._settings = SettingsFile(home)
        self._known: list[Known] = []
        self._loads_ahead = False
        self._latest: Future[list[float]] | None = None
        self._asked_at = 0.0
        self._is_loaded = False
        self._problem: str | None = None
        self._failed: tuple[Model | None, float] = (None, 0.0)

    @property
    def problem(self) -> str | None:
        fault = self._fault() or self._problem
        return f"Soft proofs are off: {fault}" if fault else None

    def take(self, lessons: Iterable[tuple[Row, str]], *, loads_ahead: bool) -> list[str]:
        """Compare with these lessons' paths from now on. Returns the links that are worth asking about.

        With `loads_ahead` the model loads now, in the background, and no question waits for that.
        """
        latest = heapq.nlargest(MOST_LESSONS, lessons, key=lambda pair: pair[0]["failed_at"])
        self._loads_ahead = loads_ahead
        self._known = [
            Known(lesson["id"], lesson["anchor"], lesson["machine"], path, topic)
            for lesson, path in (latest if self._model() else [])
            if (topic := _topic(path))
        ]
        if not self._known:
            self.close()
        elif loads_ahead and not self._is_behind(0):
            self._ask("", self._known)
        return sorted({known.link for known in self._known})

    def nearest(self, topic: str, link: str, machine: str) -> list[list[Any]] | None:
        """Rows of a lesson's id, its path and a score, best first. None if there is no answer in time."""
        peers = [known for known in self._known if (known.link, known.machine) == (link, machine)]
        if not peers or self._is_behind(SECONDS_TO_COMPARE) or not (answer := self._ask(topic, peers)):
            return None
        in_a_hurry = SECONDS_TO_COMPARE if self._is_loaded else 0
        if not self.settle(in_a_hurry if self._loads_ahead else SECONDS_TO_LOAD) or answer.exception():
            self._is_loaded = False  # so the next question is not kept waiting as well
            return None
        rows = [[peer.lesson, peer.path, score] for peer, score in zip(peers, answer.result(), strict=True)]
        return heapq.nlargest(MOST_NEAREST, rows, key=lambda row: row[2])

    def settle(self, seconds: float) -> bool:
        """Whether the model has answered all that it was asked, within this time."""
        return not (self._latest and wait([self._latest], seconds).not_done)

    def _is_behind(self, patience: float) -> bool:
        self._is_loaded = self.settle(patience if self._is_loaded else 0)
        if self.comparer and not self._is_loaded and time.monotonic() > self._asked_at + SECONDS_TO_RETRY:
            self._give_up(self.comparer.model, AgelError("the model gave no answer"))
        return not self._is_loaded

    def _ask(self, topic: str, peers: list[Known]) -> Future[list[float]] | None:
        if self.comparer and (fault := self._fault()):
            self._give_up(self.comparer.model, fault)
        model = self._model()
        if self.comparer and self.comparer.model != model:
            self.close()
        if not model or (model == self._failed[0] and time.monotonic() < self._failed[1]):
            return None
        if not self.comparer:
            try:
                self.comparer, self._is_loaded = Comparer(model), False
            except AgelError as fault:
                self._give_up(model, fault)
                return None
        self._problem, self._asked_at = None, time.monotonic()
        self._latest = self.comparer.scores(topic, [peer.topic for peer in peers])
        return self._latest

    def _model(self) -> Model | None:
        try:
            model = locate(self._home, self._settings.current())
        except AgelError as fault:
            self._problem = str(fault)
            return None
        if not model or model != self._failed[0]:
            self._problem = None
        return model

    def _fault(self) -> BaseException | None:
        latest = self._latest
        return latest.exception() if latest and latest.done() else None

    def _give_up(self, model: Model, fault: BaseException) -> None:
        self.close()
        self._problem, self._failed = str(fault), (model, time.monotonic() + SECONDS_TO_RETRY)

    def close(self) -> None:
        comparer, self.comparer, self._latest = self.comparer, None, None
        if comparer:
            comparer.close()


@lru_cache(4 * MOST_LESSONS)
def _topic(path: str) -> str:
    return str(bridge.call("soft", "topic_or_nothing", path))
