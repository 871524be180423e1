"""Job workflows from a cold start, at a usual size and at ten times that."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from timing import timed

from agel.engine.home import Home
from agel.engine.workflows import library
from agel.engine.workflows.jobs import Jobs

RUNS = 9
SIZES = {"usual": (5, 100), "ten times": (50, 1_000)}  # workflows, and rounds of the one that is timed
COMMANDS = ("tick health-check --cron", "tick", "status", "history")


def fill(home, workflows, rounds):
    """Each workflow is a copy of the health check, and every round is really run."""
    library.folder(home).mkdir(parents=True)
    copies = [f"copy-{number}" for number in range(1, workflows)]
    for name in copies:
        (library.folder(home) / f"{name}.yaml").write_text(
            (library.SHIPPED / "health-check.yaml").read_text()
        )
    with closing(Jobs(home, lambda run: None)) as jobs:
        for name in copies + ["health-check"] * rounds:
            jobs.run(name)


def cold(home, words):
    command = [Path(sys.executable).with_name("agel"), "workflow", *words.split()]
    environment = os.environ | {"HERMES_HOME": str(home.root)}
    return timed(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def jobs():
    for size, (workflows, rounds) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            fill(home := Home(folder), workflows, rounds)
            megabytes = home.store.stat().st_size / 1e6
            print(f"  {size}: {workflows} workflows, {rounds:,} rounds, {megabytes:.1f} MB")
            for words in COMMANDS:
                median = statistics.median(cold(home, words) for _ in range(RUNS))
                print(f"    agel workflow {words:32}{median * 1000:5.0f} ms")


if __name__ == "__main__":
    jobs()
