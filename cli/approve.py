"""`agel approve`: release a held call."""

import argparse
import json
from contextlib import closing
from getpass import getuser

from agel.engine import gate_text
from agel.engine.store import Journal

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=int, metavar="ID", help="the hold's id, as `agel status` lists it")
    parser.add_argument("--always", action="store_true", help="make a standing grant, until it is revoked")
    parser.epilog = "exit codes: 0 approved, 1 no such hold, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        hold = journal.approvals.approve(options.id, always=options.always, by=getuser())
    extent = f"until `revoke {hold['id']}`" if options.always else "once, when it is tried again"
    text = f"Approved {hold['id']}: {gate_text.call(hold)}\nIt may run {extent}."
    print(json.dumps(hold | {"always": options.always}) if options.json else text)
    return 0
