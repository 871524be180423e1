"""What a workflow file says, as small values that keep their lines. docs/workflows.md gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import document, guards
from .document import Entry, suggestion
from .document import Located as Located
from .document import WorkflowError as WorkflowError

JOB, CONVERSATION = "job", "conversation"
JOB_EVENTS = ("ok", "failed", "timeout", "blocked", "denied", "interrupted", "tick")
REMIND = 24 * 3600  # seconds before a trouble that lasts is told again

_KINDS_OF_FAILURE = ("timeout", "blocked", "denied")
_TOP_KEYS = ("name", "description", "kind", "initial", "states")
_OWN_TOP_KEYS = {JOB: ("every", "folder", "remind"), CONVERSATION: ("start", "folders")}
_STEP_KEYS = ("run", "measure", "timeout", "retries", "backoff", "report")
_OWN_STATE_KEYS = {JOB: _STEP_KEYS, CONVERSATION: ("allows",)}
_OWN_TRANSITION_KEYS = {JOB: ("alert",), CONVERSATION: ()}
_UNREADABLE = "?"  # stands for a command whose fault is noted, so that no others follow from it
_NAME = re.compile(r"\w[\w.-]{0,63}")


class Transition(NamedTuple):
    to: str
    line: int
    on: tuple[str, ...] = ()  # none: any event. A job's default is `ok`
    when: Located | None = None
    hint: str = ""
    alert: str = ""


class Step(NamedTuple):
    """What a job does on entering a state."""

    command: str
    measures: bool  # its output is `name=value` lines
    timeout: float
    retries: int
    backoff: float
    reports: bool  # its output is passed on


class State(NamedTuple):
    name: str
    line: int
    final: bool
    transitions: tuple[Transition, ...]  # the first that matches wins
    allows: tuple[Located, ...] = ()
    step: Step | None = None


class Workflow(NamedTuple):
    name: str
    file: Path
    source: str
    description: str
    kind: str
    initial: str
    states: dict[str, State]
    start: str = "manual"
    folders: tuple[Located, ...] = ()
    folder: str = ""
    every: float = 0
    remind: float = REMIND


def load(file: Path) -> Workflow:
    """Raises `WorkflowError` with every fault."""
    return parse(document.read(file), file)


def parse(source: str, file: Path, *, check_guards: bool = True) -> Workflow:
    """Checking guards starts Prolog."""
    root = document.parse(source, file)
    kind = _kind(root, file)
    top = root.fields(_TOP_KEYS + _OWN_TOP_KEYS[kind])
    states = {name: _state(name, entry, kind) for name, entry in top["states"].entries().items()}
    name, initial = top["name"].text(file.stem), top["initial"].text()
    _check_name(name, top["name"])
    workflow = Workflow(name, file, source, top["description"].text(), kind, initial, states)
    if kind == JOB:
        workflow = workflow._replace(
            folder=top["folder"].text(), every=top["every"].seconds(), remind=top["remind"].seconds(REMIND)
        )
    else:
        start = top["start"].choice(("manual", "always"), "manual")
        workflow = workflow._replace(start=start, folders=top["folders"].words())
    if not states:
        top["states"].fault("a workflow needs `states`")
    elif not initial:
        top["initial"].fault("a workflow needs `initial`, the name of its first state")
    elif initial not in states:
        top["initial"].fault(f"unknown state `{initial}`; {suggestion(initial, states)}")
    else:
        root.faults += [*_faults_in_paths(workflow)] or _traps(workflow)
    if check_guards:
        root.faults += _faults_in_guards(workflow)
    if root.faults:
        raise WorkflowError(file, root.faults)
    return workflow


def with_sound_guards(workflow: Workflow) -> Workflow:
    if faults := list(_faults_in_guards(workflow)):
        raise WorkflowError(workflow.file, faults)
    return workflow


def _kind(root: Entry, file: Path) -> str:
    """The other keys depend on it, so reading stops here if it is wrong."""
    entry = root.entries().get("kind")
    if entry is not None and (kind := entry.text()) in (JOB, CONVERSATION):
        return kind
    line, instead = (entry.line, f", not `{entry.text()}`") if entry else (root.line, "")
    raise WorkflowError(
        file, [Located(f"a workflow needs `kind: job` or `kind: conversation`{instead}", line)]
    )


def _check_name(name: str, entry: Entry) -> None:
    if not _NAME.fullmatch(name):
        entry.fault(f"`{name}` cannot be a name: use up to 64 letters, digits, `-`, `_` and `.`")


def _state(name: str, entry: Entry, kind: str) -> State:
    _check_name(name, entry)
    keys = entry.fields(("final", "transitions", *_OWN_STATE_KEYS[kind]))
    transitions = tuple(_transition(item, kind) for item in keys["transitions"].items("a transition"))
    state = State(name, entry.line, keys["final"].flag(), transitions)
    return state._replace(step=_step(keys)) if kind == JOB else state._replace(allows=keys["allows"].words())


def _step(keys: dict[str, Entry]) -> Step | None:
    if keys["run"] and keys["measure"]:
        keys["measure"].fault("a state has `run` or `measure`, not both")
    given = keys["run"] or keys["measure"]
    if not (command := given.text(_UNREADABLE if given else "")):
        for entry in filter(None, map(keys.get, _STEP_KEYS)):
            entry.fault(f"{entry.key} needs a command, under `run` or `measure`")
        return None
    if not (timeout := keys["timeout"].seconds(60)):
        keys["timeout"].fault("`timeout` must be more than 0")
    retries, backoff = keys["retries"].count(), keys["backoff"].seconds()
    return Step(command, bool(keys["measure"]), timeout, retries, backoff, keys["report"].flag())


def _transition(entry: Entry, kind: str) -> Transition:
    keys = entry.fields(("to", "on", "when", "hint", *_OWN_TRANSITION_KEYS[kind]))
    if not (target := keys["to"].text()):
        entry.fault("a transition needs `to`, the name of a state")
    if "when" in entry.entries() and not keys["when"]:
        keys["when"].fault("`when` is empty; give it a goal, or leave it out")
    when = Located(keys["when"].text(), keys["when"].line) if keys["when"] else None
    line = keys["to"].line
    if kind == CONVERSATION:
        return Transition(
            target, line, tuple(on.text for on in keys["on"].words()), when, keys["hint"].text()
        )
    events = tuple(item.choice(JOB_EVENTS, "ok") for item in keys["on"].items("an event")) or ("ok",)
    return Transition(target, line, events, when, keys["hint"].text(), keys["alert"].text())


def _faults_in_paths(workflow: Workflow) -> Iterator[Located]:
    states = workflow.states
    onward = {name: {each.to for each in state.transitions} for name, state in states.items()}
    reachable = _reached({workflow.initial}, onward)
    for state in states.values():
        for each in state.transitions:
            if each.to and each.to not in states:
                yield Located(f"unknown state `{each.to}`; {suggestion(each.to, states)}", each.line)
        if workflow.kind == JOB:
            yield from _faults_in_job_state(state)
        if state.name not in reachable:
            yield Located(f"state `{state.name}` is unreachable from `{workflow.initial}`", state.line)
        if state.final and state.transitions:
            yield Located(f"state `{state.name}` is final, so it cannot have transitions", state.line)
        if not state.final and not state.transitions:
            yield Located(
                f"state `{state.name}` is a dead end: add a transition, or `final: true`", state.line
            )


def _faults_in_job_state(state: State) -> Iterator[Located]:
    if state.transitions and not any({"ok", "tick"} & set(each.on) for each in state.transitions):
        yield Located(f"state `{state.name}` is a dead end after a success: add a transition", state.line)
    for index, each in enumerate(state.transitions):
        if not state.step and (idle := [event for event in each.on if event not in ("ok", "tick")]):
            yield Located(f"`{idle[0]}` cannot happen in `{state.name}`, which runs no command", each.line)
        for earlier in state.transitions[:index]:
            caught = {*earlier.on, *_KINDS_OF_FAILURE * ("failed" in earlier.on)}
            if not earlier.when and earlier.to != each.to and caught.issuperset(each.on):
                yield Located(
                    f"this transition never fires: line {earlier.line} always comes first", each.line
                )


def _traps(workflow: Workflow) -> list[Located]:
    """States that only lead to each other. A job may go round for ever, if it rests on the way."""
    states = workflow.states.values()
    rests = {s.name for s in states if workflow.kind == JOB and any("tick" in t.on for t in s.transitions)}
    ends = rests | {state.name for state in states if state.final}
    backward: dict[str, set[str]] = {}
    for state in states:
        for each in state.transitions:
            backward.setdefault(each.to, set()).add(state.name)
    free = _reached(ends, backward)
    goal = "a final state" + " or an `on: tick`" * (workflow.kind == JOB)
    return [
        Located(f"state `{state.name}` is a dead end: no path leads from it to {goal}", state.line)
        for state in states
        if state.name not in free and (ends or workflow.kind == JOB)
    ]


def _reached(starts: set[str], onward: dict[str, set[str]]) -> set[str]:
    found, edge = set(starts), starts
    while edge := {target for name in edge for target in onward.get(name, ())} - found:
        found |= edge
    return found


def _faults_in_guards(workflow: Workflow) -> Iterator[Located]:
    for state in workflow.states.values():
        for each in state.transitions:
            if each.when and (fault := guards.fault(workflow.kind, each.when.text)):
                yield Located(f"in this guard, {fault}", each.when.line)
