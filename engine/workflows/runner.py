"""Moving one run on as far as it will go. It is saved before a step starts and as soon as it ends."""

import re
import time
from collections.abc import Callable
from hashlib import blake2s
from typing import TYPE_CHECKING

from ..gate_text import visible
from ..redact import redact
from ..store import Row
from . import output
from .command import Command
from .definition import State, Step, Transition, Workflow
from .guards import Fact
from .machine import Machine
from .process import Ended
from .run import Ledger

if TYPE_CHECKING:
    from ..guard import Guard

MOST_MOVES = 200  # in one tick, so that a loop cannot keep it for ever
LONGEST_NAP = 10  # seconds of back-off in one tick; a longer one is left to a later tick
LONGEST_BACKOFF = 24 * 3600
KEPT_OUTPUT = 2_000
LONGEST_DETAIL = 300


class Runner:
    """The caller has the workflow's turn, and saves the ledger afterwards."""

    def __init__(self, workflow: Workflow, ledger: Ledger, guard: Callable[[], Guard]) -> None:
        self._workflow, self._ledger, self._guard = workflow, ledger, guard
        self._run = ledger.run
        self._machine = Machine(workflow)
        self._may_tick = True  # once, and only before any step
        self._has_begun_round = False
        self._nap_left: float = LONGEST_NAP

    def start(self) -> None:
        run = self._run
        run.number, run.measured = run.number + 1, {}
        run.exit_code, run.output, run.failure = None, "", ""
        run.enter(self._workflow.initial)
        self._begin_round()
        self._ledger.note("start")

    def is_due(self) -> bool:
        """For another round. Timers drift, so a tick that is a little early counts."""
        every = self._workflow.every
        return not 0 <= time.time() - self._run.began < every - min(every / 10, 30)

    def advance(self, deadline: float, *, now: bool = False) -> None:
        """No step starts after the deadline. `now` overrides the workflow's `every`."""
        run = self._run
        if run.phase == "running":  # we have the turn, so whoever started the step has died
            self._finish(["interrupted"], "was interrupted, and may or may not have had its effect")
        moves = 0
        while moves < MOST_MOVES:
            state = self._workflow.states[run.state]
            if run.phase == "finished":
                self._choose(state)
                moves += 1
            elif (
                run.phase == "waiting" and self._may_tick and (now or self._has_begun_round or self.is_due())
            ):
                self._tick()
            elif run.phase in ("ready", "held") and not state.step:
                run.phase, run.events = "finished", ["ok"]
            elif run.phase in ("ready", "held") and state.step and self._waits_until_due(deadline):
                self._may_tick = False
                if not self._attempt(state.step):
                    return
            else:
                return

    # Steps

    def _waits_until_due(self, deadline: float) -> bool:
        nap = max(self._run.due - time.time(), 0)
        if nap > self._nap_left or time.time() + nap > deadline:
            return False
        time.sleep(nap)
        self._nap_left -= nap
        return True

    def _attempt(self, step: Step) -> bool:
        """False if it is held."""
        run = self._run
        command = Command(self._guard(), self._workflow, step, run.values)
        decision = command.decision
        hold: Row = command.hold() if decision.verdict == "ask" else {"state": "approved"}
        if decision.verdict == "block":
            self._finish(["blocked", "failed"], f"was blocked (decision {decision.id}). {decision.reason}")
        elif hold["state"] == "denied":
            self._finish(["denied", "failed"], f"was denied (hold {hold['id']}). {decision.reason}")
        elif hold["state"] == "waiting":
            self._hold(hold["id"], decision.reason)
            return False
        else:
            run.phase, run.hold = "running", None
            self._ledger.note(
                "run", decision.heading + f" — {decision.reason}" * (decision.verdict == "warn")
            )
            self._ledger.save()
            ended = command.run(self._ledger.is_overtaken)
            try:
                self._take_in(step, ended)
                self._ledger.save()
            finally:
                command.observe(ended)
        return True

    def _hold(self, hold_id: int, reason: str) -> None:
        run = self._run
        if run.hold != hold_id:
            self._ledger.note("held", f"as {hold_id}. {reason}")
            run.tell(
                f"{run.name}: step `{run.state}` is held as {hold_id}, and needs a person's approval. "
                f"{reason} After `agel approve {hold_id}` it runs at the next tick."
            )
        run.phase, run.hold = "held", hold_id

    def _take_in(self, step: Step, ended: Ended) -> None:
        run = self._run
        values = output.measurements(ended.stdout) if step.measures and not ended.exit_code else {}
        said = output.ending(f"{ended.stdout}\n{ended.stderr}".strip(), KEPT_OUTPUT)
        quoted = f": {said}" * bool(said)
        if ended.timed_out:
            self._finish(["timeout", "failed"], f"timed out after {step.timeout:g} s{quoted}")
        elif ended.exit_code:
            self._finish(["failed"], f"exited with code {ended.exit_code}{quoted}")
        elif step.measures and not values:
            self._finish(["failed"], f"printed no `name=value` line{quoted}")
        else:
            self._finish(["ok"], detail=" ".join(map("=".join, values.items())))
            run.measured |= {run.state: values} if values else {}
            if step.reports and not output.wants_silence(ended.stdout):
                run.tell(ended.stdout)
        run.exit_code, run.output = ended.exit_code, said
        if run.failure and run.retries < step.retries:
            wait = min(step.backoff * 2 ** min(run.retries, 30), LONGEST_BACKOFF)
            run.phase, run.retries, run.due = "ready", run.retries + 1, time.time() + wait
            self._ledger.note("retry", f"{run.retries} of {step.retries}, in {wait:g} s")

    def _finish(self, events: list[str], failure: str = "", detail: str = "") -> None:
        run = self._run
        run.phase, run.events, run.failure = "finished", events, failure
        run.exit_code, run.output, run.hold = None, "", None
        run.measured.pop(run.state, None)
        self._ledger.note(events[0], (failure or detail)[:LONGEST_DETAIL])

    # Transitions

    def _choose(self, state: State) -> None:
        run = self._run
        if taken := self._fire(run.events):
            self._take(taken, run.events)
        elif "interrupted" in run.events:
            run.phase = "interrupted"
            run.tell(f"{run.name}: step `{run.state}` {run.failure}. {how_to_resolve(run.name)}")
        elif "ok" not in run.events:
            self._fail(f"step `{run.state}` {run.failure}")
        elif state.final:
            run.phase = "done"
            self._ledger.note("done")
        elif any("tick" in each.on for each in state.transitions):
            run.phase = "waiting"
        else:
            hints = "".join(f" ({each.hint})" for each in state.transitions if each.hint)
            self._fail(f"no transition from `{run.state}` has a guard that holds{hints}")

    def _tick(self) -> None:
        self._may_tick = False
        if taken := self._fire(["tick"]):
            self._begin_round()
            self._take(taken, ["tick"])

    def _begin_round(self) -> None:
        if not self._has_begun_round:
            self._has_begun_round = True
            self._run.begin_round()

    def _fire(self, events: list[str]) -> Transition | None:
        if any(each.when for each in self._workflow.states[self._run.state].transitions):
            self._guard().refresh()  # a guard may look at the graph
        return self._machine.fire(self._run.state, events, self._facts())

    def _facts(self) -> list[Fact]:
        run = self._run
        facts: list[Fact] = [("measured", name, output.as_number(text)) for name, text in run.values.items()]
        return facts + [("exit_code", run.exit_code), ("output", run.output)] * (run.exit_code is not None)

    def _take(self, taken: Transition, events: list[str]) -> None:
        """Later rules for the same target add their alerts, so that one trouble does not hide another."""
        run = self._run
        troubles = {
            _key(run.state, each.on, each.when and each.when.text, each.alert): self._filled(each.alert)
            for each in self._workflow.states[run.state].transitions
            if each.alert and each.to == taken.to and self._machine.matches(each, events, self._facts())
        }
        self._ledger.note(events[0], redact(taken.when.text) if taken.when else "", taken.to)
        if run.raise_troubles(troubles, self._workflow.remind):
            self._ledger.note("alert", " ".join(troubles.values())[:LONGEST_DETAIL])
        run.enter(taken.to)

    def _filled(self, template: str) -> str:
        """Values are outside text, so they stay on the alert's line."""
        run = self._run
        values = {"output": run.output, "exit_code": run.exit_code, "failure": run.failure} | run.values
        return redact(re.sub(r"\{(\w+)\}", lambda name: visible(str(values.get(name[1], name[0]))), template))

    def _fail(self, why: str) -> None:
        run = self._run
        run.phase, run.failure = "failed", why
        self._ledger.note("gave up")
        run.raise_troubles({_key(run.state, run.events): why}, self._workflow.remind)


def how_to_resolve(name: str) -> str:
    return f"Look, then say which: `agel workflow resolve {name} ok|failed|retry`."


def _key(*parts: object) -> str:
    return blake2s(repr(parts).encode(), digest_size=8).hexdigest()
