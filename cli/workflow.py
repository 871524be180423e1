"""`agel workflow`: the table of actions, and those that only look."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from agel.engine.gate_text import visible
from agel.engine.home import Home
from agel.engine.store import Journal, Row
from agel.engine.store.runs import Runs
from agel.engine.workflows import definition, library, status

from . import workflow_jobs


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
    add("check", "report every fault in workflow files", _check).add_argument(
        "files", metavar="FILE", nargs="+", type=Path
    )
    add("status", "show where each run stands", _status).add_argument("name", metavar="NAME", nargs="?")
    history = add("history", "show the latest events", _history)
    history.add_argument("name", metavar="NAME", nargs="?", help="a job, or a governed conversation")
    history.add_argument("-n", type=_count, default=50, help="how many (default: 50)")
    draw = add("draw", "draw a workflow, as Mermaid or DOT", _draw)
    draw.add_argument("name", metavar="NAME", help="a workflow, or its file")
    draw.add_argument("--format", choices=("mermaid", "dot"), default="mermaid", help="(default: mermaid)")
    workflow_jobs.add_actions(add)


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
    rows = [{"file": str(file), "faults": _faults(file)} for file in options.files]
    _print(options, rows, lambda row: row["faults"] or [f"{row['file']}: no faults"])
    return any(row["faults"] for row in rows)


def _faults(file: Path) -> list[str]:
    try:
        definition.load(file)
    except definition.WorkflowError as error:
        return error.faults
    return []


def _status(options: argparse.Namespace) -> int:
    with closing(Journal(Home())) as journal:
        rows = status.statuses(journal)
    if options.name and not any(row["workflow"] == options.name for row in rows):
        options.name = _find(options.name).name
    rows = [row for row in rows if options.name in (None, row["workflow"])]
    _print(options, rows, workflow_jobs.described, otherwise="No workflow has run yet.")
    return 0


def _history(options: argparse.Namespace) -> int:
    with closing(Journal(Home())) as journal:
        runs = Runs(journal.store)
        name = options.name if not options.name or runs.find(options.name) else _find(options.name).name
        rows = runs.history(name, options.n)
    _print(options, rows, _event, otherwise="Nothing has happened yet.")
    return 0


def _event(row: Row) -> list[str]:
    what = (
        f"{row['state']} → {row['to']} on {row['event']}" if row["to"] else f"{row['state']}: {row['event']}"
    )
    return [f"{status.moment(row['at'])}  {row['workflow']} #{row['run']}  {what}  {row['detail']}"]


def _draw(options: argparse.Namespace) -> int:
    from agel.engine.workflows.drawing import draw

    text = getattr(draw(_find(options.name)), options.format)()
    print(json.dumps({options.format: text}) if options.json else text)
    return 0


def _find(word: str) -> definition.Workflow:
    return library.Library(Home(), check_guards=False).find_or_load(word)


def _print(
    options: argparse.Namespace, rows: list[Row], lines: Callable[[Row], list[str]], otherwise: str = ""
) -> None:
    for row in rows:
        print(json.dumps(row) if options.json else "\n".join(visible(line.rstrip()) for line in lines(row)))
    if otherwise and not (rows or options.json):
        print(otherwise)
