"""The keyed hashes of what conversations have taken in."""

from peewee import fn

from .database import Store
from .models import Trace

KEPT_BYTES = 100_000_000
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
                sizes = Trace.select(Trace.id, fn.LENGTH(Trace.hashes) + 200).order_by(Trace.id.desc())
                room, lost = KEPT_BYTES, 0
                for number, size in list(sizes.tuples().execute(database)):
                    if (room := room - size) < 0:
                        lost = max(lost, number)
                Trace.delete().where(Trace.id <= lost).execute(database)

    def of(self, conversation: str) -> list[tuple[str, str, bytes]]:
        query = Trace.select().where(Trace.conversation == conversation).order_by(Trace.id)
        return [(row["origin"], row["source"], bytes(row["hashes"])) for row in self._store.rows(query)]
