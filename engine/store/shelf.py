"""Episodes, and the lessons drawn from them."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from peewee import Database, Value, fn

from .database import Store
from .models import Episode, Lesson
from .row import SUCCESS, Row
from .rules import next_revision

KEPT_EPISODES = 20_000  # of successes, and again of failures
KEPT_REVISIONS = 1_000  # changes to lessons, after which one that was retired is removed
_PRUNED_EVERY = 500  # episodes


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add_successes(self, rows: list[Row]) -> None:
        """The same success again only moves it forward in time."""
        with self._store.writing(durable=False) as database:
            # Far quicker than a built query.
            removal = f"DELETE FROM episodes WHERE digest = {database.param}"
            for row in rows:
                database.execute_sql(removal, [row["digest"]])  # type: ignore[no-untyped-call]
                self._add(row, database)

    def add_failure(self, row: Row) -> int | None:
        """The episode's id, or None if this very call is stored already."""
        with self._store.writing(durable=False) as database:
            if Episode.select().where(Episode.digest == row["digest"]).exists(database):
                return None
            return self._add(row, database)

    def _add(self, episode: Row, database: Database) -> int:
        if (number := self._store.insert(Episode, episode)) % _PRUNED_EVERY == 0:
            _prune(database)
        return number

    def episodes(
        self, machine: str, anchor: str, cause: str, most: int, marks: Iterable[str] = ()
    ) -> list[Row]:
        """The latest episodes with this cause that have all these factors."""
        alike = (Episode.machine == machine) & (Episode.anchor == anchor) & (Episode.cause == cause)
        query = Episode.select().where(alike, *(Episode.marks.contains(mark) for mark in marks))
        return self._store.rows(query.order_by(Episode.id.desc()).limit(most))

    def count_episodes(self) -> int:
        return sum(
            row["count"] for row in self._store.rows(Episode.select(fn.COUNT(Episode.id).alias("count")))
        )

    def episodes_by_id(self, ids: list[int]) -> list[Row]:
        return self._store.rows(Episode.select().where(Episode.id.in_(ids)).order_by(Episode.id.desc()))

    def forgive(self, ids: list[int]) -> None:
        """These failures are no longer evidence."""
        with self._store.writing(durable=False) as database:
            Episode.update(cause="fixed").where(Episode.id.in_(ids)).execute(database)

    def all_or_nothing(self) -> AbstractContextManager[object]:
        """For changes that must not be parted, such as a lesson's end and the start of its successor."""
        return self._store.writing()

    def save(self, lesson: Row, write_clause: Callable[[int], str] | None = None) -> int:
        """Add or change a lesson. Its clause names its id, so a new one's is written once that is known."""
        with self._store.writing() as database:
            if "id" not in lesson:  # another worker may have learned the same just now
                twin = Lesson.select(Lesson.id).where(
                    Lesson.body == Value(lesson["body"], Lesson.body.db_value, unpack=False),
                    Lesson.live,
                    Lesson.cause == lesson["cause"],
                )
                lesson = lesson | next(iter(list(twin.dicts().execute(database))), {})
            lesson = lesson | {"revision": next_revision(Lesson, database)}
            number = lesson.get("id") or Lesson.insert(lesson | {"clause": ""}).execute(database)
            changes = lesson | ({"clause": write_clause(number)} if write_clause else {})
            Lesson.update(changes).where(Lesson.id == number).execute(database)
            if not lesson.get("live", True):
                _prune_lessons(database, lesson["revision"])
        return int(number)

    def changed_since(self, revision: int) -> list[Row]:
        """Without their derivations, which only an explanation needs. Those that have ended are bare."""
        columns = [field for name, field in Lesson._meta.fields.items() if name != "derivation"]
        changed = Lesson.revision > revision
        with self._store.reading():
            ended = self._store.rows(Lesson.select(Lesson.id, Lesson.revision).where(changed, ~Lesson.live))
            return ended + self._store.rows(Lesson.select(*columns).where(changed, Lesson.live))

    def may_have_pruned(self, revision: int, changed: list[Row]) -> bool:
        """Whether a lesson can have ended since this revision, and yet not be among those that changed."""
        return any(row["revision"] > revision + KEPT_REVISIONS for row in changed)

    def live_ids(self) -> set[int]:
        return {row["id"] for row in self._store.rows(Lesson.select(Lesson.id).where(Lesson.live))}

    def search(self, start: int | None, text: str, limit: int) -> list[Row]:
        """Live lessons from this id back, whose clause or error holds the text."""
        query = Lesson.select().where(Lesson.live, *([Lesson.id <= start] if start else []))
        if text:
            query = query.where(Lesson.clause.contains(text) | Lesson.error.contains(text))
        return self._store.rows(query.order_by(Lesson.id.desc()).limit(limit))

    def find(self, number: int) -> Row | None:
        return next(iter(self._store.rows(Lesson.select().where(Lesson.id == number))), None)


def _prune(database: Database) -> None:
    for kind in (Episode.cause == SUCCESS, Episode.cause != SUCCESS):
        last_lost = (
            Episode.select(Episode.id).where(kind).order_by(Episode.id.desc()).offset(KEPT_EPISODES).limit(1)
        )
        Episode.delete().where(kind, Episode.id <= last_lost).execute(database)


def _prune_lessons(database: Database, revision: int) -> None:
    """One that was reset may be restored. The newest stays, so no id is used twice."""
    is_retired = ~Lesson.live & Lesson.reset_at.is_null()
    newest = Lesson.select(fn.MAX(Lesson.id)).scalar(database)
    is_old = (Lesson.revision <= revision - KEPT_REVISIONS) & (Lesson.id < newest)
    Lesson.delete().where(is_retired, is_old).execute(database)
