"""The parts of the graph that a person asks about."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..errors import AgelError
from .analysis import PERCEPTION, Analysis
from .model import Edge, Graph, Predicate


class Subject(NamedTuple):
    """A rule's clauses, or a predicate."""

    edges: list[Edge]
    predicates: list[Predicate]


def find(graph: Graph, name: str) -> Subject:
    """By a rule's id, or as `name`, `name/arity` or `module:name/arity`."""
    if edges := [edge for edge in graph.edges if name in (edge.id, f"{edge.file}:{edge.line}")]:
        return Subject(edges, [])
    named = [one for one in graph.predicates if {name, f"{name}/{_arity(one)}"} & {one.indicator, str(one)}]
    spoken = {one for edge in graph.edges if edge.is_rule for one in (edge.head, *_conditions([edge]))}
    if named := [one for one in named if one in spoken] or named:
        if len({_arity(one) for one in named}) == 1 and (len(named) == 1 or _are_rule_heads(graph, named)):
            return Subject([], named)
        raise AgelError(f"`{name}` could be {' or '.join(sorted(map(str, named))[:8])}; name one.")
    examples = "only_copy, mine.pl:3, imported-4, lesson-5 or recoverable/2"
    raise AgelError(f"There is no rule or predicate `{name}`. Name one like {examples}.")


def _arity(predicate: Predicate) -> str:
    return predicate.indicator.rpartition("/")[2]


def _are_rule_heads(graph: Graph, predicates: list[Predicate]) -> bool:
    return all(any(edge.reason for edge in graph.clauses_of.get(one, ())) for one in predicates)


def rules(graph: Graph) -> list[Edge]:
    """Every rule and exception, the built-in ones last."""
    return sorted((edge for edge in graph.edges if edge.reason), key=lambda edge: edge.origin == "built-in")


def around(graph: Graph, subject: Subject) -> list[Edge]:
    """Its own clauses, and those that touch it."""
    own = _own(graph, subject)
    users = [edge for predicate in subject.predicates for edge in graph.users_of.get(predicate, ())]
    return list(dict.fromkeys([*own, *_exceptions_to(graph, own), *_excepted_by(graph, own), *users]))


def rests_on(analysis: Analysis, subject: Subject) -> list[Edge]:
    """Its own clauses and all those below them, the nearest first."""
    graph = analysis.graph
    own = _own(graph, subject)
    own += _exceptions_to(graph, own)
    below = analysis.beneath(_conditions(own))
    edges = [edge for predicate in below for edge in graph.clauses_of.get(predicate, ())]
    return _nearest_first(own, edges, lambda edge: edge.conclusions, lambda edge: _conditions([edge]))


def affects(analysis: Analysis, subject: Subject) -> list[Edge]:
    """The clauses by which it reaches a rule or an effect, the nearest first."""
    graph = analysis.graph
    own = subject.edges or [edge for one in subject.predicates for edge in graph.users_of.get(one, ())]
    if not subject.edges and _are_rule_heads(graph, subject.predicates):
        own = [*_own(graph, subject), *own]
    above = analysis.above(head for edge in own for head in edge.outcomes)
    matters = analysis.beneath([PERCEPTION, *_conditions(rules(graph))])

    def in_policy(edges: Iterable[Edge]) -> list[Edge]:
        return [edge for edge in edges if edge.reason or edge.origin != "built-in" or edge.head in matters]

    edges = in_policy(edge for predicate in above for edge in graph.users_of.get(predicate, ()))
    own = subject.edges or in_policy(own)
    edges = _nearest_first(own, edges, lambda edge: _conditions([edge]), lambda edge: edge.outcomes)
    return list(dict.fromkeys(edges + _excepted_by(graph, edges)))


def _own(graph: Graph, subject: Subject) -> list[Edge]:
    return [*subject.edges, *(edge for one in subject.predicates for edge in graph.clauses_of.get(one, ()))]


def _conditions(edges: Iterable[Edge]) -> list[Predicate]:
    return [condition.predicate for edge in edges for condition in edge.conditions]


def _exceptions_to(graph: Graph, edges: list[Edge]) -> list[Edge]:
    names = {edge.reported_as for edge in edges if edge.is_rule}
    return [edge for edge in graph.edges if edge.is_exception and edge.reason in names]


def _excepted_by(graph: Graph, edges: list[Edge]) -> list[Edge]:
    names = {edge.reason for edge in edges if edge.is_exception}
    return [edge for edge in graph.edges if edge.is_rule and edge.reported_as in names]


Ends = Callable[[Edge], Iterable[Predicate]]


def _nearest_first(first: list[Edge], others: list[Edge], near_end: Ends, far_end: Ends) -> list[Edge]:
    """So that a drawing which is cut short stays in one piece."""
    waiting = defaultdict(list)
    for edge in sorted(others, key=lambda edge: (not edge.reason, edge.file, edge.line, edge.id)):
        for predicate in near_end(edge):
            waiting[predicate].append(edge)
    ordered, queue = dict.fromkeys(first), deque(first)
    while queue:
        for predicate in far_end(queue.popleft()):
            following = [edge for edge in waiting.pop(predicate, ()) if edge not in ordered]
            ordered.update(dict.fromkeys(following))
            queue += following
    return list(ordered)
