"""Turns verdicts into what happens to a live agent's calls: run, warn, prompt, hold or refuse.

Each public method answers the worker request of the same name. A `ticket` names a call until it ends.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import gate_text
from .decision import STOPPING, WRITTEN, Decision
from .errors import AgelError
from .flow.turn import Unclassified
from .gate_commands import Commands, Reply
from .gate_searches import Searches
from .store import Row, StoreError

if TYPE_CHECKING:
    from .guard import Guard
    from .team.remote_judge import Approval, RemoteJudge

OPEN_CALLS = 512


class Gate(Commands):
    def __init__(self, guard: Guard) -> None:
        super().__init__(guard)
        self._open: dict[int, Decision] = {}
        self._spoken_in: set[str | None] = set()
        self._held_this_turn: dict[str | None, set[str]] = {}
        self._searches = Searches(guard)
        self._folders: dict[str | None, str] = {}  # where the shell is, for a plugin that cannot see that
        self._problems_told: set[tuple[str, bool]] = set()
        self._judge: RemoteJudge | None = None
        self._room_news: dict[str | None, set[str]] = {}  # for the person, at the end of this turn

    def check(
        self,
        ticket: int,
        tool: str,
        args: Any,
        cwd: str | None,
        session: str | None,
        remote: bool | None,
        model: Reply | None = None,
    ) -> Reply:
        """Judge a call. It may run unless the reply has a `refusal`; see also `warning` and `screen`.

        `cwd` and `remote` are None where the plugin cannot tell.
        """
        cwd = cwd or self._folders.setdefault(session, os.environ.get("TERMINAL_CWD") or "~")
        if model and session:
            self._guard.classify(session, model)
        try:
            decision = self._guard.check(
                tool, args, cwd=cwd, session=session, remote=self._is_remote(remote), can_ask_model=not model
            )
        except Unclassified as need:
            return {"ask_model": need.question}
        self._open[ticket] = decision
        if len(self._open) > OPEN_CALLS:  # Hermes does not report the end of every call
            del self._open[next(iter(self._open))]
        if (judge := self._settings.remote_judge()) is None or decision.verdict == "block":
            return self._by_own_rules(decision)
        return self._with_room(decision, judge)

    def _by_own_rules(self, decision: Decision) -> Reply:
        screened = bool(self._searches.shown_by(decision))
        if decision.verdict == "allow" and not screened:
            return {}
        if decision.verdict == "allow":  # whether to screen is settled when the result is in
            return {"screen": True}
        if self._is_monitoring():
            return self._monitor(decision)
        if decision.verdict == "block":
            return {"refusal": gate_text.blocked(decision.reason, decision.id)}
        reply: Reply = {"screen": screened}
        if decision.verdict == "warn" and set(decision.rules).difference(decision.noted("only_recorded")):
            reply["warning"] = gate_text.warning(decision.reason)
        if decision.verdict == "ask":
            reply |= self._hold(decision)
        return reply

    def _with_room(self, decision: Decision, judge: Mapping[str, Any]) -> Reply:
        """The stricter verdict wins. Neither side's approval is used up until the other lets the call run."""

        def waits_here() -> bool:
            return decision.verdict == "ask" and not self._journal.approvals.unused_approval(decision.key)

        if self._is_monitoring():
            with suppress(AgelError):
                self._consult(judge, decision, "ignore")
            return self._by_own_rules(decision)
        try:
            ruling = self._consult(judge, decision, "keep" if waits_here() else "spend")
        except AgelError as fault:
            return {"refusal": gate_text.judge_failed(str(fault))}
        if ruling is None or ruling["verdict"] == "allow":
            return self._by_own_rules(decision)
        if ruling["verdict"] == "caution":
            reply = self._by_own_rules(decision)
            return reply | {"warning": _lines(reply.get("warning"), gate_text.warning_from_room(ruling))}
        if ruling["verdict"] != "require_approval":
            return {"refusal": gate_text.stopped_in_room(ruling)}
        # No prompt: a yes there would run the call, whatever the room says.
        here = self._hold(decision).get("refusal") if waits_here() else None
        if ruling["approval"]["state"] == "approved":
            return {"refusal": here} if here else self._with_room(decision, judge)
        self._room_news.setdefault(decision.call.session, set()).add(gate_text.held_in_room(ruling))
        return {"refusal": _lines(gate_text.stopped_in_room(ruling), here)}

    def _consult(self, settings: Mapping[str, Any], decision: Decision, approval: Approval) -> Row | None:
        """None if the room is out of reach, and the operator lets calls go on without it."""
        from .team.remote_judge import RemoteJudge, Unreachable

        if self._judge is None or self._judge.settings != settings:
            self._judge = RemoteJudge(self._guard.home, settings)
        try:
            return self._judge.rule_on(decision, approval)
        except Unreachable as fault:
            if not self._judge.is_optional:
                raise
            self._room_news.setdefault(decision.call.session, set()).add(gate_text.went_without(str(fault)))
            return None

    def answered(self, ticket: int, yes: bool) -> None:
        """A person answered Hermes's prompt."""
        if (decision := self._open.get(ticket)) is None:
            return
        if not yes:
            self._guard.refuse(decision)
        if decision.id:
            self._journal.approvals.settle(decision.id, decision.key, approved=yes)

    def ended(self, ticket: int, ran: bool, result: Any) -> None:
        if (decision := self._open.get(ticket)) is None:
            return
        if ran and self._searches.shown_by(decision):  # it stays open, to be screened
            self._searches.note_process(decision, result)
        else:
            del self._open[ticket]
        if ran:
            self._observe(decision, result)
        else:
            self._guard.abandon(decision)

    def _observe(self, decision: Decision, result: Any) -> None:
        call = decision.call
        if decision.left_in and call.session in self._folders and call.tool == "terminal":
            self._folders[call.session] = decision.left_in
        shown = result if decision.searches else self._searches.screened(decision, result)
        self._guard.observe(decision, shown)

    def screen(self, ticket: int, result: str) -> Reply:
        if (decision := self._open.pop(ticket, None)) is None:
            raise AgelError("the worker no longer knows this search")
        return {"result": result if self._is_monitoring() else self._searches.screened(decision, result)}

    def turn(self, session: str, words: str | None, other: str = "", job: str = "") -> Reply:
        """A turn begins, with the person's words if it has any. The reply's `context` is for the model.

        `job` is a scheduled job's own prompt, and `other` the rest of the message.
        """
        self._guard.overhear(session, other)
        self._guard.overhear(session, job, is_jobs_prompt=True)
        if words is not None:
            self._guard.hear(session, words)
            self._spoken_in.add(session)
            with suppress(StoreError):
                self._journal.approvals.lift_denials(session)
        mine = [hold for hold in self._holds() if hold["state"] == "approved" and hold["session"] == session]
        return {"context": _lines(gate_text.released(mine), self._guard.workflow_briefing(session))}

    def notice(self, session: str, attended: bool) -> Reply:
        """Name the calls held in this turn and, if a person is there, those that nobody has seen yet."""
        keys = self._held_this_turn.pop(session, set())
        holds = [
            hold
            for hold in self._holds()
            if hold["state"] == "waiting" and (hold["key"] in keys or (attended and not hold["announced"]))
        ]
        if holds and attended:
            with suppress(StoreError):  # then they are shown again, which is no loss
                self._journal.approvals.announced([hold["id"] for hold in holds])
        refusal = self._guard.workflow_notice(session) * (not self._is_monitoring())
        in_room = sorted(self._room_news.pop(session, ()))
        told = [self._new_problems(attended), gate_text.notice(holds), *in_room[: gate_text.SHOWN_HOLDS]]
        return {"text": _lines(*told, gate_text.visible(refusal))}

    def _holds(self) -> list[Row]:
        try:
            return self._journal.approvals.holds()
        except StoreError as fault:
            self._journal.problem = str(fault)
            return []

    def _new_problems(self, attended: bool) -> str:
        """Each is told once, and once more if nobody may have been there to read it."""
        self._guard.refresh()
        problems = list(dict.fromkeys(filter(None, [*self._guard.problems, self._journal.problem])))
        news = [problem for problem in problems if (problem, attended) not in self._problems_told]
        self._problems_told = {told for told in self._problems_told if told[0] in problems}
        self._problems_told |= {(problem, heard) for problem in news for heard in (attended, False)}
        return gate_text.problems_found(news)

    def forget(self, session: str) -> None:
        self._held_this_turn.pop(session, None)
        self._room_news.pop(session, None)
        self._folders.pop(session, None)
        self._spoken_in.discard(session)
        self._guard.forget(session)

    def _monitor(self, decision: Decision) -> Reply:
        if decision.verdict in STOPPING and decision.id:
            with suppress(StoreError):
                self._journal.history.mark(decision.id, "monitored")
        return {}

    def _hold(self, decision: Decision) -> Reply:
        """Hold the call before anyone is asked, so that silence or a crash leaves it held."""
        record = decision.record()
        summary = gate_text.call(record) + gate_text.excerpt(decision.hide_secrets(_content(decision)))
        try:
            if decision.id is None:
                raise StoreError(self._journal.problem)
            hold = self._journal.approvals.attempt(decision.id, decision.key, record)
        except StoreError as fault:
            return _ask(decision, summary, None, gate_text.not_held(decision.reason, str(fault)))
        if hold["state"] == "approved":
            return {}
        if hold["state"] == "denied":
            if decision.call.session in self._spoken_in:  # in a cron job, nobody would ever lift it
                self._guard.refuse(decision, is_news=not hold["announced"])
                if not hold["announced"]:
                    with suppress(StoreError):
                        self._journal.approvals.announced([hold["id"]])
            return {"refusal": gate_text.denied(decision.reason, hold["id"])}
        self._held_this_turn.setdefault(decision.call.session, set()).add(decision.key)
        return _ask(decision, summary, hold["id"], gate_text.held(decision.reason, hold["id"]))


def _lines(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))


def _content(decision: Decision) -> str:
    """What a tool would write, which the stored summary leaves out."""
    arguments = dict(decision.facts.question[1])
    return next((arguments[name] for name in WRITTEN if name in arguments), "")


def _ask(decision: Decision, summary: str, hold_id: int | None, refusal: str) -> Reply:
    """Only the plugin knows whether a person can be asked; if not, it uses the refusal."""
    question = gate_text.question(summary, decision.reason, hold_id)
    return {"question": question, "key": decision.key, "refusal": refusal}
