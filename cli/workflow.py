"""`agel workflow`: the table of actions, and those that only look."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing
from operator import itemgetter
from pathlib import Path

from agel.engine.gate_text import visible
from agel.engine.home import Home
from agel.engine.store import Journal, Row
from agel.engine.store.runs import Runs
from agel.engine.workflows import definition, governed, governor, library, status

from . import governing, workflow_jobs


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    parser.epilog = (
        "exit codes: 0 done, 1 a fault or a failed run, 2 bad usage, "
        f"{workflow_jobs.NEEDS_PERSON} `run` met a held or interrupted step"
    )

    def add(name: str, purpose: str, run: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=purpose, description=purpose)
        action.add_argument("--json", action="store_true", help="print JSON")
        action.set_defaults(run=run)
        return action

    add("list", "list the workflows", _list)
    add("check", "report every fault in workflows, given by file or name", _check).add_argument(
        "files", metavar="WORKFLOW", nargs="+"
    )
    add("status", "show where each run stands", _status).add_argument("name", metavar="NAME", nargs="?")
    history = add("history", "show the latest events", _history)
    history.add_argument("name", metavar="NAME", nargs="?", help="a workflow, or a governed conversation")
    history.add_argument("-n", type=_count, default=50, help="how many (default: 50)")
    draw = add("draw", "draw a workflow, as Mermaid or DOT", _draw)
    draw.add_argument("name", metavar="NAME", help="a workflow, or its file")
    draw.add_argument("--format", choices=("mermaid", "dot"), default="mermaid", help="(default: mermaid)")
    workflow_jobs.add_actions(add)
    governing.add_actions(add)


def _count(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) < 10**9):
        raise argparse.ArgumentTypeError("expected a positive number")
    return int(word)


def _list(options: argparse.Namespace) -> int:
    found = library.Library(Home())
    rows = [
        {"name": each.name, "kind": each.kind, "file": str(each.file), "description": each.description}
        for each in found.workflows.values()
    ]
    _print(options, rows, lambda row: [f"{row['name']:20} {row['kind']:13} {row['description']}"])
    for problem in found.problems:
        print(f"agel: {visible(problem)}", file=sys.stderr)
    return bool(found.problems)


def _check(options: argparse.Namespace) -> int:
    files = [
        Path(word) if library.names_file(word) else library.find(Home(), word).file for word in options.files
    ]
    rows = [{"file": str(file), "faults": _faults(file)} for file in files]
    _print(options, rows, lambda row: row["faults"] or [f"{row['file']}: no faults"])
    return any(row["faults"] for row in rows)


def _faults(file: Path) -> list[str]:
    try:
        if (workflow := definition.load(file)).kind == definition.CONVERSATION:
            governor.check(workflow)
    except definition.WorkflowError as error:
        return error.faults
    return []


def _status(options: argparse.Namespace) -> int:
    with closing(Journal(home := Home())) as journal:
        rows = status.statuses(journal) + [row | {"kind": "conversation"} for row in governed.statuses(home)]
    if (name := options.name) and not any(name in (row["workflow"], row.get("conversation")) for row in rows):
        name = _find(name).name
    rows = [row for row in rows if not name or name in (row["workflow"], row.get("conversation"))]
    _print(
        options,
        rows,
        _standing,
        otherwise=f"`{name}` has not run yet." if name else "No workflow has run yet.",
    )
    for problem in governed.in_force(home).problems:
        print(f"agel: {visible(problem)}", file=sys.stderr)
    return 0


def _standing(row: Row) -> list[str]:
    if row["kind"] == definition.JOB:
        return workflow_jobs.described(row)
    where = f"conversation {row['conversation']}" + f", in {row['project']}" * bool(row["project"])
    refused = f"; refuses {', '.join(row['refuses'])}" * bool(row["refuses"])
    return [f"{row['workflow']}: {row['state']} (since {status.moment(row['at'])})", f"  {where}{refused}"]


def _history(options: argparse.Namespace) -> int:
    name, home = options.name, Home()
    with closing(Journal(home)) as journal:
        rows = Runs(journal.store).history(name, options.n) or (_changes(home, name) if name else [])
        if name and not rows:
            name = _find(name).name
            rows = Runs(journal.store).history(name, options.n)
    if not rows or not name:
        conversations = dict.fromkeys(row["conversation"] for row in governed.statuses(home))
        changes = [row for each in conversations for row in _changes(home, each)]
        rows = sorted(
            rows + [row for row in changes if name in (None, row["workflow"])], key=itemgetter("at")
        )
    _print(options, rows[-options.n :], _event, otherwise="Nothing has happened yet.")
    return 0


def _changes(home: Home, conversation: str) -> list[Row]:
    return [row | {"conversation": conversation} for row in governed.history(home, conversation)]


def _event(row: Row) -> list[str]:
    if "conversation" in row:
        run, state, detail = row["conversation"], row["from"], row["project"]
    else:
        run, state, detail = f"#{row['run']}", row["state"], row["detail"]
    what = f"{state} → {row['to']} on {row['event']}" if row["to"] else f"{state}: {row['event']}"
    return [f"{status.moment(row['at'])}  {row['workflow']} {run}  {what}  {detail}"]


def _draw(options: argparse.Namespace) -> int:
    from agel.engine.workflows.drawing import draw

    text = getattr(draw(definition.with_sound_guards(_find(options.name))), options.format)()
    print(json.dumps({options.format: text}) if options.json else text)
    return 0


def _find(word: str) -> definition.Workflow:
    return library.find(Home(), word)


def _print(
    options: argparse.Namespace, rows: list[Row], lines: Callable[[Row], list[str]], otherwise: str = ""
) -> None:
    for row in rows:
        print(json.dumps(row) if options.json else "\n".join(visible(line.rstrip()) for line in lines(row)))
    if otherwise and not (rows or options.json):
        print(otherwise)
