"""`agel records`: the decisions that agents have drafted."""

import argparse
import json
from collections.abc import Callable
from contextlib import closing

from agel.engine.gate_text import visible
from agel.engine.store import Journal, Row
from agel.engine.team.records import TEXTS, Records, label
from agel.engine.team.team import local_user

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    add = calls.action_adder(parser, _print)
    add("list", "list the decision records", lambda records, _: records.all())
    actions = {
        "show": ("print one whole", lambda records, options: [records.find(options.id)]),
        "accept": ("make one binding", _settle),
        "reject": ("turn a draft down, or withdraw an accepted one", _settle),
    }
    for name, (purpose, run) in actions.items():
        add(name, purpose, run).add_argument("id", type=_number, metavar="ID", help="such as 3 or ADR-3")


def _number(text: str) -> int:
    return int(text.rpartition("-")[2])


def _settle(records: Records, options: argparse.Namespace) -> list[Row]:
    return [records.settle(options.id, local_user(is_person=True).name, accepted=options.action == "accept")]


def _print(run: Callable[[Records, argparse.Namespace], list[Row]], options: argparse.Namespace) -> int:
    with closing(Journal(calls.home())) as journal:
        found = run(Records(journal.store), options)
    for record in found:
        lines = [f"{label(record)} ({record['state']}, by {record['proposer']}): {record['title']}"]
        for name in TEXTS[1:] if options.action == "show" else ():
            lines += ["", f"## {name.removesuffix('_md').title()}", *record[name].splitlines()]
        print(json.dumps(record) if options.json else "\n".join(map(visible, lines)))
    if not (found or options.json):
        print("There are no decision records.")
    return 0
