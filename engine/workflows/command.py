"""A step's command on its way through the guard: judged, held if need be, run and observed."""

import os
import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..conversation import JOB_STEPS
from ..store import Row, StoreError
from . import process
from .definition import Step, Workflow
from .output import without_secrets

if TYPE_CHECKING:
    from ..guard import Guard


def folder_of(workflow: Workflow) -> str:
    """The home folder by default; a relative one is beside the workflow's file."""
    return os.path.abspath(workflow.file.parent / os.path.expanduser(workflow.folder or "~"))


class Command:
    """Making one judges and journals it."""

    def __init__(self, guard: Guard, workflow: Workflow, step: Step, values: dict[str, str]) -> None:
        self._guard, self._step, self._folder = guard, step, folder_of(workflow)
        self._variables = {f"MEASURED_{name.upper()}": value for name, value in values.items()}
        self._session = JOB_STEPS + workflow.name  # so that a job's own files are known as its own
        guard.forget(self._session)  # each step has a new shell, without the last one's exports
        args = {"command": self._as_judged()}
        self.decision = guard.check("terminal", args, cwd=self._folder, session=self._session)

    def _as_judged(self) -> str:
        """The guard is shown the values that the command names. This text is never run."""
        named = set(re.findall(r"MEASURED_\w+", self._step.command))
        known = [f"{name}={shlex.quote(value)}" for name, value in self._variables.items() if name in named]
        return f"export {' '.join(known)}; " * bool(known) + self._step.command

    def hold(self) -> Row:
        """Use up an approval, or start or join a hold."""
        decision, journal = self.decision, self._guard.journal
        if decision.id is None:
            raise StoreError(journal.problem)
        return journal.approvals.attempt(decision.id, decision.key, decision.record())

    def run(self, is_unwanted: Callable[[], bool]) -> process.Ended:
        """The output comes back without secrets."""
        inherited = {name: text for name, text in os.environ.items() if not name.startswith("MEASURED_")}
        environment = inherited | self._variables | {"HERMES_HOME": str(self._guard.home.root)}
        self._guard.journal.flush()  # the decision is on record even if this process is killed
        ended = process.run(self._step.command, self._folder, environment, self._step.timeout, is_unwanted)
        return ended._replace(stdout=self._safe(ended.stdout), stderr=self._safe(ended.stderr))

    def observe(self, ended: process.Ended) -> None:
        """The error is journalled, but teaches no lesson: that would hold the probe that met a 403."""
        self._guard.observe(self.decision, {"exit_code": ended.exit_code})
        if ended.exit_code:
            error = self._guard.safe_error(self.decision, f"{ended.stdout}\n{ended.stderr}".strip())
            self._guard.journal.outcome(self.decision.call_id, ended.exit_code, error)
        self._guard.journal.flush()

    def _safe(self, text: str) -> str:
        return without_secrets(self._guard, self.decision, text)
