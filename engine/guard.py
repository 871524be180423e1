"""The one decision procedure behind every door."""

import os
import time
from collections import OrderedDict
from importlib import import_module
from itertools import count
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from . import proofs
from .arguments import flatten
from .conversation import Conversation, Memory, conversation_id, time_at_work
from .decision import STOPPING, Call, Decision, Explanation, Finding
from .home import Home
from .outcome import outcome_of
from .particulars import Particulars
from .perceive import paths
from .perceive.scene import Scene
from .perceive.shell import Surroundings
from .perceive.unknown import unknown
from .policy import Policy
from .redact import is_secret_name, redact
from .request import Request
from .store import Journal
from .tool_classes import ToolClasses

MOST_CONVERSATIONS = 500  # in memory; the store has the rest
_LOADED_ON_DEMAND = ("python", "sql", "scripting", "recipes", "patch", "git", "birth")


class Guard:
    """Judges tool calls under the policy of one Hermes home. Any thread may call it."""

    def __init__(self, home: str | os.PathLike[str] | None = None, *, journal: bool = True) -> None:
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
        self._policy = Policy(self.home, self._user_home, lambda: self.scene(remote=True).look)
        self._conversations: OrderedDict[str, Conversation] = OrderedDict()
        self._no_conversation = Conversation()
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
        with bridge.lock:
            decision = self._judge(call, call_id or next(self._call_ids), hints)
            if decision.verdict == "ask":
                decision.scope = Particulars(decision).scope(self._conversation(session).exported)
                if self.journal.granted(decision.key):
                    decision.grant()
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
            conversation = self._conversation(call.session)
            question[1], question[3] = flatten(call.args, question[0]), _traits(call, conversation, hints)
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
        decision.exported = scene.around.left_exported
        for when, name, tool_class in notes:
            if when == "classified":
                self.tools.learn(name, tool_class, durably=self._writes)
        return decision

    def scene(self, conversation: Conversation | None = None, remote: bool = False) -> Scene:
        conversation = conversation or self._no_conversation
        exported = self._environment | conversation.exported if conversation.exported else self._environment
        return Scene(Surroundings(self._user_home, exported, not remote), conversation, self.tools)

    def refresh(self) -> None:
        """Take up any change to the operator's rules, and put this home's policy in force."""
        with bridge.lock:
            self._policy.put_in_force()

    @property
    def problems(self) -> list[str]:
        return self._policy.problems

    def rule_counts(self) -> dict[str, int]:
        with bridge.lock:
            self.refresh()
            return dict(bridge.call("verdict", "rule_counts"))

    # Explaining

    def explain(self, decision: Decision) -> Explanation:
        with bridge.lock:
            self.refresh()
            return proofs.explain([*decision.facts], self._policy.module, decision.scrubber.word)

    def explain_facts(self, facts: list[Any]) -> Explanation:
        """Prove a journalled call again, under today's rules and from what was seen then."""
        with bridge.lock:
            self.refresh()
            return proofs.explain(facts, self._policy.module, str)

    # Following the conversation

    def hear(self, session: str, words: str) -> None:
        """The person has spoken: their words are the current request, and what they refused is open again."""
        with bridge.lock:
            conversation = self._conversation(session)
            conversation.request = Request(words)
            self._remember(conversation, [("forget", "refused")])

    def refuse(self, decision: Decision) -> None:
        self._take_notes(decision, ("refused",), [])

    def observe(self, decision: Decision, result: object) -> None:
        outcome = outcome_of(result)
        if self._writes:
            error = outcome.error and self.safe_error(decision, outcome.error)
            self.journal.outcome(decision.call_id, outcome.exit_code, error)
        if outcome.ran and decision.call.session:
            occasions = ("ran", "completed") if outcome.complete else ("ran",)
            self._take_notes(decision, occasions, [time_at_work(decision.at, time.time())])
            self._keep_in_memory(decision)

    def safe_error(self, decision: Decision, error: str) -> str:
        """As much of a call's `Outcome.error` as may be stored or shown: none, if the call met a secret."""
        with bridge.lock:
            self.refresh()
            if Particulars(decision).of_kind("meets_secret", "unfathomed"):
                return ""
            return redact(decision.hide_secrets(self.screen(decision, error) if decision.searches else error))

    def _take_notes(self, decision: Decision, occasions: tuple[str, ...], others: list[Memory]) -> None:
        if decision.call.session:
            notes = [
                (kind, decision.hide_secrets(key)) for when, kind, key in decision.notes if when in occasions
            ]
            with bridge.lock:
                self._remember(self._conversation(decision.call.session), notes + others)

    def _keep_in_memory(self, decision: Decision) -> None:
        with bridge.lock:
            conversation = self._conversation(decision.call.session)
            for when, path, text in decision.notes:
                if when == "stored":
                    conversation.keep_text(path, text)
            for name, text in (decision.exported or {}).items() if decision.call.tool == "terminal" else ():
                is_portable = not is_secret_name(name) and unknown("")[0] not in text
                conversation.exported[name] = text if is_portable else unknown(name)

    def _remember(self, conversation: Conversation, memories: list[Memory]) -> None:
        news = conversation.remember(memories)
        if news and self._writes:
            self.journal.remember(conversation.name, news)

    def _conversation(self, session: str | None) -> Conversation:
        if not session:
            return self._no_conversation
        if session not in self._conversations:
            name = clean(conversation_id(session))
            earlier_run = next((known for known in self._conversations.values() if known.name == name), None)
            stored = self.journal.recall(name) if self._writes and not earlier_run else []
            self._conversations[session] = earlier_run or Conversation(name, stored)
            if len(self._conversations) > MOST_CONVERSATIONS:
                self._conversations.popitem(last=False)
        self._conversations.move_to_end(session)
        return self._conversations[session]

    def forget(self, session: str) -> None:
        with bridge.lock:
            self._conversations.pop(session, None)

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
        with bridge.lock:
            call = Call("terminal", {"command": "rm -r a/ | python -c 'open(b)'"}, "/", None, True)
            self.explain(self._judge(call, "warm-up", None))

    def close(self) -> None:
        self.journal.close()


def _absolute(cwd: str | os.PathLike[str] | None) -> str:
    return os.path.abspath(os.path.expanduser(cwd or "."))


def _traits(call: Call, conversation: Conversation, hints: dict[str, Any] | None) -> list[str]:
    traits = ["remote"] if call.remote else []
    if call.session:
        traits += (
            ["in_conversation", "after_refusal"] if conversation.of_kind("refused") else ["in_conversation"]
        )
    if hints:
        traits += [clean(name) for name, holds in hints.items() if holds is True and name.endswith("Hint")]
    return traits
