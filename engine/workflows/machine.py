"""A workflow as a `transitions` state machine. It keeps nothing, so the same events give the same path.

For guards that look at the knowledge graph, hold `bridge.lock` and call `guard.refresh()` first.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import transitions

from . import guards
from .definition import Located, Transition, Workflow, WorkflowError
from .guards import Fact


@dataclass
class _Move:
    events: Collection[str]
    facts: Sequence[Fact]
    taken: Transition | None = None


class Machine:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self._machine = transitions.Machine(
            states=[transitions.State(name, final=state.final) for name, state in workflow.states.items()],
            initial=workflow.initial,
            auto_transitions=False,
            ignore_invalid_triggers=True,
        )
        for state in workflow.states.values():
            for each in state.transitions:
                self._machine.add_transition(
                    "move",
                    state.name,
                    each.to,
                    conditions=partial(self._is_open, each),
                    after=partial(_note, each),
                )

    def fire(self, state: str, events: Collection[str], facts: Sequence[Fact] = ()) -> Transition | None:
        """The first transition from this state that one of the events sets off and whose guard holds."""
        move = _Move(events, facts)
        self._machine.set_state(state)
        if self.workflow.states[state].transitions:
            self._machine.dispatch("move", move)
        return move.taken

    def matches(self, transition: Transition, events: Collection[str], facts: Sequence[Fact] = ()) -> bool:
        """Raises `WorkflowError` if the guard cannot be decided, rather than take a lower priority."""
        if transition.on and not any(event in events for event in transition.on):
            return False
        if not (when := transition.when):
            return True
        if (answer := guards.answer(self.workflow.kind, when.text, facts)) not in ("true", "false"):
            raise WorkflowError(self.workflow.file, [Located(f"this guard {answer}", when.line)])
        return answer == "true"

    def _is_open(self, transition: Transition, move: _Move) -> bool:
        return self.matches(transition, move.events, move.facts)


def _note(transition: Transition, move: _Move) -> None:
    move.taken = transition
