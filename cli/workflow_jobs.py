"""The actions of `agel workflow` that move jobs on, or put them in Hermes's cron."""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.home import Home
from agel.engine.store import Row
from agel.engine.workflows.jobs import Jobs
from agel.engine.workflows.run import Run
from agel.engine.workflows.status import moment, status

from . import calls

if TYPE_CHECKING:
    from agel.engine.workflows.cron import Cron

NEEDS_PERSON = 3

Add = Callable[[str, str, Callable[[argparse.Namespace], int]], argparse.ArgumentParser]


def add_actions(add: Add) -> None:
    run = add("run", "start a job, or go on with its run, until it rests or ends", _run)
    run.add_argument("name", metavar="NAME", help="a workflow, or its file")
    tick = add("tick", "move runs on; prints only what somebody should know", _tick)
    tick.add_argument("name", metavar="NAME", nargs="?", help="(default: every run that is under way)")
    tick.add_argument("--start", action="store_true", help="start NAME, unless it is under way")
    tick.add_argument("--cron", action="store_true", help="as --start, in the manner of a Hermes script")
    add("stop", "end a job's run, and any step that it is running", _stop).add_argument(
        "name", metavar="NAME"
    )
    resolve = add("resolve", "say what became of an interrupted step", _resolve)
    resolve.add_argument("name", metavar="NAME")
    resolve.add_argument("answer", choices=("ok", "failed", "retry"))

    schedule = add("schedule", "have Hermes's cron tick a job", _schedule)
    schedule.add_argument("name", metavar="NAME")
    schedule.add_argument("when", metavar="WHEN", help="such as 15m, or '0 9 * * *'")
    schedule.add_argument("--deliver", metavar="TARGET", help="where Hermes sends alerts, such as telegram")
    schedule.add_argument(
        "--agent",
        action=argparse.BooleanOptionalAction,
        help="hand alerts to the agent, as a new job does, or deliver them as they are",
    )
    adopt = add("adopt", "turn one of Hermes's script jobs into a workflow", _adopt)
    adopt.add_argument("job", metavar="JOB", help="its id or name, as `hermes cron list` shows it")
    adopt.add_argument("--name", help="of the workflow (default: the job's)")
    adopt.add_argument("--python", metavar="PROGRAM", help="for a Python script (default: Hermes's own)")
    unschedule = add("unschedule", "undo `schedule` or `adopt`", _unschedule)
    unschedule.add_argument("name", metavar="NAME")
    for action in (schedule, adopt, unschedule):
        action.add_argument("--hermes", metavar="PROGRAM", help="(default: `hermes` on PATH)")


def described(row: Row) -> list[str]:
    lines = [
        row["next"],
        *row["troubles"],
        ", ".join(map("=".join, row["measured"].items())),
        f"Rounds: {row['rounds']:,}, of which {row['wakes']:,} had something to tell. "
        f"Model calls saved against an agent prompt: at least {row['model_calls_saved']:,}.",
    ]
    heading = (
        f"{row['workflow']} #{row['run']}: {row['state']}, {row['phase']} (since {moment(row['since'])})"
    )
    return [heading, *(f"  {line}" for line in lines if line)]


