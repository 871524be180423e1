"""Measures the guard beside its peers, and prints the figures that docs/measurements.md gives."""

import argparse
import gzip
import json
import os
import tempfile
from pathlib import Path

import calls
import commands
import disk
import governing
import graph
import intake
import lessons
import page
import remote_judge
import rule_base
import soak
import start
import team
import workflows

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder that holds real-work.jsonl.gz")
parser.add_argument("--hermes", type=Path, required=True, help="an environment with hermes-agent in it")
parser.add_argument(
    "--only", metavar="NAME", action="append", help="one of the benchmarks that this file lists"
)
options = parser.parse_args()

with gzip.open(options.data / "real-work.jsonl.gz", "rt", encoding="utf-8") as file:
    in_order = list(map(json.loads, file))
rows = list({row["args"]["command"]: row for row in in_order}.values())

with tempfile.TemporaryDirectory() as folder:
    home = Path(folder).resolve() / "home"
    home.mkdir()
    os.environ |= {"HOME": str(home), "HERMES_HOME": str(home / ".hermes")}
    benchmarks = {
        "check": lambda: calls.check_beside_seatbelt(rows),
        "hook": lambda: calls.hook_beside_hermes(rows, options.hermes.absolute()),
        "start": start.cold_starts,
        "size": calls.growth_with_size,
        "disk": lambda: disk.looks(home),
        "learn": lambda: lessons.time_to_learn(rows),
        "lessons": lambda: lessons.cost_of_many(rows),
        "rules": lambda: rule_base.actions(rows),
        "intake": lambda: intake.large_results(rows),
        "graph": graph.sizes,
        "server": lambda: team.validate_action(rows),
        "page": page.views,
        "judge": lambda: remote_judge.cost_and_noise(in_order),
        "commands": lambda: commands.everything(rows),
        "jobs": workflows.jobs,
        "governing": lambda: governing.cost_and_noise(in_order),
    }
    on_request = {"soak": lambda: soak.million(rows)}
    for name in options.only or benchmarks:
        print(f"\n{name}", flush=True)
        (benchmarks | on_request)[name]()
