"""Where jobs stand. Nothing here changes anything, or starts Prolog."""

import time

from ..store import Journal, Row
from ..store.runs import Runs
from .run import Run, is_taken
from .runner import how_to_resolve

CALLS_OF_A_PROMPT = 2  # at the least: one to ask for the commands, and one to read their output


def statuses(journal: Journal) -> list[Row]:
    runs = [Run(**row["run"]) for row in Runs(journal.store).all()]
    return [status(run, is_alive=run.phase == "running" and is_taken(journal.home, run.name)) for run in runs]


def status(run: Run, *, is_alive: bool = True) -> Row:
    phase = "interrupted" if run.phase == "running" and not is_alive else run.phase
    return {
        "workflow": run.name,
        "kind": "job",
        "run": run.number,
        "state": run.state,
        "phase": phase,
        "since": run.since,
        "next": _next(run, phase),
        "hold": run.hold,
        "measured": run.values,
        "troubles": [text for _, text in run.troubles.values()],
        "rounds": run.rounds,
        "wakes": run.wakes,
        "model_calls_saved": CALLS_OF_A_PROMPT * max(run.rounds - run.wakes, 0),
    }


def _next(run: Run, phase: str) -> str:
    if phase == "interrupted":
        return f"Its step may or may not have had its effect. {how_to_resolve(run.name)}"
    if phase == "held":
        return f"After `agel approve {run.hold}` its step runs at the next tick."
    if phase == "ready" and run.due > time.time():
        return f"Retry {run.retries} runs at the first tick after {moment(run.due)}."
    return "It goes on at the next tick." * (phase in ("ready", "finished", "waiting"))


def moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at))
