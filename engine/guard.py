"""The one decision procedure behind every door."""

import os
import time
from collections.abc import Callable
from importlib import import_module
from itertools import count
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from . import proofs
from .arguments import flatten
from .conversation import Conversation
from .conversations import Conversations
from .decision import STOPPING, Call, Decision, Explanation, Finding
from .home import Home
from .learning.lessons import Lessons
from .outcome import outcome_of
from .particulars import Particulars
from .perceive import paths
from .perceive.scene import Scene
from .perceive.shell import Surroundings
from .policy import Policy
from .redact import redact
from .store import Journal
from .tool_classes import ToolClasses

_LOADED_ON_DEMAND = ("python", "sql", "scripting", "recipes", "patch", "git", "birth")


class Guard:
    """Judges tool calls under the policy of one Hermes home. Any thread may call it."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, journal: bool = True, keep_lessons: bool = False
    ) -> None:
        """Without `journal` nothing is stored: lessons are learned in a throwaway copy, unless kept."""
        self.home = Home(home)
        self.journal = Journal(self.home)
        self.tools = ToolClasses(self.journal)
        self._writes = journal
        self._user_home = clean(paths.normal(os.path.expanduser("~")))
        self._environment = {
            "HOME": self._user_home,
            "HERMES_HOME": clean(str(self.home.root)),
            "TMPDIR": "/tmp",
        }
        self._environment["USER"] = clean(os.environ.get("USER") or os.path.basename(self._user_home))
        self._conversations = Conversations(self.journal if journal else None)
        self.lessons = Lessons(self, self._note_repair, keeps=journal or keep_lessons)
        self._policy = Policy(self.home, self._user_home, lambda: self.scene(remote=True).look)
        self._call_ids = map(f"{os.urandom(6).hex()}-{{}}".format, count())
        self.refresh()

    # Deciding

    def check(
        self,
        tool: str,
        args: dict[str, Any],
        *,
        cwd: str | os.PathLike[str] | None = None,
        session: str | None = None,
        remote: bool = False,
        call_id: str | None = None,
        hints: dict[str, Any] | None = None,
    ) -> Decision:
        """Judge a call without running any of it. `remote` says that its disk cannot be seen from here."""
        call = Call(
            tool, args, cwd if isinstance(cwd, str) and cwd[:1] == "/" else _absolute(cwd), session, remote
        )
        if self.lessons.learner.owed:
            self.lessons.learner.await_lesson(session)
        with bridge.lock:
            decision = self._judge(call, call_id or next(self._call_ids), hints)
            if decision.verdict == "ask":
                decision.scope = Particulars(decision).scope(self._conversations.find(session).exported)
                if self.journal.granted(decision.key):
                    decision.grant()
            elif decision.verdict == "warn" and session:
                self.lessons.spend_probes(decision)
            if self._writes and decision.verdict in STOPPING:
                decision.id = self.journal.now(decision, self.explain(decision))
            elif self._writes:
                self.journal.later(decision.packed())
        return decision

    def _judge(self, call: Call, call_id: str, hints: dict[str, Any] | None) -> Decision:
        at = time.time()
        question: list[Any] = [clean(str(call.tool)), [], clean(call.cwd), []]
        try:
            self._policy.put_in_force()
            self.lessons.book.put_in_force()
            conversation = self._conversations.find(call.session)
            question[1], question[3] = flatten(call.args, question[0]), ["remote"] if call.remote else []
            if call.session:
                question[3] += conversation.traits(question[:3])
            if hints:
                question[3] += [
                    clean(name) for name, holds in hints.items() if holds is True and "Hint" in name
                ]
            scene = self.scene(conversation, call.remote)
            findings, notes = bridge.call_looking(scene.look, "verdict", "judge", question)
        except Exception as error:
            cause = f"{self._policy.culprit(question)}{error}"
            fault = Finding(
                "block", "guard_error", [], f"could not be judged, because of this fault: {cause}"
            )
            return Decision(call, call_id, [question, self._policy.landmarks, []], [fault], [], at)
        facts = [question, self._policy.landmarks, scene.facts]
        decision = Decision(call, call_id, facts, findings and [Finding(*row) for row in findings], notes, at)
        decision.exported, decision.left_in = scene.around.left_exported, scene.around.left_in
        for when, name, tool_class in notes:
            if when == "classified":
                self.tools.learn(name, tool_class, durably=self._writes)
        return decision

    def scene(self, conversation: Conversation | None = None, remote: bool = False) -> Scene:
        conversation = conversation or self._conversations.nobodys
        exported = self._environment | conversation.exported if conversation.exported else self._environment
        return Scene(
            Surroundings(self._user_home, exported, not remote), conversation, self.tools, self.lessons.book
        )

    def refresh(self) -> None:
        """Take up any change to the operator's rules, and put this home's policy in force."""
        with bridge.lock:
            self._policy.put_in_force()
            self.lessons.book.put_in_force()

    @property
    def rule_problems(self) -> list[str]:
        return self._policy.problems

    @property
    def problems(self) -> list[str]:
        return [*self.rule_problems, *filter(None, [self.lessons.book.problem])]

    def rule_counts(self) -> dict[str, int]:
        with bridge.lock:
            self.refresh()
            return dict(bridge.call("verdict", "rule_counts"), learned=len(self.lessons.book.lessons))

    # Explaining

    def explain(self, decision: Decision) -> Explanation:
        with bridge.lock:
            self.refresh()
            return self._explain([*decision.facts], decision.scrubber.word)

    def explain_facts(self, facts: list[Any]) -> Explanation:
        """Prove a journalled call again, under today's rules and from what was seen then."""
        with bridge.lock:
            self.refresh()
            return self._explain(facts, str)

    def _explain(self, facts: list[Any], scrub: Callable[[str], str]) -> Explanation:
        explanation = proofs.explain(facts, self._policy.module, scrub)
        used = dict.fromkeys(arguments[0] for question, arguments, _ in facts[2] if question == "lesson")
        if lessons := [lesson for number in used if (lesson := self.lessons.book.derivation(number))]:
            explanation["lessons"] = lessons
        return explanation

    # Following the conversation

    def hear(self, session: str, words: str) -> None:
        """The person has spoken: their words are the current request, and what they refused is open again."""
        with bridge.lock:
            self._conversations.hear(session, words)

    def refuse(self, decision: Decision) -> None:
        """A person said no to this call."""
        if decision.call.session:
            with bridge.lock:
                self._conversations.refuse(decision.call.session, decision)
        self.lessons.refuse(decision)

    def observe(self, decision: Decision, result: object) -> None:
        """The call has ended with this result."""
        outcome = outcome_of(result)
        error = outcome.error and self.safe_error(decision, outcome.error)
        if self._writes:
            self.journal.outcome(decision.call_id, outcome.exit_code, error)
        if outcome.ran and decision.call.session:
            with bridge.lock:
                self._conversations.observe(decision.call.session, decision, outcome, error)
        self.lessons.observe(decision, outcome)

    def _note_repair(self, session: str, command: str) -> None:
        with bridge.lock:
            self._conversations.remember(session, [("repair", command)])

    def safe_error(self, decision: Decision, error: str) -> str:
        """As much of a call's `Outcome.error` as may be stored or shown: none, if the call met a secret."""
        with bridge.lock:
            self.refresh()
            if Particulars(decision).of_kind("meets_secret", "unfathomed"):
                return ""
            return redact(decision.hide_secrets(self.screen(decision, error) if decision.searches else error))

    def forget(self, session: str) -> None:
        with bridge.lock:
            self._conversations.forget(session)

    def screen(self, decision: Decision, result: str) -> str:
        """A search's result, without the lines of files that reading would have been stopped for."""
        from .screening import Screen

        with bridge.lock:
            self.refresh()
            return Screen(decision).result(result)

    # Life cycle

    def warm_up(self) -> None:
        """Load what the first call of each kind would otherwise wait for."""
        for module in _LOADED_ON_DEMAND:
            import_module(f"{__package__}.perceive.{module}")
        import_module(f"{__package__}.perceive.sql").acts("DROP TABLE t", "postgres")
        import_module(f"{__package__}.learning.revise")
        with bridge.lock:
            call = Call("terminal", {"command": "rm -r a/ | python -c 'open(b)'"}, "/", None, True)
            self.explain(self._judge(call, "warm-up", None))

    def close(self) -> None:
        self.lessons.close()
        self.journal.close()


def _absolute(cwd: str | os.PathLike[str] | None) -> str:
    return os.path.abspath(os.path.expanduser(cwd or "."))
