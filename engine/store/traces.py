"""The keyed hashes of what conversations have taken in."""

from peewee import Database, fn

from .database import Store
from .models import Trace

KEPT_BYTES = 100_000_000
KEPT_ROWS = 50_000
_PRUNED_EVERY = 200  # rows


class Traces:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, rows: list[tuple[str, str, str, bytes]]) -> None:
        if not rows:
            return
        fields = [Trace.conversation, Trace.origin, Trace.source, Trace.hashes]
        with self._store.writing(durable=False) as database:
            newest = Trace.insert_many(rows, fields).execute(database)
            if newest % _PRUNED_EVERY < len(rows):
                Trace.delete().where(Trace.id <= newest - KEPT_ROWS).execute(database)
                _keep_within_size(database)

    def of(self, conversation: str) -> list[tuple[str, str, bytes]]:
        query = Trace.select().where(Trace.conversation == conversation).order_by(Trace.id)
        return [(row["origin"], row["source"], bytes(row["hashes"])) for row in self._store.rows(query)]


def _keep_within_size(database: Database) -> None:
    size = fn.LENGTH(Trace.hashes)
    excess = (Trace.select(fn.SUM(size)).scalar(database) or 0) - KEPT_BYTES
    while excess > 0:
        oldest = Trace.select(Trace.id, size).order_by(Trace.id).limit(_PRUNED_EVERY)
        for number, length in list(oldest.tuples().execute(database)):
            if excess > 0:
                last_lost, excess = number, excess - length
        Trace.delete().where(Trace.id <= last_lost).execute(database)
