"""What rests on what, what loops, and what can never hold."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import count

from . import datalog
from .model import Graph, Predicate, Tree

PERCEPTION = Predicate("acts", "effect/2", "defined")  # every effect of a call comes out of this
_TRUE: Tree = ("all", ())


class Analysis:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._numbers = {predicate: number for number, predicate in enumerate(graph.predicates)}

    def beneath(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """These, and all the predicates with clauses that they rest on."""
        return self._closure(self._links, predicates)

    def above(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """These heads, and all that rest on them."""
        return self._closure([(condition, head) for head, condition in self._links], predicates)

    def loops(self, calls: Iterable[tuple[Predicate, Predicate]]) -> list[set[Predicate]]:
        """The sets of predicates that all reach one another by these calls."""
        return [self._named(loop) for loop in datalog.loops(self._numbered(calls))]

    def can_hold(self, tree: Tree) -> bool:
        """For a part of some clause's body. Arguments are ignored, and any negation may hold."""
        form, content = tree
        if form == "goal":
            return content in self._satisfiable
        if form in ("all", "any"):
            return (all if form == "all" else any)(map(self.can_hold, content))
        return form != "never"

    @cached_property
    def _satisfiable(self) -> set[Predicate]:
        perceiving = self.beneath([PERCEPTION])
        given = {effect for edge in self.graph.edges if edge.head in perceiving for effect in edge.effects}
        given |= {one for one in self.graph.predicates if one.kind in ("parsed", "state", "library")}
        given |= {edge.head for edge in self.graph.edges if edge.body == _TRUE}
        circuit = _Circuit(given)
        for head, body in {(edge.head, edge.body) for edge in self.graph.edges if edge.head not in given}:
            circuit.either.add((circuit.numbers[head], circuit.node(body)))
        holding = datalog.satisfiable([circuit.true], circuit.either, circuit.both)
        return given | {one for one in self.graph.predicates if circuit.numbers[one] in holding}

    @cached_property
    def _links(self) -> set[datalog.Pair]:
        return self._numbered(
            (head, condition.predicate)
            for edge in self.graph.edges
            for head in edge.conclusions
            for condition in edge.conditions
            if condition.predicate in self.graph.clauses_of
        )

    def _numbered(self, pairs: Iterable[tuple[Predicate, Predicate]]) -> set[datalog.Pair]:
        return {(self._numbers[head], self._numbers[condition]) for head, condition in pairs}

    def _closure(self, links: Iterable[datalog.Pair], predicates: Iterable[Predicate]) -> set[Predicate]:
        starts = [self._numbers[predicate] for predicate in predicates if predicate in self._numbers]
        return self._named(datalog.closure(links, starts))

    def _named(self, numbers: set[int]) -> set[Predicate]:
        return {self.graph.predicates[number] for number in numbers}


class _Circuit:
    """Bodies as numbered gates. Equal parts share a number, so a thousand rules of one shape cost one."""

    def __init__(self, given: set[Predicate]) -> None:
        self.numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self.true = self.numbers[_TRUE]
        self.either: set[datalog.Pair] = set()
        self.both: set[tuple[int, int, int]] = set()
        self._given = given

    def node(self, tree: Tree) -> int:
        form, content = tree
        if form == "goal":
            return self.true if content in self._given else self.numbers[content]
        if form == "all":
            return self._all({self.node(part) for part in content} - {self.true})
        if form == "any":
            return self._any(frozenset(map(self.node, content)))
        return self.numbers["never"] if form == "never" else self.true

    def _all(self, parts: set[int]) -> int:
        whole, *others = sorted(parts) or [self.true]
        for part in others:
            self.both.add((gate := self.numbers[whole, part], whole, part))
            whole = gate
        return whole

    def _any(self, parts: frozenset[int]) -> int:
        if self.true in parts:
            return self.true
        self.either.update((self.numbers[parts], part) for part in parts)
        return self.numbers[parts]
