"""Turns observed calls into episodes and lessons, on a thread beside the one that decides."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from agel.prolog import embedded

from ..backlog import BATCH, Backlog
from ..decision import Decision
from ..errors import AgelError
from ..store.row import SUCCESS, Row
from .book import Book
from .episodes import Episode
from .repairs import Search
from .results import Result

if TYPE_CHECKING:
    from .revise import Reviser

_STOPPING_RULES = ("learned", "probe")
LESSON_RULES = (*_STOPPING_RULES, "likely_to_fail")
_MOST_SEARCHES = 500
LONGEST_WAIT = 0.25  # seconds that a conversation's next call waits for its own lesson


class Observation(NamedTuple):
    decision: Decision
    result: Result
    at: float
    reported: bool = False


Entry = Observation | Row  # a row is a change to a lesson


class Learner:
    def __init__(
        self,
        book: Book,
        parts_of: Callable[[Decision, Result], list[Any]],
        note_repair: Callable[[str, str], None],
    ) -> None:
        self.book = book
        self._parts_of = parts_of
        self._note_repair = note_repair
        self._later: Backlog[Entry] = Backlog(self._learn_all)
        self._urgent: Backlog[Entry] = Backlog(self._learn_urgently, is_urgent=True)
        self._working = threading.Lock()
        self._searches: dict[str | None, Search] = {}
        self._unstored: list[dict[str, Any]] = []
        self.owed: dict[str | None, tuple[Observation, threading.Event]] = {}  # lessons on their way

    @cached_property
    def _reviser(self) -> Reviser:
        from .revise import Reviser  # clingo is slow to load

        return Reviser(self.book)

    def observe(self, observation: Observation) -> None:
        """Most results wait for a quiet moment. One that may change what is stopped is taken up at once."""
        decision = observation.decision
        if observation.result.may_be_refusal or any(rule in _STOPPING_RULES for rule in decision.rules):
            self.owed[decision.call.session] = observation, threading.Event()
            self._urgent.add(observation)
        else:
            self._later.add(observation)

    def report(self, observation: Observation) -> list[int]:
        """Learn from this now, and return the lessons that cover it."""
        with self._working:
            return self._learn(observation)

    def await_lesson(self, session: str | None) -> None:
        if owed := self.owed.get(session):
            owed[1].wait(LONGEST_WAIT)

    def spend_probes(self, decision: Decision) -> None:
        """An old lesson lets one call through, and is then firm again until that call's result is in."""
        for number in _lessons_in(decision, "probe"):
            if (lesson := self.book.lessons.get(number)) and not lesson["doubted"]:
                lesson["probed_at"] = self.book.clock()
                self._urgent.add({"id": number, "probed_at": lesson["probed_at"]})

    def settle(self) -> None:
        """Learn all that there is to learn from the calls observed so far."""
        self._later.flush()
        self._urgent.flush()

    def _learn_urgently(self, batch: list[Entry]) -> bool:
        if len(self._later) <= BATCH:  # the successes just before a failure are its best contrast
            self._later.flush()
        self._learn_all(batch)
        for session, (observation, done) in list(self.owed.items()):
            if any(entry is observation for entry in batch):
                self.owed.pop(session, None)
                done.set()
        return True

    def _learn_all(self, batch: list[Entry]) -> bool:
        with self._working, embedded.engine():
            self.book.problem = None
            for entry in batch:
                try:
                    self._take(entry, is_last=entry is batch[-1])
                except Exception as fault:  # one bad call must not stop the ones after it
                    cause = fault if isinstance(fault, AgelError) else type(fault).__name__
                    self.book.problem = f"A call could not be learned from: {cause}"
                time.sleep(0)  # a decision may be waiting for the interpreter
        return True

    def _take(self, entry: Entry, *, is_last: bool) -> None:
        if isinstance(entry, Observation):
            self._learn(entry)
        else:
            self.book.save(entry)
            self.book.publish()
        if is_last:
            self._store_successes()

    def _learn(self, observation: Observation) -> list[int]:
        decision, result, at, reported = observation
        machine = "remote" if decision.call.remote else "local"
        parts = self._parts_of(decision, result)
        episodes = [episode for part in parts if (episode := Episode.from_part(part, at, machine, reported))]
        successes = [episode for episode in episodes if episode.cause == SUCCESS and not reported]
        self._unstored += [success.row(decision.call_id) for success in successes]
        changed = bool(self.book.lessons) and self._take_successes(observation, successes)
        failures = (episode for episode in episodes if episode.cause != SUCCESS)
        lessons = [lesson for failure in failures if (lesson := self._take_failure(decision, failure))]
        if changed or lessons:
            self.book.publish()
        return lessons

    def _take_failure(self, decision: Decision, failure: Episode) -> int | None:
        self._store_successes()
        failure.id = self.book.shelf.add_failure(failure.row(decision.call_id)) or 0
        lesson = self._reviser.fail(failure) if failure.id else None
        if lesson and failure.cause in ("missing_program", "precondition") and decision.call.session:
            words = failure.subject if failure.link == "command" else decision.record()["summary"]
            self._searches[decision.call.session] = Search(lesson, words.split(), failure.error)
            if len(self._searches) > _MOST_SEARCHES:  # a conversation may end in mid-search
                del self._searches[next(iter(self._searches))]
        return lesson

    def _take_successes(self, observation: Observation, successes: list[Episode]) -> bool:
        """Each lesson that covers a success is revised, unless the success came of a repair."""
        fired = _lessons_in(observation.decision)
        refuted = {
            lesson["id"]: (lesson, success)
            for success in successes
            for lesson in self._reviser.covering(success)
            if success.at >= lesson["failed_at"] and (lesson["id"] in fired or not _waits_for_a_step(lesson))
        }
        session, repaired = observation.decision.call.session, None
        if session and session in self._searches and observation.result.status == "ok":
            repaired = self._seek_repair(session, successes, set(refuted))
        for number, (lesson, success) in refuted.items():
            if number != repaired:
                self._store_successes()
                self._reviser.contradict(lesson, success)
        return bool(refuted or repaired)

    def _seek_repair(self, session: str, successes: list[Episode], refuted: set[int]) -> int | None:
        """The lesson that now has a repair, if one was found."""
        search = self._searches.pop(session)
        if not (lesson := self.book.lessons.get(search.lesson)):
            return None
        if not (repair := search.repair(successes, search.lesson in refuted)):
            if search.calls_left:
                self._searches[session] = search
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
        self._later.close()
        self._urgent.close()


def _lessons_in(decision: Decision, *rules: str) -> list[int]:
    return [
        int(finding.targets[0]) for finding in decision.findings if finding.rule in (rules or LESSON_RULES)
    ]


def _waits_for_a_step(lesson: dict[str, Any]) -> bool:
    return any(literal[0] == "unless_after" for literal in lesson["body"])
