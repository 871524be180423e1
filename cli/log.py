"""`agel log`: list recent decisions."""

import argparse
import json
import time
from contextlib import closing
from typing import Any

from agel.engine import gate_text
from agel.engine.store import Journal

from . import calls

SUMMARY_WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", "--limit", type=count, default=20, help="how many to list (default: 20)")
    parser.add_argument("--stopped", action="store_true", help="only `ask` and `block` verdicts")
    parser.add_argument("--session", help="only this conversation")
    parser.epilog = (
        "The newest comes last. --json prints one line for each decision.\n\n"
        "exit codes: 0 listed, 1 the store cannot be read, 2 bad usage"
    )


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def run(options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        rows = journal.history.recent(options.limit, stopped=options.stopped, session=options.session)
    for row in reversed(rows):
        print(json.dumps(row) if options.json else _describe(row))
    if not rows and not options.json:
        print("No decisions.")
    return 0


def _describe(row: dict[str, Any]) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(row["at"]))
    notes = [row["handling"], row["exit_code"] and f"exit {row['exit_code']}"]
    summary = gate_text.call(row)
    if len(summary) > SUMMARY_WIDTH:
        summary = summary[: SUMMARY_WIDTH - 1] + "…"
    line = f"{row['id']:>6}  {when}  {row['verdict']:<5}  {summary}" + "".join(
        f"  [{note}]" for note in notes if note
    )
    return line if row["verdict"] == "allow" else f"{line}\n{'':8}{gate_text.visible(row['reason'])}"
