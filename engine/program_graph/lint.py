"""Everything that is wrong with the rules, each at its clause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agel.prolog import bridge
from agel.prolog.text import clean

from ..redact import redact
from .analysis import Analysis
from .model import Condition, Edge, Finding, Graph, Predicate, Tree
from .reading import read_graph, rule_files

if TYPE_CHECKING:
    from ..guard import Guard

_GUESTS = ("imported", "project")
_MOST_NAMES = 5
_MOST_HINTS = 50  # looking for a like name is slow
_PROBLEM = re.compile(r"(.+?\.pl):(\d+): (.*)", re.DOTALL | re.IGNORECASE)


def lint_rules(guard: Guard, paths: Sequence[Path] = ()) -> list[Finding]:
    """What is wrong in these files or, with none, in any rule."""
    files = rule_files(paths)
    findings = lint(read_graph(guard, files=files), guard.problems)
    wanted = {clean(str(file)) for file in files}
    return [finding for finding in findings if not files or finding.file in wanted]


def lint(graph: Graph, problems: Iterable[str] = ()) -> list[Finding]:
    """`problems` are the loader's, which add what only running a rule can show."""
    analysis = Analysis(graph)
    found = [*graph.faults, *_undefined(graph), *_cycles(analysis), *_left_recursion(analysis)]
    found += _never_firing(analysis)
    found += list(_unexplained(problems, found))
    findings = [finding._replace(message=redact(finding.message)) for finding in dict.fromkeys(found)]
    return sorted(findings, key=lambda finding: (not finding.file, finding.file, finding.line))


def _at(edge: Edge, kind: str, message: str) -> Finding:
    return Finding(edge.file, edge.line, edge.id, kind, message)


def _undefined(graph: Graph) -> Iterator[Finding]:
    undefined = [predicate for predicate in graph.predicates if predicate.kind == "undefined"]
    for number, predicate in enumerate(undefined):
        hint = _hint(predicate, graph) if number < _MOST_HINTS else ""
        for edge in graph.users_of.get(predicate, ()):
            yield _at(edge, "undefined", f"{predicate.indicator} is not defined{hint}")


def _hint(predicate: Predicate, graph: Graph) -> str:
    own = {one.indicator for one in graph.clauses_of if one.module == predicate.module}
    like = get_close_matches(predicate.indicator, own | _vocabulary(), 1, 0.85)
    return f"; did you mean {like[0]}?" if like and like[0] != predicate.indicator else ""


@cache
def _vocabulary() -> set[str]:
    return set(bridge.call("program_graph", "vocabulary"))


def _cycles(analysis: Analysis) -> Iterator[Finding]:
    descents = bridge.call("program_graph", "descents")
    calls = [(edge, condition) for edge in analysis.graph.edges for condition in edge.conditions]
    for edge, (predicate, negated), cycle in _recursive(calls, analysis):
        head = edge.head.indicator
        if negated and not (edge.origin == "built-in" and [str(edge.head), str(predicate)] in descents):
            why = f"{head} rests on its own negation, through \\+ {predicate.indicator} {cycle}"
            yield _at(edge, "negation_cycle", why)
        elif edge.origin in _GUESTS:
            yield _at(edge, "loop", f"{head} calls itself, which only the operator's rules may do {cycle}")


def _left_recursion(analysis: Analysis) -> Iterator[Finding]:
    edges = [edge for edge in analysis.graph.edges if edge.starts_at_once and edge.origin not in _GUESTS]
    calls = [(edge, first) for edge in edges for first in edge.conditions[:1]]
    for edge, _, cycle in _recursive(calls, analysis):
        yield _at(edge, "loop", f"{edge.head.indicator} starts by calling itself, and so never ends {cycle}")


def _recursive(
    calls: list[tuple[Edge, Condition]], analysis: Analysis
) -> Iterator[tuple[Edge, Condition, str]]:
    """The calls that lie on a cycle of such calls, each with that cycle in words."""
    cycles: dict[Predicate, tuple[set[Predicate], str]] = {}
    for loop in analysis.loops((edge.head, condition.predicate) for edge, condition in calls):
        names = sorted(predicate.indicator for predicate in loop)
        listed = ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)
        cycles |= dict.fromkeys(loop, (loop, f"(the cycle: {listed})"))
    for edge, condition in calls:
        if edge.head in cycles and condition.predicate in cycles[edge.head][0]:
            yield edge, condition, cycles[edge.head][1]


def _never_firing(analysis: Analysis) -> Iterator[Finding]:
    for edge in analysis.graph.edges:
        if not analysis.can_hold(edge.body) and (why := _obstacle(edge.body, analysis)):
            subject = (
                "this rule can never fire"
                if edge.reason
                else f"this clause of {edge.head.indicator} can never hold"
            )
            yield _at(edge, "never_fires", f"{subject}: {why}")


def _obstacle(tree: Tree, analysis: Analysis) -> str:
    """Why this cannot hold. Empty if that is meant, or is reported as an undefined predicate."""
    form, content = tree
    if form == "never":
        return str(content)
    if form != "goal":
        reasons = (_obstacle(part, analysis) for part in content if not analysis.can_hold(part))
        return next(filter(None, reasons), "")
    if content.kind == "undefined":
        return ""
    if content.kind == "effect":
        return f"nothing produces the effect {content.indicator}"
    if content in analysis.graph.clauses_of:
        return f"it needs {content.indicator}, none of whose clauses can hold"
    return f"it needs {content.indicator}, which has no clauses"


def _unexplained(problems: Iterable[str], found: list[Finding]) -> Iterator[Finding]:
    places = {(finding.file, finding.line) for finding in found}
    for problem in problems:
        if not (placed := _PROBLEM.fullmatch(problem)):  # such as a store whose rules cannot be read
            yield Finding("", 0, "store", "load", problem)
        elif (placed[1], int(placed[2])) not in places:
            yield Finding(placed[1], int(placed[2]), f"{Path(placed[1]).name}:{placed[2]}", "load", placed[3])
