"""The user's past conversations, read from Hermes's own `state.db` and judged as they happened."""

import json
import re
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from .decision import Decision
from .hermes_sessions import hermes_rows
from .outcome import fields_of
from .perceive.unknown import OPEN
from .settings import SettingsFile

if TYPE_CHECKING:
    from .guard import Guard

_MESSAGES = """
    SELECT session_id, source, cwd, role, CAST(content AS TEXT), tool_call_id, CAST(tool_calls AS TEXT),
           CAST(timestamp AS REAL)
    FROM messages JOIN sessions ON sessions.id = session_id ORDER BY messages.id"""
_UNATTENDED = ("cron", "subagent")
_WRAPPER = re.compile(r"\A<untrusted_tool_result.*?\n\n", re.DOTALL)
# Such a call never ran. Only a chat platform words a person's no differently from silence.
_STOPPED = re.compile(r"AGEL-Comp |BLOCKED(?!: \w+ denied by user)")


class Message(NamedTuple):
    session: str
    source: str
    cwd: str | None
    role: str
    content: str | None
    call_id: str | None
    calls: str | None
    at: float | None


class PastCall(NamedTuple):
    decision: Decision
    at: float


class HermesHistory:
    def __init__(self, guard: Guard, persons_words: Callable[[Any], str | None]) -> None:
        self._guard = guard
        self._persons_words = persons_words
        self._remote = SettingsFile(guard.home).current().is_remote
        self._folders: dict[str, str] = {}  # where each conversation's shell has moved to
        self._open: dict[tuple[str, str | None], Decision] = {}
        self._seen: set[int] = set()
        self._now = 0.0
        self.skipped = 0  # messages whose calls cannot be read

    def replay(self) -> Iterator[PastCall]:
        self._guard.lessons.book.clock = lambda: self._now
        for message in map(Message._make, hermes_rows(self._guard.home, _MESSAGES)):
            self._now = min(message.at or self._now or time.time(), time.time())
            if message.role == "user":
                self._hear(message)
            elif message.role == "tool":
                self._observe(message)
            else:
                yield from self._judge(message)

    def _hear(self, message: Message) -> None:
        if message.source not in _UNATTENDED and (words := self._persons_words(message.content)):
            self._guard.hear(message.session, words)

    def _judge(self, message: Message) -> Iterator[PastCall]:
        try:
            calls = list(_calls(message.calls))
        except ValueError, TypeError, AttributeError, RecursionError:
            self.skipped += 1
            return
        for call_id, tool, arguments in calls:
            if (identity := hash((message.session, call_id or message.at, str(arguments)))) in self._seen:
                continue  # compression stores the latest messages again
            self._seen.add(identity)
            decision = self._open[message.session, call_id] = self._guard.check(
                tool,
                arguments,
                cwd=self._folders.get(message.session) or message.cwd or "~",
                session=message.session,
                remote=self._remote,
                call_id=call_id,
            )
            yield PastCall(decision, self._now)

    def _observe(self, message: Message) -> None:
        decision = self._open.pop((message.session, message.call_id), None)
        result = fields_of(_WRAPPER.sub("", message.content or ""))
        if decision is None or _STOPPED.match(str(result.get("error"))):
            return
        self._guard.observe(decision, result)
        self._guard.lessons.learner.settle()
        if decision.call.tool == "terminal" and decision.left_in and OPEN not in decision.left_in:
            self._folders[message.session] = decision.left_in


def _calls(stored: str | None) -> Iterator[tuple[str | None, str, dict[str, Any]]]:
    """Those that Hermes could have run: it does not run one whose arguments are not an object."""
    for call in json.loads(stored or "[]"):
        function = call.get("function", call)
        if (arguments := fields_of(function.get("arguments"))) or function.get("arguments") in ("{}", {}):
            yield call.get("id") and str(call["id"]), str(function.get("name")), arguments
