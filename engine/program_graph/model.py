"""Predicates, the clauses that join them, and what can be wrong with one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

Tree = tuple[str, Any]  # a clause's body; prolog/program_graph.pl lists the forms


class Predicate(NamedTuple):
    module: str
    indicator: str  # name/arity
    kind: str  # defined, effect, parsed, state, library or undefined

    def __str__(self) -> str:
        return f"{self.module}:{self.indicator}"


class Condition(NamedTuple):
    predicate: Predicate
    negated: bool


@dataclass(eq=False)
class Edge:
    """A clause. A built-in rule may have several with one id."""

    id: str
    origin: str
    file: str  # empty for a rule in the store
    line: int
    head: Predicate
    body: Tree
    reason: str = ""  # the name of the rule that it states, or makes an exception to
    pattern: str = ""
    effects: tuple[Predicate, ...] = ()  # those that it names as data, and so may produce
    starts_at_once: bool = False  # its first condition gets the head's arguments no smaller

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(_conditions(self.body, False)))

    @property
    def is_exception(self) -> bool:
        return self.head.indicator == "except/2"

    @property
    def is_rule(self) -> bool:
        return bool(self.reason) and not self.is_exception

    @property
    def reported_as(self) -> str:
        """The name by which a verdict cites it, and an exception names it."""
        return self.reason if self.origin in ("built-in", "operator") else self.origin

    @property
    def conclusions(self) -> tuple[Predicate, ...]:
        """An operator's row in a table of programs leads to the effects that it names."""
        is_taught = self.origin == "operator" and self.head.module == "programs"
        return (self.head, *self.effects) if is_taught else (self.head,)

    @property
    def outcomes(self) -> tuple[Predicate, ...]:
        """Those effects if there are any, since a table's other rows are about other programs."""
        return self.conclusions[1:] or self.conclusions


def _conditions(tree: Tree, negated: bool) -> Iterator[Condition]:
    form, content = tree
    if form == "goal":
        yield Condition(content, negated)
    elif form != "never":
        for part in content if form in ("all", "any") else [content]:
            yield from _conditions(part, negated != (form == "not"))


class Finding(NamedTuple):
    file: str
    line: int
    id: str
    kind: str
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else self.id
        return f"{place}: {self.message} [{self.kind}]"


@dataclass
class Graph:
    edges: list[Edge]
    faults: list[Finding] = field(default_factory=list)  # met while reading

    @cached_property
    def clauses_of(self) -> dict[Predicate, list[Edge]]:
        return _index((head, edge) for edge in self.edges for head in edge.conclusions)

    @cached_property
    def users_of(self) -> dict[Predicate, list[Edge]]:
        return _index((condition.predicate, edge) for edge in self.edges for condition in edge.conditions)

    @cached_property
    def predicates(self) -> list[Predicate]:
        return list(dict.fromkeys([*self.clauses_of, *self.users_of]))


def _index(pairs: Iterable[tuple[Predicate, Edge]]) -> dict[Predicate, list[Edge]]:
    index = defaultdict(list)
    for predicate, edge in pairs:
        index[predicate].append(edge)
    return dict(index)
