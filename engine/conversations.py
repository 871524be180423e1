"""The conversations that a guard is following. Callers hold the bridge's lock."""

import re
import time
from collections import OrderedDict
from collections.abc import Callable

from agel.prolog.text import clean

from .conversation import JOB_STEPS, Conversation, Memory, Streak, conversation_id, time_at_work
from .decision import Decision
from .flow.intake import pieces_of
from .flow.trails import Trails
from .flow.turn import Turn
from .hermes_sessions import first_session
from .home import Home
from .outcome import Outcome
from .perceive import disk
from .perceive.unknown import OPEN, unknown
from .redact import is_secret_name
from .settings import SettingsFile
from .store import Journal
from .workflows.governors import Governors

MOST_CONVERSATIONS = 500  # in memory; the store has the rest
_LONGEST_QUOTE = 160


class Conversations:
    def __init__(self, home: Home, journal: Journal | None) -> None:
        self._home = home
        self._journal = journal
        self._settings = SettingsFile(home)
        self._trails = Trails(journal)
        self.governors = Governors(home)
        self._known: OrderedDict[str, Conversation] = OrderedDict()
        self.nobodys = Conversation("", Trails(None).open(""))

    def find(self, session: str | None) -> Conversation:
        if not session:
            return self.nobodys
        if session not in self._known:
            name = clean(conversation_id(first_session(self._home, session)))
            earlier_run = next((known for known in self._known.values() if known.name == name), None)
            stored = self._journal.recall(name) if self._journal and not earlier_run else []
            self._known[session] = earlier_run or Conversation(name, self._trails.open(name), stored)
            self._govern(self._known[session])
            if (
                "outside" in self._known[session].memories and not earlier_run
            ):  # a restart, perhaps in mid-turn
                self.begin_turn(session)
            if len(self._known) > MOST_CONVERSATIONS:
                self.forget(next(iter(self._known)))
        self._known.move_to_end(session)
        return self._known[session]

    def _govern(self, conversation: Conversation) -> None:
        self.governors.refresh()
        is_job = conversation.name.startswith(JOB_STEPS)  # which has a workflow of its own
        if is_job or not self.governors.in_force:
            conversation.run = None
            return
        from .workflows.governed_run import Run

        conversation.run = conversation.run or Run(conversation.name, self.governors, self._journal)
        conversation.run.catch_up()

    def forget(self, session: str) -> None:
        if conversation := self._known.pop(session, None):
            self._trails.forget(conversation.name)

    def remember(self, session: str, memories: list[Memory]) -> None:
        conversation = self.find(session)
        news = conversation.remember(memories)
        if news and self._journal:
            self._journal.remember(conversation.name, news)

    def hear(self, session: str, words: str) -> None:
        conversation = self.find(session)
        conversation.request, conversation.streak = conversation.request.followed_by(words), None
        conversation.turn = Turn(self._settings.current(), conversation.request.words)
        self.remember(session, [("forget", "refused")])
        self.take_in(session, "person", lambda: "the person", words)
        self._govern(conversation)
        if conversation.run:
            conversation.run.hear(clean(words))

    def begin_turn(self, session: str) -> None:
        """One that nobody's words began. The request stands, and so does what it granted."""
        conversation, settings = self.find(session), self._settings.current()
        conversation.turn = conversation.turn or Turn(settings, "")
        conversation.turn.settings = settings
        self._govern(conversation)

    def take_in(
        self, session: str, origin: str, source: Callable[[], str], text: str, echo: str = ""
    ) -> None:
        if not text.strip():
            return
        conversation = self.find(session)
        conversation.trail.take_in(origin, source, text, echo)
        self._trails.hash_later(conversation.trail)
        if origin != "person":
            self.remember(session, [("outside", "read"), *[("secrets", "seen")] * (origin == "secret")])
            if conversation.turn is None:
                self.begin_turn(session)

    def settle(self) -> None:
        self._trails.settle()

    def close(self) -> None:
        self._trails.close()

    def refuse(self, session: str, decision: Decision) -> None:
        self.remember(session, _notes(decision, "refused"))

    def observe(
        self, session: str, decision: Decision, outcome: Outcome, safe_error: str, now: float
    ) -> None:
        memories = _notes(decision, "ran") + (_notes(decision, "completed") if outcome.complete else [])
        memories = [
            memory for memory in memories if memory[0] != "known" or _was_shown(decision, memory[1], outcome)
        ]
        if not decision.noted("rewrites_tree"):  # else what git writes anew would pass for the agent's
            memories.append(time_at_work(decision.at, time.time()))
        self.remember(session, memories)
        conversation = self.find(session)
        for piece in pieces_of(decision, outcome, conversation.of_kind("downloaded")):
            self.take_in(session, *piece)
        conversation.streak = _streak(conversation.streak, decision, outcome, safe_error, now)
        for when, path, text in decision.notes:
            if when == "stored":
                conversation.keep_text(path, text)
        for name, text in (decision.exported or {}).items() if decision.call.tool == "terminal" else ():
            conversation.exported[name] = unknown(name) if is_secret_name(name) or OPEN in text else text


def _notes(decision: Decision, occasion: str) -> list[Memory]:
    return [(kind, decision.hide_secrets(key)) for when, kind, key in decision.notes if when == occasion]


def _was_shown(decision: Decision, path: str, outcome: Outcome) -> bool:
    """A file that was piped elsewhere, or cut short, is longer than what came back."""
    was_written = any(when == "stored" and kind == path for when, kind, _ in decision.notes)
    is_terminal = decision.call.tool == "terminal" and not decision.call.remote
    return was_written or not is_terminal or disk.size(path) <= outcome.size


def _streak(
    earlier: Streak | None, decision: Decision, outcome: Outcome, safe_error: str, now: float
) -> Streak | None:
    if not (outcome.error or outcome.exit_code):
        return None
    call, error = list(decision.facts.question[:3]), re.sub(r"\d+", "0", outcome.error[-2_000:])
    failures = earlier.failures + 1 if earlier and (earlier.call, earlier.error) == (call, error) else 1
    quote = safe_error.strip().rpartition("\n")[2][:_LONGEST_QUOTE] or f"exit code {outcome.exit_code}"
    return Streak(call, error, quote, failures, now)
