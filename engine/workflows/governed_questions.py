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
        return run and [[name, each.restricted] for name, each in run.governors(project).items()]

    def governed_projects(self) -> list[str]:
        return self.conversation.run.projects() if self.conversation.run else []

    def workflow_after(self, workflow: str, project: str, events: list[str]) -> list[Any] | None:
        return self.conversation.run and self.conversation.run.after(workflow, project, events)

    def way_on(self, workflow: str, state: str, effect: str) -> str | None:
        return self.conversation.run and self.conversation.run.way_on(workflow, state, effect)

    def edit_under_way(self, project: str) -> bool | None:
        return self.conversation.run and self.conversation.run.is_being_edited(project)

    def tested_copy(self, workflow: str, project: str) -> str | None:
        return (self.conversation.run and self.conversation.run.tested_copy(workflow, project)) or None

    def working_copy(self, project: str) -> str | None:
        from .governed_run import working_copy

        return working_copy(project) if self.around.sees(project) else None
