"""Imported rules, proposals for the review queue, and resets that can be undone."""

import time
from typing import Any

from peewee import Database, Value, chunked, fn

from .database import Store
from .models import Episode, ImportedRule, Lesson, Proposal, Revised
from .row import SUCCESS, Row

_RESET = "reset "  # before an episode's cause, while its lesson is reset


def next_revision(table: type[Revised], database: Database) -> int:
    return int(table.select(fn.MAX(table.revision)).scalar(database) or 0) + 1


class ImportedRules:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, rules: list[Row]) -> list[int]:
        with self._store.writing() as database:
            common = {"revision": next_revision(ImportedRule, database)}
            for some in chunked(rules, 500):
                ImportedRule.insert_many([rule | common for rule in some]).execute(database)
            added = ImportedRule.select(ImportedRule.id).where(ImportedRule.revision == common["revision"])
            return sorted(number for (number,) in added.tuples().execute(database))

    def change(self, numbers: list[int], **changes: bool) -> None:
        with self._store.writing() as database:
            update = ImportedRule.update(revision=next_revision(ImportedRule, database), **changes)
            for some in chunked(numbers, 500):
                update.where(ImportedRule.id.in_(some)).execute(database)

    def changed_since(self, revision: int) -> list[Row]:
        query = ImportedRule.select().where(ImportedRule.revision > revision)
        return self._store.rows(query.order_by(ImportedRule.revision, ImportedRule.id))


class Resets:
    """A reset only marks rows, with its time."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def reset_imported(self, number: int) -> None:
        with self._store.writing() as database:
            _mark(ImportedRule, database, time.time()).where(ImportedRule.id == number).execute(database)

    def reset_lessons(self, lesson: Row | None) -> None:
        """One lesson, or all. Their failures stop counting too, or the next would bring a lesson back."""
        which = Lesson.id == lesson["id"] if lesson else Lesson.live
        failures = Episode.id.in_(lesson["evidence"]) if lesson else Episode.cause != SUCCESS
        with self._store.writing() as database:
            _mark(Lesson, database, time.time()).where(which).execute(database)
            counted = failures & ~Episode.cause.startswith(_RESET)
            Episode.update(cause=Value(_RESET).concat(Episode.cause)).where(counted).execute(database)

    def undo(self) -> int:
        """Take back the latest reset that still stands, and say how many rules that restores."""
        with self._store.writing() as database:
            tables = (Lesson, ImportedRule)
            latest = max(table.select(fn.MAX(table.reset_at)).scalar(database) or 0 for table in tables)
            _absorb_twins(database, latest)
            lessons = Lesson.select(Lesson.evidence, Lesson.cause).where(Lesson.reset_at == latest)
            evidence: dict[str, list[int]] = {}
            for failures, cause in lessons.tuples().execute(database):
                evidence.setdefault(cause, []).extend(failures)
            for cause, numbers in evidence.items():
                for some in chunked(numbers, 500):
                    Episode.update(cause=cause).where(Episode.id.in_(some)).execute(database)
            return sum(
                _mark(table, database, None).where(table.reset_at == latest).execute(database)
                for table in tables
            )


def _absorb_twins(database: Database, reset_at: float) -> None:
    """A lesson that was learned again since its reset ends, and the restored one takes over its failures."""
    twin = Lesson.alias()
    pairs = (
        Lesson.select(Lesson.id, Lesson.evidence, twin.id, twin.evidence, twin.failed_at)
        .join(twin, on=(twin.body == Lesson.body) & (twin.cause == Lesson.cause) & twin.live)
        .where(Lesson.reset_at == reset_at)
    )
    for number, evidence, twin_number, newer, failed_at in list(pairs.tuples().execute(database)):
        merged = Lesson.update(evidence=[*newer, *evidence], failed_at=failed_at)
        merged.where(Lesson.id == number).execute(database)
        ended = Lesson.update(live=False, revision=next_revision(Lesson, database))
        ended.where(Lesson.id == twin_number).execute(database)


def _mark(table: type[Revised], database: Database, reset_at: float | None) -> Any:
    return table.update(live=reset_at is None, reset_at=reset_at, revision=next_revision(table, database))


class Proposals:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, proposal: Row) -> int | None:
        """Its id, or None if the same text was proposed before."""
        with self._store.writing() as database:
            if Proposal.select().where(Proposal.text == proposal["text"]).exists(database):
                return None
            return int(Proposal.insert(proposal | {"at": time.time()}).execute(database))

    def waiting(self) -> list[Row]:
        return self._store.rows(Proposal.select().where(Proposal.state == "waiting").order_by(Proposal.id))

    def settle(self, number: int, state: str) -> None:
        with self._store.writing() as database:
            Proposal.update(state=state).where(Proposal.id == number).execute(database)
