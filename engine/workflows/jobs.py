"""What an operator or a timer can do with job workflows: run, tick, stop and resolve."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..errors import AgelError
from ..home import Home
from ..redact import redact
from ..store import Journal, StoreError
from ..store.runs import Runs
from . import definition, library
from .definition import JOB, Workflow
from .run import Ledger, Overtaken, Run, turn
from .runner import Runner

if TYPE_CHECKING:
    from ..guard import Guard

Listener = Callable[[Run], None]
_CANNOT_GO_ON = "definition"  # the key of that trouble


class Jobs:
    """`listener` passes on a run's `untold` messages. They are forgotten only once it returns."""

    def __init__(self, home: Home, listener: Listener, deadline: float = math.inf) -> None:
        self._home, self._listener, self._deadline = home, listener, deadline
        self._journal = Journal(home)

    @cached_property
    def _guard(self) -> Guard:
        from ..guard import Guard

        return Guard(self._home.root)

    def close(self) -> None:
        if "_guard" in vars(self):
            self._guard.close()
        self._journal.close()

    def find(self, name_or_file: str) -> Workflow:
        workflow = library.find(self._home, name_or_file)
        if workflow.kind != JOB:
            raise AgelError(
                f"`{workflow.name}` governs a conversation, so start it with `agel workflow govern`"
            )
        return definition.with_sound_guards(workflow)

    def active(self) -> list[str]:
        runs = [Run(**row["run"]) for row in Runs(self._journal.store).all()]
        return [run.name for run in runs if run.is_active or run.untold]

    def run(self, name_or_file: str) -> Run:
        """Start a run, or go on with the one that is under way."""
        workflow = self.find(name_or_file)
        with turn(self._home, workflow.name) as is_mine:
            if not is_mine:
                raise AgelError(f"`{workflow.name}` is running in another process")
            ledger = Ledger(self._journal, workflow.name)
            run, runner = ledger.run, Runner(workflow, ledger, lambda: self._guard)
            if not run.is_active:
                run.file, run.troubles = _file_named(name_or_file), {}
                runner.start()
            elif (other := self._file_of(run)).resolve() != workflow.file.resolve():
                raise AgelError(f"a run of `{run.name}` from {other} is under way; stop that one first")
            with suppress(Overtaken):
                _check_state(workflow, run)
                runner.advance(self._deadline, now=True)
                self._conclude(ledger)
        return Ledger(self._journal, workflow.name).run

    def tick(self, name_or_file: str, *, start: bool = False) -> Run | None:
        """None if another process is at it. With `start`, a workflow that has no run under way gets one."""
        has_run = Ledger(self._journal, name_or_file).run.number
        name = name_or_file if has_run else self.find(name_or_file).name
        with turn(self._home, name) as is_mine, suppress(Overtaken):
            if not is_mine:
                return None
            ledger = Ledger(self._journal, name)
            if start and not ledger.run.is_active:
                ledger.run.file = _file_named(name_or_file)
            if start or ledger.run.is_active:
                self._tick(ledger)
            self._conclude(ledger)
        return Ledger(self._journal, name).run

    def _tick(self, ledger: Ledger) -> None:
        run = ledger.run
        try:
            workflow = self.find(run.file or run.name)
            runner = Runner(workflow, ledger, lambda: self._guard)
            if not run.is_active and runner.is_due():
                runner.start()
            if run.is_active:
                _check_state(workflow, run)
                runner.advance(self._deadline)
        except Overtaken, StoreError:
            raise
        except AgelError as fault:  # the run stays where it is until the file is mended
            if run.raise_troubles({_CANNOT_GO_ON: f"cannot go on: {redact(str(fault))}"}, definition.REMIND):
                ledger.note("fault", redact(str(fault)).splitlines()[0])
        else:
            run.troubles.pop(_CANNOT_GO_ON, None)
            run.earlier_troubles.pop(_CANNOT_GO_ON, None)

    def _conclude(self, ledger: Ledger) -> None:
        ledger.save()
        if ledger.run.untold:
            self._listener(ledger.run)
            ledger.run.untold = []
            ledger.save()

    def _file_of(self, run: Run) -> Path:
        return Path(run.file) if run.file else library.find(self._home, run.name).file

    def stop(self, name: str) -> Run:
        """A step that is running notices, and is ended as if it had timed out."""
        while True:
            ledger = Ledger(self._journal, name)
            if not ledger.run.is_active:
                raise AgelError(f"no run of `{name}` is under way")
            ledger.note("stopped", "while its step ran" * (ledger.run.phase == "running"))
            ledger.run.phase, ledger.run.troubles = "stopped", {}
            with suppress(Overtaken):
                ledger.save()
                return ledger.run

    def resolve(self, name: str, answer: Literal["ok", "failed", "retry"]) -> Run:
        """Take a person's word on an interrupted step. The next tick goes on from there."""
        if Ledger(self._journal, name).run.phase in ("running", "interrupted"):
            with turn(self._home, name) as is_mine:
                ledger = Ledger(self._journal, name)
                run = ledger.run
                if is_mine and run.phase in ("running", "interrupted"):
                    run.phase, run.events = "ready" if answer == "retry" else "finished", [answer]
                    run.exit_code, run.output = None, ""
                    run.failure = "was interrupted, and the operator says that it failed" * (
                        answer == "failed"
                    )
                    run.measured.pop(run.state, None)
                    ledger.note("resolved", f"interrupted; the operator says: {answer}")
                    ledger.save()
                    return run
        raise AgelError(f"`{name}` has no interrupted step")


def _file_named(word: str) -> str:
    return str(Path(word).expanduser().absolute()) if library.names_file(word) else ""


def _check_state(workflow: Workflow, run: Run) -> None:
    if run.state not in workflow.states:
        raise AgelError(
            f"{workflow.file} no longer has the state `{run.state}`; put it back, or stop the run"
        )
