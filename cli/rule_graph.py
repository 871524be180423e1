"""`agel rules lint` and `agel rules graph`."""

import argparse
import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible

from . import calls

if TYPE_CHECKING:
    from agel.engine import Guard
    from agel.engine.program_graph.model import Edge
    from agel.engine.program_graph.notation import Diagram

BAD_USAGE = 2


def configure_lint(parser: argparse.ArgumentParser) -> None:
    about = "rule files or folders of them (default: every rule, and those of the project here)"
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=about)


def run_lint(options: argparse.Namespace) -> int:
    with closing(calls.new_guard(journal=False)) as guard:
        from agel.engine.program_graph.lint import lint_rules

        findings = lint_rules(guard, options.files)
    for finding in findings:
        print(json.dumps(finding._asdict()) if options.json else visible(str(finding)))
    if not options.json:
        print(f"{len(findings) or 'No'} finding{'s' * (len(findings) != 1)}.")
    return int(bool(findings))


def configure_graph(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument(
        "subject", nargs="?", metavar="ID", help="a rule or a predicate (default: every rule)"
    )
    subject.add_argument("--proof", metavar="ID-OR-COMMAND", help="draw the proof of a decision or a command")
    direction = parser.add_mutually_exclusive_group()
    direction.add_argument("--rests-on", action="store_true", help="all that it rests on")
    direction.add_argument("--affects", action="store_true", help="all that retracting it would affect")
    parser.add_argument("--all", action="store_true", help="draw every clause, and library predicates too")
    parser.add_argument("--format", choices=("mermaid", "dot"), default="mermaid", help="(default: mermaid)")


def run_graph(options: argparse.Namespace) -> int:
    if (options.rests_on or options.affects) and options.subject is None:
        print("agel: --rests-on and --affects need a rule or a predicate, such as only_copy", file=sys.stderr)
        return BAD_USAGE
    with calls.open_guard(journal=False) as guard:
        answer = _clauses(guard, options) if options.proof is None else _proof(guard, options)
    print(json.dumps(answer) if isinstance(answer, dict) else getattr(answer, options.format)())
    return 0


def _clauses(guard: Guard, options: argparse.Namespace) -> Diagram | dict[str, Any]:
    from agel.engine.program_graph import drawing, parts, reading
    from agel.engine.program_graph.analysis import Analysis

    graph = reading.read_graph(guard)
    if options.subject is None:
        subject, edges = parts.Subject([], []), parts.rules(graph)
    else:
        subject = parts.find(graph, options.subject.strip())
        follow = parts.rests_on if options.rests_on else parts.affects if options.affects else None
        edges = follow(Analysis(graph), subject) if follow else parts.around(graph, subject)
    if not options.json:
        return drawing.of_clauses(edges, subject.predicates, whole=options.all, upwards=options.affects)
    named = [one for edge in edges for one in (*edge.conclusions, *(c.predicate for c in edge.conditions))]
    return {
        "rules": list(dict.fromkeys(edge.id for edge in edges if edge.reason)),
        "predicates": {str(predicate): predicate.kind for predicate in subject.predicates + named},
        "clauses": list(map(_row, edges)),
    }


def _row(edge: Edge) -> dict[str, Any]:
    conditions = [{"predicate": str(predicate), "negated": negated} for predicate, negated in edge.conditions]
    place = {"id": edge.id, "origin": edge.origin, "file": edge.file, "line": edge.line}
    return place | {"head": str(edge.head), "conditions": conditions}


def _proof(guard: Guard, options: argparse.Namespace) -> Diagram | dict[str, Any]:
    from agel.engine.program_graph import drawing

    if not options.proof.strip():
        raise AgelError("--proof needs a decision's id or a command")
    if options.proof.isdecimal():
        stored = guard.past_decision(int(options.proof))
        verdict, explanation = stored["verdict"], stored["explanation"]
    else:
        decision = guard.check("terminal", {"command": options.proof})
        verdict, explanation = decision.verdict, guard.explain(decision)
    return {"verdict": verdict, **explanation} if options.json else drawing.of_proof(verdict, explanation)
