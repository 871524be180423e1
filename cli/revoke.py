"""`agel revoke`: withdraw a standing grant."""

import argparse
import json
from contextlib import closing

from agel.engine import gate_text
from agel.engine.store import Journal

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=int, metavar="ID", help="the grant's id, as `agel grants` lists it")
    parser.epilog = "exit codes: 0 revoked, 1 no such grant, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        grant = journal.approvals.revoke(options.id)
    print(json.dumps(grant) if options.json else f"Revoked {grant['id']}: {gate_text.call(grant)}")
    return 0
