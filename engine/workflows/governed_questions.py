"""What prolog/govern*.pl may ask. Scene has these among its questions."""

from typing import Any

from ..conversation import Conversation
from ..perceive.shell import Surroundings


class WorkflowQuestions:
    __slots__ = ()
    around: Surroundings
    conversation: Conversation

    def governors(self, project: str) -> list[list[Any]] | None:
        run = self.conversation.run
        return [[name, each.restricted] for name, each in run.governors(project).items()] if run else None

    def governed_projects(self) -> list[str]:
        return run.projects() if (run := self.conversation.run) else []

    def workflow_after(self, workflow: str, project: str, events: list[str]) -> list[Any] | None:
        return run.after(workflow, project, events) if (run := self.conversation.run) else None

    def way_on(self, workflow: str, state: str, effect: str) -> str | None:
        return run.way_on(workflow, state, effect) if (run := self.conversation.run) else None

    def edit_under_way(self, project: str) -> bool | None:
        return run.is_being_edited(project) if (run := self.conversation.run) else None

    def tested_copy(self, workflow: str, project: str) -> str | None:
        return run.tested_copy(workflow, project) or None if (run := self.conversation.run) else None

    def working_copy(self, project: str) -> str | None:
        from .governed_run import working_copy

        return working_copy(project) if self.around.sees(project) else None
