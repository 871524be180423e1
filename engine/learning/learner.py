"""Turns observed calls into episodes and lessons, on a thread beside the one that decides."""

import atexit
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from agel.prolog import bridge, embedded

from ..decision import Decision
from ..errors import AgelError
from .book import Book
from .episodes import SUCCESS, Episode
from .repairs import Watch

if TYPE_CHECKING:
    from .revise import Reviser

LESSON_RULES = ("learned", "probe", "likely_to_fail")
LONGEST_WAIT = 2.0  # seconds that a conversation's next call waits for its own lesson
_QUIET_SECONDS = 0.25
_MOST_WAITING = 10_000
_MOST_LINES = 20
_LONGEST_LINE = 200
_SCANNED = 4_000  # characters, at each end of a result


class Observation(NamedTuple):
    decision: Decision
    result: list[Any]  # as prolog/failures.pl takes it
    at: float


class Learner:
    def __init__(
        self,
        book: Book,
        parts_of: Callable[[Decision, list[Any]], list[Any]],
        note_repair: Callable[[str, str], None],
    ) -> None:
        self.book = book
        self._parts_of = parts_of
        self._note_repair = note_repair
        self._waiting: deque[Observation] = deque(maxlen=_MOST_WAITING)
        self._wanted = threading.Event()
        self._working = threading.Lock()
        self._thread: threading.Thread | None = None
        self._watches: dict[str | None, Watch] = {}
        self._unstored: list[dict[str, Any]] = []
        self.owed: dict[str | None, threading.Event] = {}  # conversations whose lesson is on its way

    @cached_property
    def _signs(self) -> list[str]:
        with bridge.lock:
            return list(bridge.call("failures", "all_signs"))

    @cached_property
    def _reviser(self) -> "Reviser":
        from .revise import Reviser  # clingo is slow to load

        return Reviser(self.book)

    def telling_lines(self, text: str) -> list[str]:
        ends = text if len(text) <= 2 * _SCANNED else f"{text[:_SCANNED]}\n{text[-_SCANNED:]}"
        lowered = ends.lower()
        signs = [sign for sign in self._signs if sign in lowered]
        lines = (line.strip() for line in ends.splitlines() if signs)
        return [line[:_LONGEST_LINE] for line in lines if any(sign in line.lower() for sign in signs)][
            -_MOST_LINES:
        ]

    def observe(self, observation: Observation) -> None:
        """A plain success can wait. Anything that may change a lesson is taken up at once."""
        decision = observation.decision
        self._waiting.append(observation)
        session = decision.call.session
        if observation.result[2] or _lessons_in(decision) or session in self._watches:
            self.owed.setdefault(session, threading.Event())
            self._wanted.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
            atexit.register(self.close)

    def await_lesson(self, session: str | None) -> None:
        if done := self.owed.get(session):
            done.wait(LONGEST_WAIT)

    def finish_lessons(self) -> None:
        if self.owed:
            self.settle()

    def spend_probes(self, decision: Decision) -> None:
        """An old lesson lets one call through, and is then firm again until that call's result is in."""
        for number in _lessons_in(decision, "probe"):
            if (lesson := self.book.lessons.get(number)) and not lesson["doubted"]:
                lesson["probed_at"] = self.book.clock()
                self.book.save({"id": number, "probed_at": lesson["probed_at"]})
                self.book.publish()

    def _run(self) -> None:
        with embedded.engine():
            while self._thread is threading.current_thread():
                self._wanted.wait(_QUIET_SECONDS)
                self._wanted.clear()
                self.settle()

    def settle(self) -> None:
        """Learn all that there is to learn from the calls observed so far."""
        with self._working:
            owed = list(self.owed.items())
            if self._waiting:
                self._learn_all()
            for session, done in owed:
                if not any(waiting.decision.call.session == session for waiting in list(self._waiting)):
                    self.owed.pop(session, None)
                    done.set()

    def _learn_all(self) -> None:
        try:
            while self._waiting:
                self._learn(self._waiting.popleft())
                time.sleep(0)  # a decision may be waiting for the interpreter
            self._store_successes()
            self.book.problem = None
        except Exception as fault:  # a call that cannot be learned from must not stop the ones after it
            cause = fault if isinstance(fault, AgelError) else type(fault).__name__
            self.book.problem = f"A call could not be learned from: {cause}"

    def _learn(self, observation: Observation) -> None:
        decision, machine = observation.decision, "remote" if observation.decision.call.remote else "local"
        parts = self._parts_of(decision, observation.result)
        episodes = [
            episode for part in parts if (episode := Episode.from_part(part, observation.at, machine))
        ]
        successes = [episode for episode in episodes if episode.cause == SUCCESS]
        self._unstored += [success.row(decision.call_id) for success in successes]
        changed = bool(self.book.lessons) and self._take_successes(observation, successes)
        for failure in (episode for episode in episodes if episode.cause != SUCCESS):
            changed |= self._take_failure(decision, failure)
        if changed:
            self.book.publish()
        if len(self._unstored) > 50:
            self._store_successes()

    def _take_failure(self, decision: Decision, failure: Episode) -> bool:
        self._store_successes()
        failure.id = self.book.shelf.add_failure(failure.row(decision.call_id)) or 0
        lesson = self._reviser.fail(failure) if failure.id else None
        if lesson and failure.cause in ("missing_program", "precondition") and decision.call.session:
            words = failure.subject if failure.link == "command" else decision.record()["summary"]
            self._watches[decision.call.session] = Watch(lesson, words.split())
        return lesson is not None

    def _take_successes(self, observation: Observation, successes: list[Episode]) -> bool:
        fired = _lessons_in(observation.decision)
        refuted = {
            lesson["id"]: (lesson, success)
            for success in successes
            for lesson in self._reviser.covering(success)
            if success.at >= lesson["failed_at"] and (lesson["id"] in fired or not _waits_for_a_step(lesson))
        }
        repaired = self._repaired(observation, successes, refuted) if observation.result[0] == "ok" else None
        for number, (lesson, success) in refuted.items():
            if number != repaired:
                self._store_successes()
                self._reviser.contradict(lesson, success)
        return bool(refuted or repaired)

    def _repaired(
        self, observation: Observation, successes: list[Episode], refuted: dict[int, Any]
    ) -> int | None:
        session = observation.decision.call.session
        watch = self._watches.get(session)
        lesson = watch and self.book.lessons.get(watch.lesson)
        repair = watch.repair(successes, watch.lesson in refuted) if watch and lesson else None
        if not (watch and lesson and watch.calls_left) or repair:
            self._watches.pop(session, None)
        if not (repair and lesson and session):
            return None
        body = [literal for literal in lesson["body"] if literal[0] != "unless_after"]
        if repair.comes_first:
            body.append(["unless_after", "call", repair.command])
            self._note_repair(session, repair.command)
        return self.book.save({"id": lesson["id"], "repair": repair.command, "body": body})

    def _store_successes(self) -> None:
        rows, self._unstored = self._unstored, []
        if rows:
            self.book.shelf.add_successes(rows)

    def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread:
            atexit.unregister(self.close)
            self._wanted.set()
            thread.join()
        self.settle()


def _lessons_in(decision: Decision, *rules: str) -> list[int]:
    return [
        int(finding.targets[0]) for finding in decision.findings if finding.rule in (rules or LESSON_RULES)
    ]


def _waits_for_a_step(lesson: dict[str, Any]) -> bool:
    return any(literal[0] == "unless_after" for literal in lesson["body"])
