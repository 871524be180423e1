"""All the rules that are not built in or learned: the operator's, the imported ones and projects'."""

from collections.abc import Callable
from typing import Any

from agel.prolog import bridge

from ..store import Journal
from .imports import Imports
from .operator import Policy
from .projects import Project
from .source import SAMPLES, Fault


class RuleBase:
    """Callers hold the bridge's lock."""

    def __init__(self, journal: Journal, user_home: str, new_looker: Callable[[], bridge.Looker]) -> None:
        """`new_looker` answers the rules' questions about a call that is only tried out."""
        self._new_looker = new_looker
        self.operator = Policy(journal, user_home, new_looker)
        self.imports = Imports(journal)
        self.projects: dict[str, Project] = {}

    def refresh_project(self, root: str) -> bool:
        """Whether the rules of this project are new, or have changed."""
        if root not in self.projects:
            self.projects[root] = Project(root, self.vet)
        return self.projects[root].refresh()

    def vet(self, rows: list[list[Any]]) -> list[Fault]:
        """What is wrong with these rows of prolog/guest_loading.pl. Nothing stays loaded."""
        return list(bridge.call_looking(self._new_looker(), "guest_loading", "vet_guests", rows, SAMPLES))

    @property
    def problems(self) -> list[str]:
        """Those of rule files."""
        return self.operator.problems + [
            fault for project in self.projects.values() for fault in project.problems
        ]
