"""One conversation's way through the workflows that govern it. prolog/govern.pl says what a call amounts to.

Callers hold the bridge's lock.
"""

import time
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from agel.prolog import bridge

from ..decision import Decision
from ..outcome import Outcome
from ..store import Journal, StoreError
from . import governed_steps
from .definition import WorkflowError
from .governed_steps import EDIT_BEGUN, EVERY_PROJECT, RELEASED, Standing, Step
from .governor import Governor
from .governors import Governors

MOST_OPEN = 256  # calls whose end has not been reported
MOST_TOLD = 3  # projects, as a turn begins
_OCCASIONS = ("has_run", "has_succeeded", "has_failed")


class _Open(NamedTuple):
    turn: int
    edits: set[str]  # projects


def working_copy(root: str) -> str | None:
    from ..perceive.fingerprint import fingerprint

    return fingerprint(root, _disposable())


@cache
def _disposable() -> tuple[str, ...]:
    return tuple(bridge.call("govern_deeds", "disposable"))


class Run:
    def __init__(self, conversation: str, governors: Governors, journal: Journal | None) -> None:
        self._name = conversation
        self._governors = governors
        self._journal = journal
        self._standing: Standing = {}
        self._read_up_to = 0
        self._written: set[int] = set()
        self._turns = count()
        self._open: dict[str, _Open] = {}
        self._last_edited: dict[str, int] = {}  # the turn at which an edit of each project began or ended
        self._in_background: dict[str, Decision] = {}  # test runs, by the id of their process
        self.refused: list[str] | None = None  # the targets of the latest refusal, until the state changes

    def catch_up(self) -> None:
        """Take in the steps of other processes: an earlier worker's, or a person's move."""
        self._governors.refresh()
        try:
            stored = governed_steps.read(self._journal, self._name, self._read_up_to) if self._journal else {}
        except StoreError:  # which the journal reports, as it meets the same fault
            stored = {}
        self._read_up_to = max(stored, default=self._read_up_to)
        governed_steps.take(self._standing, (stored[key] for key in stored if key not in self._written))
        self._written -= stored.keys()
        for name, governor in self._governors.in_force.items():
            if (name, EVERY_PROJECT) not in self._standing:
                self._take(Step(time.time(), name, EVERY_PROJECT, "start", "", governor.workflow.initial))

    # What the rules ask

    def governors(self, project: str) -> dict[str, Governor]:
        return {
            name: governor
            for name, governor in self._governors.in_force.items()
            if (project == EVERY_PROJECT or governor.covers(project))
            and self._latest(name, EVERY_PROJECT).event != RELEASED
        }

    def projects(self) -> list[str]:
        return sorted({project for _, project in self._standing} - {EVERY_PROJECT})

    def after(self, workflow: str, project: str, events: list[str]) -> list[Any]:
        """The state that these events would lead to, and what it allows."""
        governor, state = self._governors.in_force[workflow], self._state(workflow, project)
        for event in events:
            state = governor.after(state, event, project)
        return [state, governor.allowed(state)]

    def way_on(self, workflow: str, state: str, effect: str) -> str:
        return self._governors.in_force[workflow].way_on(state, effect)

    def tested_copy(self, workflow: str, project: str) -> str:
        return self._latest(workflow, project).tested_copy

    def is_being_edited(self, project: str) -> bool:
        return any(project in call.edits for call in self._open.values())

    # What happens

    def hear(self, words: str) -> None:
        for call in self._open.values():  # by now, an edit whose end went unreported has happened
            while call.edits:
                self._fire("edit", call.edits.pop())
        self._fire(f"person_spoke {' '.join(words.lower().split()).rstrip('.!')}", EVERY_PROJECT)

    def begin(self, decision: Decision) -> None:
        """The call has been judged. An edit is written down now, since a crash would lose its end."""
        if decision.verdict == "block":
            refusals = [finding.targets for finding in decision.findings if finding.rule == "out_of_turn"]
            self.refused = refusals[0] if refusals else self.refused
            return
        events = _events(decision, _OCCASIONS)
        if not any(project for _, project in events):
            return
        call = _Open(next(self._turns), {project for event, project in events if event == "edit"})
        self._open[decision.call_id] = call
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]
        for project in call.edits:
            self._last_edited[project] = call.turn
            for name in self.governors(project):
                if (step := self._step(name, "edit", project)).state != step.before:
                    self._write(step._replace(event=EDIT_BEGUN))

    def end(self, decision: Decision, outcome: Outcome | None) -> None:
        """Without an outcome, the call never ran."""
        if outcome and decision.call.args.get("background") is True and outcome.exit_code == 0:
            outcome = outcome._replace(is_pending=True)  # that exit code is only of its start
        if outcome and outcome.is_pending and any(map(_is_verdict, _events(decision, _OCCASIONS))):
            self._in_background[str(outcome.fields.get("session_id"))] = decision
            self._settle(decision, ["has_run"], self._open.get(decision.call_id))
        else:
            self._settle(decision, _occasions(decision, outcome), self._open.pop(decision.call_id, None))
        if outcome and outcome.fields.get("status") == "exited" and decision.call.tool.startswith("process"):
            process = str(decision.call.args.get("session_id"))
            if tests := self._in_background.pop(process, None):
                self._settle(tests, _occasions(tests, outcome), self._open.pop(tests.call_id, None))

    def _settle(self, decision: Decision, occasions: list[str], call: _Open | None) -> None:
        events = _events(decision, occasions)
        for event, project in events:
            if not event.startswith("tests_passed"):
                self._fire(event, project)
            elif call and self._last_edited.get(project, -1) <= call.turn:  # else they ran beside an edit
                self._pass_tests(event, project, decision)
        for when, project, before in decision.notes if occasions else ():
            if when == "untidied_copy":
                self._tidied(project, before)
        edited = {project for event, project in events if event == "edit"}
        if decision.call_id not in self._open:
            self._last_edited |= dict.fromkeys(edited, next(self._turns))
        for project in call.edits - edited if call else ():
            self._take_back_edit(project)

    def _pass_tests(self, event: str, project: str, decision: Decision) -> None:
        self._fire(event, project, _tested_copy(decision, project))
        for earlier in self._open.values():  # if one of these does end, it counts then
            earlier.edits.discard(project)

    def _take_back_edit(self, project: str) -> None:
        """`begin` wrote it down, but it did not happen."""
        for name in self.governors(project):
            if (step := self._step(name, "edit", project)).state != step.before:
                self._write(self._unmoved(name, project))

    def _tidied(self, project: str, before: str) -> None:
        for name in self.governors(project):
            if self.tested_copy(name, project) == before:
                self._take(self._unmoved(name, project)._replace(tested_copy=working_copy(project) or before))

    def _fire(self, event: str, project: str, tested_copy: str | None = None) -> None:
        for place in [project] if project else [EVERY_PROJECT, *self.projects()]:
            for name in self.governors(place):
                step = self._step(name, event, place)
                step = step if tested_copy is None else step._replace(tested_copy=tested_copy)
                known = self._standing.get((name, place))
                if not known or (step.state, step.tested_copy) != (known.state, known.tested_copy):
                    self._take(step)

    def _step(self, workflow: str, event: str, project: str) -> Step:
        governor, step = self._governors.in_force[workflow], self._unmoved(workflow, project)
        try:
            state = governor.after(step.state, event, project)
        except WorkflowError as error:  # to stay would keep whatever this state allows
            self._governors.problems = [*{*self._governors.problems, str(error)}]
            state = governor.workflow.initial
        tested_copy = "" if event == "edit" else step.tested_copy
        return step._replace(event=event.partition(" ")[0], state=state, tested_copy=tested_copy)

    def _unmoved(self, workflow: str, project: str) -> Step:
        state = self._state(workflow, project)
        return Step(time.time(), workflow, project, "", state, state, self.tested_copy(workflow, project))

    def _take(self, step: Step) -> None:
        self._standing[step.workflow, step.project] = step
        self._write(step)
        if self.refused and step.state != step.before and self.refused[1:3] == [step.project, step.workflow]:
            self.refused = None

    def _write(self, step: Step) -> None:
        if self._journal:
            try:
                self._written.add(governed_steps.write(self._journal, self._name, step))
            except StoreError as fault:
                self._journal.problem = str(fault)

    def _latest(self, workflow: str, project: str) -> Step:
        found = self._standing.get((workflow, project)) or self._standing.get((workflow, EVERY_PROJECT))
        return found or Step(0, workflow, project, "", "", "")

    def _state(self, workflow: str, project: str) -> str:
        """A state that the file no longer has gives way to the first."""
        state, known = self._latest(workflow, project).state, self._governors.in_force[workflow].workflow
        return state if state in known.states else known.initial

    # What is told

    def briefing(self) -> str:
        """For the model, as a turn begins."""
        lines = []
        for name, governor in self.governors(EVERY_PROJECT).items():
            latest_first = sorted(self.projects(), key=lambda project: -self._latest(name, project).at)
            for project in [*filter(governor.covers, latest_first)][:MOST_TOLD] or [EVERY_PROJECT]:
                state, where = self._state(name, project), project or ", ".join(governor.folders)
                line = f"AGEL-Comp: the workflow {name} is in state `{state}`{where and f' for {where}'}."
                ways: dict[str, list[str]] = {}
                for effect in governor.restricted:
                    if effect not in governor.allowed(state):
                        ways.setdefault(governor.way_on(state, effect), []).append(effect)
                lines.append(line + "".join(f" To {' or '.join(ways[way])}: {way}." for way in ways))
        return "\n".join(lines)

    def notice(self) -> str:
        """For the person, as a turn ends with a refusal that the agent has not got past."""
        refused, self.refused = self.refused, None
        if not refused or not (governor := self._governors.in_force.get(refused[2])):
            return ""
        effect, _, name, state, _ = refused
        target = governor.nearest_allowing(effect)
        action = f"move {target}" if target else "release"
        return (
            f"AGEL-Comp: the workflow {name} refused to {effect} in state `{state}`. "
            f"To overrule it, send /agel workflow {action} --workflow {name} --conversation {self._name}"
        )


def _events(decision: Decision, occasions: list[str] | tuple[str, ...]) -> list[tuple[str, str]]:
    return [(event, project) for when, event, project in decision.notes if when in occasions]


def _is_verdict(event: tuple[str, str]) -> bool:
    return event[0].startswith("tests_passed")


def _occasions(decision: Decision, outcome: Outcome | None) -> list[str]:
    """A command's success takes an exit code of 0: a result that has none shows nothing."""
    if outcome is None or not outcome.ran:
        return []
    if outcome.error or outcome.exit_code:
        return ["has_run", "has_failed"]
    is_unknown = outcome.is_pending or (decision.call.tool == "terminal" and outcome.exit_code is None)
    return ["has_run"] if is_unknown else ["has_run", "has_succeeded"]


def _tested_copy(decision: Decision, project: str) -> str:
    for when, root, digest in decision.notes:
        if (when, root) == ("tested_copy", project):
            return digest
    return "" if decision.call.remote else working_copy(project) or ""