class _Teller:
    """Prints a run's messages. With --json, they go on one line with its status."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self.heard: set[str] = set()

    def __call__(self, run: Run) -> None:
        self.heard.add(run.name)
        text = "\n".join(run.untold)
        if self._options.json:
            text = json.dumps(status(run) | {"messages": run.untold})
        elif sys.stdout.isatty():
            text = "\n".join(map(visible, text.expandtabs().splitlines()))
        print(text, flush=True)

    def status(self, run: Run) -> None:
        if not self._options.json:
            print(*map(visible, described(status(run))), sep="\n")
        elif run.name not in self.heard:
            print(json.dumps(status(run) | {"messages": []}))


@contextmanager
def _jobs(options: argparse.Namespace, deadline: float = math.inf) -> Iterator[tuple[Jobs, _Teller]]:
    teller = _Teller(options)
    try:
        with closing(Jobs(Home(), teller, deadline)) as jobs:
            yield jobs, teller
    except KeyboardInterrupt:
        raise AgelError("interrupted; `agel workflow status` shows where the run stands") from None


def _run(options: argparse.Namespace) -> int:
    with _jobs(options) as (jobs, teller):
        teller.status(run := jobs.run(options.name))
    return {"failed": 1, "held": NEEDS_PERSON, "interrupted": NEEDS_PERSON}.get(run.phase, 0)


def _tick(options: argparse.Namespace) -> int:
    if (start := options.start or options.cron) and not options.name:
        raise AgelError("--start and --cron need the name of a workflow")
    deadline = math.inf
    if options.cron:
        from agel.engine.workflows import cron

        deadline = time.time() + cron.time_limit(Home()) / 2
    has_failed = False
    with _jobs(options, deadline) as (jobs, teller):
        for name in [options.name] if options.name else jobs.active():
            if run := jobs.tick(name, start=start):
                has_failed |= run.phase == "failed" and run.name in teller.heard
                if options.json:
                    teller.status(run)
    if options.cron and not teller.heard:
        print(cron.STAY_ASLEEP)
    return has_failed


def _stop(options: argparse.Namespace) -> int:
    with _jobs(options) as (jobs, teller):
        teller.status(jobs.stop(options.name))
    if not options.json and _cron(options).job_of(options.name):
        print(f"Hermes's cron will start it again, until `agel workflow unschedule {options.name}`.")
    return 0


def _resolve(options: argparse.Namespace) -> int:
    with _jobs(options) as (jobs, teller):
        teller.status(jobs.resolve(options.name, options.answer))
    return 0


def _cron(options: argparse.Namespace) -> Cron:
    from agel.engine.workflows.cron import Cron

    return Cron(Home(), getattr(options, "hermes", None))


def _schedule(options: argparse.Namespace) -> int:
    with _jobs(options) as (jobs, _):
        if (workflow := jobs.find(options.name)).name != options.name:
            raise AgelError(f"copy it to {Home().data}/workflows/, and schedule `{workflow.name}`")
    job = _cron(options).schedule(workflow.name, options.when, options.deliver, agent=options.agent)
    row = {"workflow": workflow.name, "job": job["id"], "schedule": job.get("schedule_display")}
    row |= {"deliver": job.get("deliver"), "agent": not job.get("no_agent")}
    text = f"Hermes's job {job['id']} ticks `{workflow.name}` ({row['schedule']}) while its gateway runs."
    if not row["agent"]:
        text += "\nAlerts are delivered as they are. To have the agent look into them, add --agent."
    if row["deliver"] == "local":
        text += f"\nAlerts only go to {Home().root}/cron/output/. To be sent them, add --deliver TARGET."
    print(json.dumps(row) if options.json else text)
    return 0


def _adopt(options: argparse.Namespace) -> int:
    from agel.engine.workflows.adoption import adopt

    with calls.open_guard(journal=False) as guard:
        row = adopt(_cron(options), guard, options.job, options.name, options.python)
    lines = [f"Hermes's job {row['job']} now runs {row['file']}."]
    if row["will_be_held"]:
        lines.append(f"Its script will be held until `agel approve ID --always`. {row['will_be_held']}")
    lines.append(f"To undo: agel workflow unschedule {row['workflow']}")
    print(json.dumps(row) if options.json else "\n".join(map(visible, lines)))
    return 0


def _unschedule(options: argparse.Namespace) -> int:
    row = _cron(options).unschedule(options.name)
    fate = f"runs {row['restored']} again" if row["restored"] else "is removed"
    print(json.dumps(row) if options.json else f"Hermes's job {row['job']} {fate}.")
    return 0
