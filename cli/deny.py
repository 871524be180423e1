"""`agel deny`: refuse a held call."""

import argparse
import json
from contextlib import closing
from getpass import getuser

from agel.engine import gate_text
from agel.engine.store import Journal

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=int, metavar="ID", help="the hold's id, as `agel status` lists it")
    parser.epilog = "exit codes: 0 denied, 1 no such hold, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        hold = journal.approvals.deny(options.id, by=getuser())
    print(json.dumps(hold) if options.json else f"Denied {hold['id']}: {gate_text.call(hold)}")
    return 0
