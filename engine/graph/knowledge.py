"""A home's graph, as prolog/graph_store.pl reads it. Nothing is read before a rule or a question asks."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from ..store import Journal
from .fact import Fact

if TYPE_CHECKING:
    from ..store.triples import Pattern, Triples

PATIENCE_SECONDS = 4.0  # within the plugin's deadline
FEW_LOOKUPS = 100
ROWS_PER_LOOKUP = 100  # a relation is loaded once a hundredth of it has been asked for


class Knowledge:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.patience = PATIENCE_SECONDS
        self._opened_at = 0.0
        self._supposed: Sequence[Fact] = ()
        self._supposition = ""
        self._lookups: Counter[str] = Counter()
        self._sizes: dict[str, int] = {}

    @cached_property
    def triples(self) -> Triples:
        from ..store.triples import Triples

        return Triples(self._journal.store)

    @contextmanager
    def supposing(self, facts: Sequence[Fact]) -> Iterator[None]:
        """Rules see these facts too. The caller holds the bridge's lock."""
        self._supposed, self._supposition = facts, os.urandom(8).hex()
        bridge.consult_graph(self)
        try:
            yield
        finally:
            self._supposed, self._supposition = (), ""
            bridge.consult_graph(self)

    # What Prolog asks. An empty text stands for any value.

    def edition(self) -> str:
        """Asked once in each decision or question that uses the graph."""
        self._opened_at = time.monotonic()
        self._lookups.clear()
        self._sizes.clear()
        return f"{self.triples.edition()}+{self._supposition}"

    def check_time(self) -> None:
        """A limit on steps cannot bound the time that the store takes."""
        if time.monotonic() - self._opened_at > self.patience:
            raise AgelError(f"the graph was searched for more than {self.patience:g} seconds")

    def is_asked_often(self, relation: str, more_lookups: int) -> bool:
        """Whether loading the whole relation would be quicker than going on asking."""
        self._lookups[relation] += more_lookups
        if self._lookups[relation] < FEW_LOOKUPS:
            return False
        if relation not in self._sizes:
            self._sizes[relation] = self.triples.count(("", relation, ""))
        return self._lookups[relation] * ROWS_PER_LOOKUP > self._sizes[relation]

    def matching(self, *pattern: str) -> list[tuple[str, ...]]:
        self.check_time()
        return self.triples.matching(pattern) + [fact[:3] for fact in self._supposed_like(pattern)]

    def pairs(self, relation: str, first: str, second: str) -> list[tuple[str, ...]]:
        supposed = self._supposed_like(("", relation, ""))
        return self.triples.matching(("", relation, ""), (first, second)) + [
            (getattr(fact, first), getattr(fact, second)) for fact in supposed
        ]

    def origin(self, *pattern: str) -> tuple[str, float] | None:
        return next(
            (fact[-2:] for fact in [*self.triples.facts(pattern), *self._supposed_like(pattern)]), None
        )

    def _supposed_like(self, pattern: Pattern) -> list[Fact]:
        return [
            fact for fact in self._supposed if all(part in ("", fact[at]) for at, part in enumerate(pattern))
        ]
