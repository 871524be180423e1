"""Each `version_N.sql` is a store as that released version wrote it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agel.engine import Guard
from agel.engine.store import Journal, migrations

from .samples import Sample

RELEASED = sorted(Path(__file__).parent.glob("version_*.sql"))


def sql(home, query):
    with closing(sqlite3.connect(home.store)) as database:
        return database.execute(query).fetchall()


def restore(home, dump):
    home.make_data_folder()
    with closing(sqlite3.connect(home.store)) as database:
        database.executescript(dump.read_text())


def columns(home):
    tables = sql(home, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {table: [row[1] for row in sql(home, f"PRAGMA table_info({table})")] for (table,) in tables}


def shape(home):
    indexes = sql(home, "SELECT sql FROM sqlite_master WHERE type = 'index' ORDER BY name")
    return {table: sorted(names) for table, names in columns(home).items()}, indexes


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_a_released_store_keeps_every_row_and_ends_up_like_a_new_one(journal, dump):
    home = journal.home
    restore(home, dump)
    queries = [f"SELECT [{'], ['.join(names)}] FROM {table}" for table, names in columns(home).items()]
    before = [sql(home, query) for query in queries]
    assert all(before) and journal.problems() == []
    assert [sql(home, query)[: len(rows)] for query, rows in zip(queries, before, strict=True)] == before

    migrated = shape(home)
    for file in home.data.iterdir():
        file.unlink()
    journal.now(Sample(verdict="ask"), None)
    assert migrated == shape(home)


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_the_rules_and_lessons_of_a_released_store_still_decide(journal, dump):
    restore(journal.home, dump)
    with closing(Guard(journal.home.root)) as guard:
        [(last_failure,)] = sql(journal.home, "SELECT MAX(failed_at) FROM lessons")
        guard.lessons.book.clock = lambda: last_failure  # or the lesson would have aged
        commands = ["sudo rm /tmp/a", "cat a.ledger", "cat /srv/finance/q1.csv"]
        verdicts = [guard.check("terminal", {"command": one}, remote=True).verdict for one in commands]
    assert verdicts == ["block", "ask", "ask"]


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(journal, monkeypatch):
    def add_column(database):
        database.execute_sql("ALTER TABLE decisions ADD COLUMN extra")

    journal.now(Sample("kept", "ask"), None)
    steps = migrations.STEPS
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column, add_column])
    assert "duplicate column" in Journal(journal.home).problems()[0]
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column])
    assert Journal(journal.home).problems() == Journal(journal.home).problems() == []
    assert sql(journal.home, "SELECT summary, extra FROM decisions") == [("kept", None)]
