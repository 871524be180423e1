"""The steps that governed conversations have taken. They are memories, under a name of their own."""

from collections.abc import Iterable
from typing import NamedTuple

from ..store import Journal

EVERY_PROJECT = ""  # where a conversation stands in a project that it has not yet worked in
MOVED, RELEASED = "moved", "released"  # by a person
EDIT_BEGUN = "edit_begun"  # stands only if the end of the edit is never heard of

_PREFIX = "workflow steps of "


class Step(NamedTuple):
    at: float
    workflow: str
    project: str
    event: str
    before: str
    state: str  # none, once released
    tested_copy: str = ""  # the working copy's fingerprint when the tests passed, until the next edit


Standing = dict[tuple[str, str], Step]  # the latest step of each workflow in each project


def take(standing: Standing, steps: Iterable[Step]) -> Standing:
    for step in steps:
        if step.event in (MOVED, RELEASED):
            for workflow, project in standing:
                if workflow == step.workflow:
                    standing[workflow, project] = step._replace(project=project)
        standing[step.workflow, step.project] = step
    return standing


def write(journal: Journal, conversation: str, step: Step) -> int:
    return journal.history.add_memories(_PREFIX + conversation, [step], durable=True)


def read(journal: Journal, conversation: str, after: int = 0) -> dict[int, Step]:
    """In order, by their numbers in the store."""
    rows = journal.history.memories_after(_PREFIX + conversation, after)
    return {number: Step(*fields) for number, (fields,) in rows.items()}


def latest_conversations(journal: Journal, most: int) -> list[str]:
    return [name.removeprefix(_PREFIX) for name in journal.history.latest_rememberers(_PREFIX, most)]
