"""Governed conversations, as a person sees and moves them."""

import time
from contextlib import closing
from typing import Any

from ..errors import AgelError
from ..home import Home
from ..store import Journal
from . import governed_steps
from .document import suggestion
from .governed_steps import EDIT_BEGUN, EVERY_PROJECT, MOVED, RELEASED, Step
from .governor import Governor
from .governors import Governors

MOST_LISTED = 20


def in_force(home: Home) -> Governors:
    governors = Governors(home)
    governors.refresh()
    return governors


def statuses(home: Home) -> list[dict[str, Any]]:
    """Where the latest conversations stand in each project, newest first. No `project` means any."""
    governors, rows = in_force(home).in_force, []
    with closing(Journal(home)) as journal:
        for conversation in governed_steps.latest_conversations(journal, MOST_LISTED) if governors else []:
            standing = governed_steps.take({}, governed_steps.read(journal, conversation).values())
            at_work = {workflow for workflow, project in standing if project}
            for step in standing.values():
                if step.workflow in governors and (step.project or step.workflow not in at_work):
                    rows.append(_status(conversation, step, governors[step.workflow]))
    return rows


def _status(conversation: str, step: Step, governor: Governor) -> dict[str, Any]:
    state = step.state if step.state in governor.workflow.states else governor.workflow.initial
    refused = [effect for effect in governor.restricted if effect not in governor.allowed(state)]
    row = {"conversation": conversation, "workflow": step.workflow, "project": step.project, "at": step.at}
    if step.event == RELEASED:
        return row | {"state": RELEASED, "refuses": []}
    return row | {"state": state, "refuses": refused}


def history(home: Home, conversation: str) -> list[dict[str, Any]]:
    """Each change of state, oldest first."""
    steps: list[Step] = []
    latest: dict[tuple[str, str], Step] = {}
    with closing(Journal(home)) as journal:
        for step in governed_steps.read(journal, conversation).values():
            last = latest.get((step.workflow, step.project))
            if last and last.event == EDIT_BEGUN and last.before == step.before:  # its end was heard of
                steps.remove(last)
            steps.append(step)
            latest[step.workflow, step.project] = step
    return [
        {"at": step.at, "workflow": step.workflow, "project": step.project, "event": step.event}
        | {"from": step.before, "to": step.state or RELEASED}
        for step in steps
        if step.state != step.before or step.event in (MOVED, RELEASED)
    ]


def move(home: Home, state: str | None, conversation: str | None, workflow: str | None) -> dict[str, Any]:
    """Put a conversation, by default the latest, in this state in every project. With none, release it."""
    governor = _chosen(in_force(home).in_force, workflow)
    name, states = governor.workflow.name, governor.workflow.states
    if state is not None and state not in states:
        raise AgelError(f"{name} has no state `{state}`; {suggestion(state, states)}")
    with closing(Journal(home)) as journal:
        latest = governed_steps.latest_conversations(journal, 1)
        if conversation is None and not latest:
            raise AgelError("No conversation has been governed yet.")
        conversation = latest[0] if conversation is None else conversation
        steps = [
            step for step in governed_steps.read(journal, conversation).values() if step.workflow == name
        ]
        if not steps:
            raise AgelError(f"{name} governs no conversation `{conversation}`; `workflow status` lists them.")
        event = RELEASED if state is None else MOVED
        step = Step(time.time(), name, EVERY_PROJECT, event, steps[-1].state, state or "")
        governed_steps.write(journal, conversation, step)
    return _status(conversation, step, governor)


def _chosen(governors: dict[str, Governor], name: str | None) -> Governor:
    if not governors:
        raise AgelError("No workflow is governing.")
    if name is None and len(governors) == 1:
        return next(iter(governors.values()))
    if name not in governors:
        raise AgelError(f"Name one of the governing workflows with --workflow: {', '.join(governors)}.")
    return governors[name]
