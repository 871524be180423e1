"""The graph's tables, in plain SQL: building a query with peewee takes far longer than running it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from peewee import Database, chunked

from agel.engine.graph.fact import Fact

from .database import Store
from .models import Edition

Pattern = Sequence[str]  # the first fields of a fact, where an empty text stands for any value

FACTS_AT_ONCE = 10_000  # so that a large import never keeps a verdict from the store for long
ROWS_IN_A_STATEMENT = 500
_TRIPLE = Fact._fields[:3]


class Triples:
    def __init__(self, store: Store) -> None:
        self._store = store

    def edition(self) -> str:
        return "".join(stamp for (stamp,) in self._store.tuples("SELECT stamp FROM editions"))

    def matching(self, pattern: Pattern, columns: Sequence[str] = _TRIPLE) -> list[Any]:
        return self._select(f"DISTINCT {', '.join(columns)}", pattern)

    def facts(self, pattern: Pattern = ()) -> list[Fact]:
        return list(map(Fact._make, self._select(", ".join(Fact._fields), pattern)))

    def count(self, pattern: Pattern = ()) -> int:
        return sum(count for (count,) in self._select("COUNT(*)", pattern))

    def mentions(self, name: str) -> bool:
        return any(self._select("1", (*[""] * place, name), "LIMIT 1") for place in range(3))

    def spelt_like(self, *names: str) -> list[Any]:
        """The facts that have one of these names, in any ASCII letter case."""
        among = f"IN ({', '.join(['LOWER(?)'] * len(names))})"
        where = " OR ".join(f"LOWER({column}) {among}" for column in _TRIPLE)
        return self._store.tuples(f"SELECT {', '.join(_TRIPLE)} FROM triples WHERE {where}", names * 3)

    def examples(self, most: int) -> list[tuple[str, str, str]]:
        """One fact of each relation."""
        found: list[tuple[str, str, str]] = []
        following = f"SELECT {', '.join(_TRIPLE)} FROM triples WHERE relation > ? ORDER BY relation LIMIT 1"
        while len(found) < most and (row := self._store.tuples(following, [found[-1][1] if found else ""])):
            found += row
        return found

    def iris(self) -> dict[str, str]:
        return dict(self._store.tuples("SELECT name, iri FROM names"))

    def add(
        self,
        facts: Iterable[Fact],
        iris: Mapping[str, str] | None = None,
        advance: Callable[[int], object] = int,
    ) -> int:
        """How many were new. A known fact keeps its source and time."""
        added = 0
        for names in chunked(sorted((iris or {}).items()), FACTS_AT_ONCE):
            with self._store.writing() as database:
                _insert(database, "names", ("name", "iri"), names)
        for some in chunked(sorted(facts), FACTS_AT_ONCE):  # in order, each batch touches few pages
            with self._store.writing() as database:
                added += _insert(database, "triples", Fact._fields, some)
                _renew_edition(database)
            advance(len(some))
        return added

    def remove(self, pattern: Pattern) -> int:
        if not self.count(pattern):
            return 0
        where, values = _where(pattern)
        with self._store.writing() as database:
            _renew_edition(database)
            sql = f"DELETE FROM triples {where}".replace("?", database.param)
            return int(database.execute_sql(sql, values).rowcount)  # type: ignore[no-untyped-call]

    def _select(self, columns: str, pattern: Pattern, ending: str = "") -> list[Any]:
        where, values = _where(pattern)
        return self._store.tuples(f"SELECT {columns} FROM triples {where} {ending}", values)


def _where(pattern: Pattern) -> tuple[str, list[str]]:
    tests = [f"{column} = ?" for column, value in zip(Fact._fields, pattern, strict=False) if value]
    return f"WHERE {' AND '.join(tests)}" if tests else "", [value for value in pattern if value]


def _insert(database: Any, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    marks, added = f"({', '.join([database.param] * len(columns))})", 0
    for some in chunked(rows, ROWS_IN_A_STATEMENT):
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES {', '.join([marks] * len(some))}"
        added += database.execute_sql(f"{sql} ON CONFLICT DO NOTHING", list(chain(*some))).rowcount
    return added


def _renew_edition(database: Database) -> None:
    Edition.delete().execute(database)
    Edition.insert(stamp=os.urandom(8).hex()).execute(database)
