"""Test: SWI-Prolog says which examples a piece covers. The task is the one set in this thread's engine."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

from agel.prolog import embedded

from . import bits
from .space import Body, Space

INFERENCES = 1_000_000  # for one test, and beyond that
INFERENCES_PER_EXAMPLE = 20_000

embedded.load(Path(__file__).with_name("tester.pl"))


class Endless(Exception):
    """The background did not answer within its limit."""


class Raised(Exception):
    """The background threw an error."""


class Tester:
    """Examples are numbered with the positives first, and sets of them are bits."""

    def __init__(self, space: Space, positives: int, negatives: int) -> None:
        self.space = space
        self._count = positives + negatives
        self.positives = (1 << positives) - 1
        self.negatives = (1 << negatives) - 1 << positives
        self._literals = [[relation, *variables] for relation, variables in space.atoms]
        self._groups: dict[int, dict[int, int]] = {}
        self._samples = lru_cache(maxsize=256)(self._one_of_each)  # related bodies run on the same examples
        self._ordered = lru_cache(maxsize=16)(space.ordered)

    def covered(self, piece: Body, among: int) -> int:
        found = self._ask("covered", piece, among)
        groups = self._alike(self.space.variables(piece) & self.space.head)
        if groups:
            return among & bits.union([groups[example] for example in found])
        return bits.pack_many(found, self._count)

    def implies(self, body: Body, literal: int, among: int) -> bool:
        """Whether the literal holds in every proof of the body."""
        return self._always(["implies", self._literals[literal]], body, among)

    def repeats_itself(self, piece: Body, among: int) -> bool:
        """Whether two of its literals are the same one in every proof, as with two sizes of one thing."""
        for one, other in combinations([self.space.atoms[n] for n in piece], 2):
            if one.relation == other.relation:
                differing = [(v, u) for v, u in zip(one.variables, other.variables, strict=True) if v != u]
                mergeable = len(differing) == 1 and max(differing[0]) >= self.space.arity
                if mergeable and self._always(["equates", *differing[0]], piece, among):
                    return True
        return False

    def _always(self, question: Sequence[Any], body: Body, among: int) -> bool:
        try:
            return bool(self._ask(question, body, among))
        except Endless, Raised:
            return False

    def _ask(self, question: Sequence[Any], body: Body, among: int) -> Any:
        order = self._ordered(body, self.space.head)
        if order is None:
            raise Raised("an input is unbound")
        examples = self._samples(among, self.space.variables(body) & self.space.head)
        limit = INFERENCES + INFERENCES_PER_EXAMPLE * len(examples)
        literals = [self._literals[n] for n in order]
        end, value = self.run(question, self.space.arity, len(self.space.types), literals, examples, limit)
        if end == "ok":
            return value
        raise Endless if end == "endless" else Raised(value)

    def _alike(self, arguments: int) -> dict[int, int]:
        """Sets of examples that agree in these arguments, by their first: a body need only run on that one.

        There are none if that would save little.
        """
        if arguments not in self._groups:
            groups = embedded.call("ilp_tester", "alike", bits.members(arguments))
            worthwhile = 2 * len(groups) <= self._count
            self._groups[arguments] = {group[0]: bits.pack(group) for group in groups if worthwhile}
        return self._groups[arguments]

    def _one_of_each(self, among: int, arguments: int) -> list[int]:
        groups = self._alike(arguments)
        return [first for first, group in groups.items() if group & among] if groups else bits.members(among)

    def run(self, *arguments: Any) -> Any:
        return embedded.call("ilp_tester", "answer", *arguments)
