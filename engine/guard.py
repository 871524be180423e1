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
from .decision import STOPPING, Call, Decision, Explanation, Finding, Note, Petition
from .errors import AgelError
from .flow.turn import Turn, Unclassified
from .graph.knowledge import Knowledge
from .home import Home
from .learning.lessons import Lessons
from .outcome import Outcome, outcome_of
from .particulars import Particulars
from .perceive import paths
from .perceive.scene import Scene
from .perceive.shell import Surroundings
from .redact import redact
from .rules.base import RuleBase
from .rules.citations import cited
from .store import Journal, Row
from .tool_classes import ToolClasses

_LOADED_ON_DEMAND = ("python", "sql", "scripting", "recipes", "patch", "git", "birth")


class Guard:
    """Judges tool calls under the policy of one Hermes home. Any thread may call it."""

    def __init__(
        self,
        home: Home | str | os.PathLike[str] | None = None,
        *,
        journal: bool = True,
        keep_lessons: bool = False,
    ) -> None:
        """Without `journal` nothing is stored: lessons are learned in a throwaway copy, unless kept."""
        self.home = home if isinstance(home, Home) else Home(home)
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
        self._conversations = Conversations(self.home, self.journal if journal else None)
        self.lessons = Lessons(self, self._note_repair, keeps=journal or keep_lessons)
        self.graph = Knowledge(self.journal)
        self.rules = RuleBase(self.journal, self._user_home, lambda: self.scene(remote=True).look)
        self._policy = self.rules.operator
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
        can_ask_model: bool = False,
        petition: Petition | None = None,
    ) -> Decision:
        """Judge a call without running any of it. `remote` says that its disk cannot be seen from here.

        With `can_ask_model`, this raises `Unclassified` if the capability gate needs the model first.
        """
        call = Call(
            tool, args, cwd if isinstance(cwd, str) and cwd[:1] == "/" else _absolute(cwd), session, remote
        )
        if self.lessons.learner.owed:
            self.lessons.learner.await_lesson(session)
        with bridge.lock:
            decision = self._judge(call, call_id or next(self._call_ids), hints, petition)
            if is_gated := session and "gated" in decision.traits:
                turn = self._conversations.find(session).turn
                if turn and can_ask_model and decision.verdict != "block" and decision.noted("unclassified"):
                    raise Unclassified(turn.question)
            if decision.verdict == "ask":
                decision.scope = Particulars(decision).scope(self._conversations.find(session).exported)
                decision.scope += petition[:1] if petition else ()  # one agent cannot use another's approval
                if self.journal.granted(decision.key):
                    decision.grant()
            elif decision.verdict == "warn" and session:
                self.lessons.spend_probes(decision)
            if self._writes and (decision.verdict in STOPPING or petition):
                self._store_now(decision, petition)
            elif self._writes:
                self.journal.later(decision.packed())
            if session and "governed" in decision.traits and (run := self._conversations.find(session).run):
                run.begin(decision)
            if is_gated and turn and turn.settings.trace_enabled and self._writes:
                self._trace(turn, decision)
        return decision

    def _store_now(self, decision: Decision, petition: Petition | None) -> None:
        if decision.findings:  # with no refresh, so that the proof is from the rules that gave the verdict
            decision.explanation = self._explain([*decision.facts], decision.scrubber.word)
        proof = decision.explanation
        asked = petition and {
            "caller": petition.caller,
            "intent": redact(decision.hide_secrets(petition.intent)),
        }
        decision.id = self.journal.now(
            decision, proof, cited(decision, proof, self.home) if proof else (), asked
        )

    def _trace(self, turn: Turn, decision: Decision) -> None:
        from .flow.gate_log import add_to_trace

        add_to_trace(self.home, turn, decision)

    def consider(
        self,
        tool: str,
        args: dict[str, Any],
        cwd: str | None,
        *,
        remote: bool = False,
        petition: Petition | None = None,
    ) -> Decision:
        """The verdict on a call that nobody is making: it is not journalled, and is in no conversation."""
        with bridge.lock:
            call = Call(tool, args, _absolute(cwd), None, remote)
            return self._judge(call, next(self._call_ids), None, petition)

    def _judge(
        self, call: Call, call_id: str, hints: dict[str, Any] | None, petition: Petition | None = None
    ) -> Decision:
        at = time.time()
        question: list[Any] = [clean(str(call.tool)), [], clean(call.cwd), []]
        try:
            self._put_in_force()
            conversation = self._conversations.find(call.session)
            question[1], question[3] = flatten(call.args, question[0]), ["remote"] if call.remote else []
            if conversation.run:
                conversation.run.catch_up()
            if call.session:
                question[3] += conversation.traits(question[:3])
            if petition:
                question[3] += petition.traits
            if hints:
                question[3] += [
                    clean(name) for name, holds in hints.items() if holds is True and "Hint" in name
                ]
            scene = self.scene(conversation, call.remote)
            findings, notes = bridge.call_looking(scene.look, "verdict", "judge", question)
            if notes and not call.remote and self._projects_changed(notes):
                scene = self.scene(conversation, call.remote)
                findings, notes = bridge.call_looking(scene.look, "verdict", "judge", question)
        except Exception as error:
            fault = self._fault(question, error)
            return Decision(call, call_id, [question, self._policy.landmarks, []], [fault], [], at)
        facts = [question, self._policy.landmarks, scene.facts]
        decision = Decision(call, call_id, facts, findings and [Finding(*row) for row in findings], notes, at)
        decision.exported, decision.left_in = scene.around.left_exported, scene.around.left_in
        for when, name, tool_class in notes:
            if when == "classified":
                self.tools.learn(name, tool_class, durably=self._writes)
        return decision

    def _fault(self, question: list[Any], error: Exception) -> Finding:
        cause = self._policy.culprit(question) or error
        return Finding("block", "guard_error", [], f"could not be judged, because of this fault: {cause}")

    def _projects_changed(self, notes: list[Note]) -> bool:
        return sum(self.rules.refresh_project(root) for _, kind, root in notes if kind == "project") > 0

    def scene(self, conversation: Conversation | None = None, remote: bool = False) -> Scene:
        conversation = conversation or self._conversations.nobodys
        exported = self._environment | conversation.exported if conversation.exported else self._environment
        return Scene(
            Surroundings(self._user_home, exported, not remote), conversation, self.tools, self.lessons.book
        )

    def refresh(self, cwd: str | None = None) -> None:
        """Take up any change to the rules, and put them in force: with a folder, its project's too."""
        with bridge.lock:
            self._put_in_force()
            self._conversations.governors.refresh()
            here = self.scene().projects_with_rules([clean(_absolute(cwd))]) if cwd else []
            for root in [*self.rules.projects, *here]:
                self.rules.refresh_project(root)

    def _put_in_force(self) -> None:
        bridge.consult_graph(self.graph)
        self._policy.put_in_force()
        self.rules.imports.put_in_force()
        self.lessons.book.put_in_force()

    @property
    def problems(self) -> list[str]:
        found = [*self.rules.problems, *self.rules.imports.problems, self.lessons.book.problem]
        found += self._conversations.governors.problems
        return [problem for problem in dict.fromkeys(found) if problem]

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

    def past_decision(self, decision_id: int | None) -> Row:
        """A journalled decision with its proof: by default the latest stop, or else the latest of all."""
        self.journal.flush()
        history = self.journal.history
        if decision_id is None:
            row = next(iter(history.recent(1, stopped=True) or history.recent(1)), None)
        else:
            row = history.find(decision_id)
        if row is None:
            missing = f"There is no decision {decision_id}; `log` lists them."
            raise AgelError("No call has been judged yet." if decision_id is None else missing)
        explanation = row["explanation"] or self.explain_facts(row["facts"])
        return row | {"proved_again": not row["explanation"], "explanation": explanation}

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

    def overhear(self, session: str, text: str, *, is_jobs_prompt: bool = False) -> None:
        """A turn begins with text that nobody typed, or has some beside the person's words."""
        with bridge.lock:
            self._conversations.begin_turn(session)
            origin = "person" if is_jobs_prompt else "service"
            self._conversations.take_in(session, origin, lambda: "a report or an attachment", text)

    def classify(self, session: str, model: dict[str, Any]) -> None:
        """Take the model's answer to `Unclassified.question`."""
        with bridge.lock:
            if turn := self._conversations.find(session).turn:
                turn.take_answer(model)

    def refuse(self, decision: Decision, *, is_news: bool = True) -> None:
        """A person said no to this call. However often it is tried, one no teaches once."""
        if decision.call.session:
            with bridge.lock:
                self._conversations.refuse(decision.call.session, decision)
        if is_news:
            self.lessons.refuse(decision)

    def observe(self, decision: Decision, result: object) -> None:
        """The call has ended with this result."""
        outcome = outcome_of(result)
        error = outcome.error and self.safe_error(decision, outcome.error)
        if self._writes:
            self.journal.outcome(decision.call_id, outcome.exit_code, error)
        if outcome.ran and decision.call.session:
            with bridge.lock:
                self._conversations.observe(
                    decision.call.session, decision, outcome, error, self.lessons.book.clock()
                )
        self._end_governed(decision, outcome)
        self.lessons.observe(decision, outcome)

    def abandon(self, decision: Decision) -> None:
        """The call never ran."""
        self._end_governed(decision, None)

    def _end_governed(self, decision: Decision, outcome: Outcome | None) -> None:
        if "governed" in decision.traits:
            with bridge.lock:
                self._put_in_force()
                if run := self._conversations.find(decision.call.session).run:
                    run.end(decision, outcome)

    def workflow_briefing(self, session: str) -> str:
        """What the model is told of its state, if the conversation is governed."""
        with bridge.lock:
            return run.briefing() if (run := self._conversations.find(session).run) else ""

    def workflow_notice(self, session: str) -> str:
        """What the person is told of a workflow's refusal that still stands."""
        with bridge.lock:
            return run.notice() if (run := self._conversations.find(session).run) else ""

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
        self.explain(
            self.consider("terminal", {"command": "rm -r a/ | python -c 'open(b)'"}, "/", remote=True)
        )
        import_module("yaml")
        self.lessons.book.load_model_ahead()

    def settle(self) -> None:
        """Do now whatever is waiting for a quiet moment."""
        self._conversations.settle()
        self.lessons.learner.settle()
        self.journal.flush()

    def close(self) -> None:
        self._conversations.close()
        self.lessons.close()
        with bridge.lock:
            self.rules.imports.close()
        self.journal.close()


def _absolute(cwd: str | os.PathLike[str] | None) -> str:
    return os.path.abspath(os.path.expanduser(cwd or "."))
