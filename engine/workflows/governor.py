"""One workflow as it governs: the words that it may use, where it holds, and how to get on in it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..perceive import paths
from .definition import CONVERSATION, Located, Transition, Workflow, WorkflowError
from .document import suggestion
from .guards import Fact
from .machine import Machine

EFFECTS = ("edit", "commit", "push", "publish", "erase")
EVENTS = {  # each with how to bring it about, for a transition that has no hint
    "read": "read the code",
    "plan": "write a to-do list",
    "edit": "edit a file",
    "commit": "commit",
    "push": "push",
    "publish": "publish",
    "erase": "erase",
    "tests_run": "run the tests",
    "tests_passed": "get the tests to pass",
    "tests_failed": "get a test to fail",
    "person_spoke": "ask the user, and wait for the answer",
}


def check(workflow: Workflow) -> None:
    """Raises `WorkflowError` if it cannot govern."""
    if workflow.kind != CONVERSATION:
        raise WorkflowError(workflow.file, [Located("only a `kind: conversation` workflow can govern", 1)])
    if found := list(faults(workflow)):
        raise WorkflowError(workflow.file, found)


def faults(workflow: Workflow) -> Iterator[Located]:
    for state in workflow.states.values():
        for effect in state.allows:
            if effect.text not in EFFECTS:
                yield Located(
                    f"unknown effect `{effect.text}`; {suggestion(effect.text, EFFECTS)}", effect.line
                )
        for transition in state.transitions:
            for event in transition.on:
                if event not in EVENTS:
                    yield Located(f"unknown event `{event}`; {suggestion(event, EVENTS)}", transition.line)
    for folder in workflow.folders:
        if not folder.text.startswith(("/", "~")):
            yield Located(f"the folder `{folder.text}` must start with `/` or `~`", folder.line)


class Governor:
    def __init__(self, workflow: Workflow, folders: Sequence[str]) -> None:
        """With no folders, it holds everywhere."""
        self.workflow = workflow
        self.folders = [paths.normal(os.path.expanduser(folder)) for folder in folders]
        self._roots = {*self.folders, *(paths.normal(os.path.realpath(folder)) for folder in self.folders)}
        self._machine = Machine(workflow)
        self.restricted = [
            effect
            for effect in EFFECTS
            if not all(effect in self.allowed(state) for state in workflow.states)
        ]

    def covers(self, project: str) -> bool:
        """Naming a part of a working copy governs the whole of it, and its linked worktrees."""
        return self._takes_in(project) or self._takes_in(_main_working_copy(project))

    def _takes_in(self, project: str) -> bool:
        if not self._roots or not self._roots.isdisjoint(paths.lineage(project)):
            return True
        holds_folder = any(project in paths.lineage(root) for root in self._roots)
        return holds_folder and os.path.exists(f"{project}/.git")

    def allowed(self, state: str) -> list[str]:
        return [effect.text for effect in self.workflow.states[state].allows]

    def after(self, state: str, event: str, project: str) -> str:
        """An event is its name, and after a space the test command or the person's words."""
        name, _, detail = event.partition(" ")
        facts: list[Fact] = [("project", project)] if project else []
        facts += [("said" if name == "person_spoke" else "ran", detail)] if detail else []
        taken = self._machine.fire(state, [name], facts)
        return taken.to if taken else state

    def way_on(self, state: str, effect: str) -> str:
        """What to do for the effect to be allowed: the hints on the shortest way, or else its events."""
        ways: dict[str, list[Transition]] = {state: []}
        waiting = [state]
        for name in waiting:
            if effect in self.allowed(name) and (way := ways[name]):
                told = [each.hint.strip() for each in way if each.hint] or list(map(_deed, way))
                return "first " + ", then ".join(told)
            for each in self.workflow.states[name].transitions:
                if each.to not in ways:
                    ways[each.to] = [*ways[name], each]
                    waiting.append(each.to)
        return "no later state allows that, so tell the user"

    def nearest_allowing(self, effect: str) -> str | None:
        return next((state for state in self.workflow.states if effect in self.allowed(state)), None)


def _main_working_copy(project: str) -> str:
    """A linked worktree's `.git` is a file that leads to it."""
    link = Path(project, ".git")
    with suppress(OSError, ValueError):
        if link.is_file() and (found := re.match(r"gitdir: (.+)/\.git/worktrees/", link.read_text())):
            return paths.normal(os.path.join(project, found[1]))
    return project


def _deed(transition: Transition) -> str:
    deed = " or ".join(EVENTS[event] for event in transition.on) or "go on"
    return f"{deed}, so that `{transition.when.text}` holds" if transition.when else deed
