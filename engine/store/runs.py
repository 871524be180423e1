"""The runs of job workflows, and their history."""

from collections.abc import Sequence

from .database import Store
from .errors import StoreError
from .models import Job, JobEvent
from .row import Row

KEPT_EVENTS = 2_000  # of each workflow
_TRIES = 30  # each waits a second for another writer; giving up would leave a finished step in doubt


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Row]:
        return self._store.rows(Job.select().order_by(Job.name))

    def find(self, name: str) -> Row | None:
        return next(iter(self._store.rows(Job.select().where(Job.name == name))), None)

    def history(self, name: str | None, most: int) -> list[Row]:
        """The latest events, oldest first."""
        query = JobEvent.select().where(JobEvent.workflow == name) if name else JobEvent.select()
        return self._store.rows(query.order_by(JobEvent.id.desc()).limit(most))[::-1]

    def save(self, name: str, revision: int, run: Row, events: Sequence[Row]) -> bool:
        """Write the revision after this one, durably. False if somebody else already has."""
        for _ in range(_TRIES - 1):
            try:
                return self._save(name, revision, run, events)
            except StoreError as fault:
                if "is locked" not in str(fault):
                    raise
        return self._save(name, revision, run, events)

    def _save(self, name: str, revision: int, run: Row, events: Sequence[Row]) -> bool:
        with self._store.writing() as database:
            if not revision:
                Job.insert(name=name, revision=0, run=run).on_conflict_ignore().execute(database)
            unchanged = (Job.name == name) & (Job.revision == revision)
            if not Job.update(revision=revision + 1, run=run).where(unchanged).execute(database):
                return False
            if events:
                JobEvent.insert_many(events).execute(database)
                own = JobEvent.workflow == name
                newest = JobEvent.select(JobEvent.id).where(own).order_by(JobEvent.id.desc())
                JobEvent.delete().where(own, JobEvent.id <= newest.offset(KEPT_EVENTS).limit(1)).execute(
                    database
                )
        return True
