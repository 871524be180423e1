"""`agel grants`: list standing grants."""

import argparse
import json
from contextlib import closing

from agel.engine import gate_text
from agel.engine.store import Journal

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "exit codes: 0 listed, 1 the store cannot be read, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        grants = journal.approvals.grants()
    lines = [gate_text.entry(grant) for grant in grants]
    print(json.dumps(grants) if options.json else "\n".join(lines) or "There are no standing grants.")
    return 0
