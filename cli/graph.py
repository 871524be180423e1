"""`agel graph`: the facts that rules and questions can see."""

import argparse
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.graph.fact import Fact, checked, tidy
from agel.engine.graph.spelling import refuse_near_twins
from agel.engine.store import Journal

from . import calls
from .log import count

if TYPE_CHECKING:
    from agel.engine.store.triples import Triples

FALSE = 3
ANY = "_"
SYNTAXES = ("csv", "turtle", "json-ld")
SLOW_BYTES = 300_000  # an import this large shows its progress

_SPARQL = re.compile(
    r"(?is)(?:\s|#[^\n]*\n)*(?:(?:prefix|base|select|construct|describe)[\s*?<{]|ask\b[^(]*\{)"
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = calls.action_adder(parser)
    parser.epilog = (
        "With your model: /agel graph ask QUESTION, /agel graph extract [FILE]\n"
        f"exit codes: 0 done, 1 a fault, 2 bad usage, {FALSE} a goal without variables is false"
    )

    adding = add("add", "add a fact, such as: web depends_on postgres", _add)
    removing = add("remove", f"remove facts; {ANY} stands for any value", _remove)
    for part in Fact._fields[:3]:
        adding.add_argument(part)
        removing.add_argument(part)
    adding.add_argument("--source", default="the operator", help="where the fact comes from")
    removing.add_argument("--source", help="only the facts from this source")

    importing = add("import", "add the facts in a CSV, Turtle or JSON-LD file", _import)
    importing.add_argument("file", metavar="FILE", help="- is standard input, as CSV by default")
    importing.add_argument("--format", choices=SYNTAXES, help="(default: by the file's ending)")
    importing.add_argument("--source", help="for facts that name none (default: the file's name)")
    importing.add_argument("--encoding", help="such as cp1252 (default: UTF-8, or UTF-16 with a BOM)")
    for action in (adding, importing):
        action.add_argument("--keep-case", action="store_true", help="allow names that differ only in case")
    exporting = add("export", "print every fact", _export)
    exporting.add_argument("--format", choices=SYNTAXES, default="csv", help="(default: csv)")

    asking = add("query", "answer a Prolog goal or a SPARQL query, one line for each answer", _query)
    asking.add_argument("goal", nargs="+", metavar="GOAL", help="such as: reaches(X, blocks, 'TASK-001')")
    asking.add_argument("--proof", action="store_true", help="show the facts behind each answer")

    drawing = add("draw", "draw the graph, or the part around an entity", _draw)
    drawing.add_argument("entity", nargs="?")
    drawing.add_argument("--relation", default="", help="only this one")
    drawing.add_argument("--depth", type=count, default=2, help="steps from the entity (default: 2)")
    drawing.add_argument("--format", choices=("mermaid", "dot"), default="mermaid", help="(default: mermaid)")


@contextmanager
def _opened() -> Iterator[Triples]:
    from agel.engine.store.triples import Triples

    with closing(Journal(calls.home())) as journal:
        yield Triples(journal.store)


def _add(options: argparse.Namespace) -> int:
    subject, relation, value, source = map(
        tidy, (options.subject, options.relation, options.object, options.source)
    )
    facts = checked([Fact(subject, relation, value, "", source, time.time())])
    with _opened() as triples:
        if not options.keep_case:
            refuse_near_twins(facts, triples.spelt_like(subject, relation, value))
        added = triples.add(facts)
    print(
        json.dumps({"added": added}) if options.json else "Added." if added else "The graph has that already."
    )
    return 0


def _remove(options: argparse.Namespace) -> int:
    given = [tidy(part) for part in (options.subject, options.relation, options.object)]
    if "" in given or options.source == "":  # as from an unset variable
        raise AgelError(f"a name is empty; write {ANY} for any value")
    pattern = [*("" if part == ANY else part for part in given), "", options.source or ""]
    if not any(pattern):
        raise AgelError("that would remove every fact; name a subject, a relation, an object or --source")
    with _opened() as triples:
        if not (removed := triples.remove(pattern)):
            raise AgelError("the graph has no such fact")
    print(json.dumps({"removed": removed}) if options.json else f"Removed {_facts(removed)}.")
    return 0


def _import(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from agel.engine.graph import files

    file, is_piped = Path(options.file), options.file == "-"
    syntax = options.format or ("csv" if is_piped else files.format_of(file))
    source = options.source or ("standard input" if is_piped else file.name)
    content = files.content_of(None if is_piped else file)
    text = files.decoded(content, source, options.encoding)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=Console(stderr=True), disable=len(content) < SLOW_BYTES)
    with _opened() as triples, progress:
        task = progress.add_task("Reading", total=None)
        reading = files.read(
            text, syntax, source, triples, lambda read: progress.update(task, completed=read)
        )
        if reading.is_typed_by_hand and not options.keep_case:
            refuse_near_twins(reading.facts, triples.matching(()))
        progress.reset(task, description="Storing", total=len(reading.facts))
        added = triples.add(reading.facts, reading.iris, lambda stored: progress.advance(task, stored))
    known = len(reading.facts) - added
    if options.json:
        print(json.dumps({"added": added, "already_there": known, "notes": reading.notes}))
    else:
        print(f"Added {_facts(added)}{f'; {known:,} were there already' * bool(known)}.")
        for note in reading.notes:
            print(visible(note))
    return 0


def _export(options: argparse.Namespace) -> int:
    from agel.engine.graph import spreadsheet

    with _opened() as triples:
        facts = sorted(triples.facts())
        if options.json:
            _print_json(
                dict(zip(spreadsheet.COLUMNS, spreadsheet.cells(fact), strict=True)) for fact in facts
            )
        elif options.format == "csv":
            spreadsheet.write(facts, sys.stdout)
        else:
            from agel.engine.graph import rdf

            print(rdf.written(triples, facts, options.format))
    return 0


def _query(options: argparse.Namespace) -> int:
    goal = " ".join(options.goal)
    answers, is_yes_or_no = _sparql(goal, options) if _SPARQL.match(goal) else _prolog(goal, options)
    if options.json:
        _print_json(answers)
    else:
        from agel.engine.graph.query import described

        for answer in answers:
            proof = answer.pop("proof", "") if options.proof else ""
            print(described(answer), *map(visible, indent(proof, "  ").splitlines()), sep="\n")
        if not answers:
            print("false")
    return FALSE if is_yes_or_no and not answers else 0


def _prolog(goal: str, options: argparse.Namespace) -> tuple[list[dict[str, Any]], bool]:
    with calls.open_guard(journal=False) as guard:
        from agel.engine.graph.query import Query

        guard.graph.patience = float("inf")
        query = Query(guard, goal)
        for name in query.unknown_names():
            print(f"agel: no fact names `{visible(name)}`", file=sys.stderr)
        if options.proof:
            return [
                query.answer(row) | {"proof": query.proof(row)} for row in query.rows
            ], not query.variables
        return list(map(query.answer, query.rows)), not query.variables


def _sparql(text: str, options: argparse.Namespace) -> tuple[list[dict[str, Any]], bool]:
    from agel.engine.graph import sparql

    if options.proof:
        raise AgelError("only a Prolog goal has a proof")
    with _opened() as triples:
        return sparql.answers(triples, text)


def _draw(options: argparse.Namespace) -> int:
    from agel.engine.graph import drawing

    with _opened() as triples:
        diagram = drawing.draw(
            triples, options.entity and tidy(options.entity), options.relation, options.depth
        )
    text = getattr(diagram, options.format)()
    print(json.dumps({options.format: text}) if options.json else text)
    return 0


def _print_json(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)


def _facts(number: int) -> str:
    return f"{number:,} fact{'s' * (number != 1)}"
