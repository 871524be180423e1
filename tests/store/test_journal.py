import random
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from agel.engine import backlog
from agel.engine.store import Journal, StoreError, history

from .samples import Sample

PROOF = {"effects": ["reads .env"], "proofs": [], "nearest": None}


def python(journal, code):
    start = f"""
import os, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from samples import Sample
from agel.engine.home import Home
from agel.engine.store import Journal
journal = Journal(Home({str(journal.home.root)!r}))
"""
    return subprocess.Popen([sys.executable, "-c", start + code])


def sql(journal, statement):
    with closing(sqlite3.connect(journal.home.store, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_reading_makes_no_store_and_loads_no_database_library(journal):
    code = "assert not journal.granted('key') and not journal.recall('chat') and 'peewee' not in sys.modules"
    assert python(journal, code).wait() == 0
    assert (journal.find(1), journal.problems(), journal.approvals.holds()) == (None, [], [])
    assert not journal.home.data.exists()


def test_a_stop_is_stored_privately_with_its_proof(journal):
    decision = Sample("cat .env", "ask")
    found = journal.find(journal.now(decision, PROOF))
    assert found.items() >= {**decision.record(), "explanation": PROOF}.items()
    assert {path.stat().st_mode & 0o777 for path in journal.home.data.iterdir()} == {0o600}
    assert sql(journal, "PRAGMA journal_mode") == [("wal",)]
    assert journal.find(2) is journal.find(10**30) is None


def test_a_stop_survives_a_crash_and_the_backlog_survives_an_exit(journal):
    python(journal, "journal.now(Sample('stop', 'block'), None); os._exit(0)").wait()
    python(journal, "journal.later(Sample('queued'))").wait()
    assert [row["summary"] for row in journal.history.recent(5)] == ["queued", "stop"]


def test_the_backlog_is_written_even_if_no_quiet_moment_comes(journal, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_AGE_SECONDS", 0.05)
    for _ in range(4000):
        journal.later(Sample())
        if journal.history.recent(1):
            break
        time.sleep(0.001)
    assert journal.history.recent(1)


def test_the_backlog_is_bounded_without_loss(journal, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_ENTRIES", 20)
    for _ in range(200):
        journal.later(Sample())
    assert journal.history.counts(0)["allow"] >= 180


def test_an_outcome_keeps_a_short_redacted_excerpt_on_the_latest_call_with_its_id(journal):
    token = "ghp_" + "a1B2" * 9
    journal.later(Sample("first"))
    journal.outcome("call", 0, "")
    journal.later(Sample("second"))
    journal.outcome("call", 3, "x " * 140 + token + " y" * 1000)
    journal.flush()
    second, first = journal.history.recent(2)
    assert (first["exit_code"], second["exit_code"]) == (0, 3)
    assert len(second["error"]) == 300
    assert "a1B2" not in second["error"]


def test_text_that_databases_refuse_is_stored(journal):
    assert journal.find(journal.now(Sample("a\ud800\0b", "block"), None))["summary"] == "a??b"
    journal.remember("chat\ud800", [("made", "/caf\udce9")])
    journal.flush()
    assert Journal(journal.home).recall("chat\ud800") == [("made", "/caf\udce9")]


def test_recall_gives_every_fact_once_and_in_order_while_the_writer_runs(journal, monkeypatch):
    monkeypatch.setattr(backlog, "IDLE_SECONDS", 0)
    chance, expected = random.Random(1), {"a": [], "b": []}
    for number in range(500):
        conversation = chance.choice("ab")
        journal.remember(conversation, [("made", str(number))])
        expected[conversation].append(("made", str(number)))
        assert journal.recall(conversation) == expected[conversation]
    journal.close()
    assert {name: Journal(journal.home).recall(name) for name in "ab"} == expected


def test_processes_and_threads_share_a_new_store_without_loss(journal):
    code = "for _ in range(25): journal.later(Sample()); assert journal.now(Sample(verdict='ask'), None)"
    processes = [python(journal, code) for _ in range(4)]
    threads = [
        threading.Thread(target=lambda: [journal.later(Sample()) for _ in range(50)]) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [process.wait() for process in processes] == [0] * 4
    journal.flush()
    assert journal.history.counts(0) == {"allow": 300, "ask": 100}


def test_only_the_newest_decisions_are_kept(journal, monkeypatch):
    monkeypatch.setattr(history, "KEPT_ROWS", 10)
    for _ in range(1000):
        journal.later(Sample())
    journal.flush()
    ids = [row[0] for row in sql(journal, "SELECT id FROM decisions ORDER BY id")]
    assert ids[-10:] == list(range(991, 1001))
    assert len(ids) < 200


def make_corrupt(journal):
    journal.home.store.write_bytes(b"precious " * 200)


def make_newer(journal):
    sql(journal, "CREATE TABLE versions AS SELECT 99 AS number")


def make_foreign(journal):
    sql(journal, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(make_corrupt, "not a database"), (make_newer, "version 99"), (make_foreign, "another program")],
)
def test_a_store_that_is_not_understood_is_reported_and_left_alone(journal, spoil, cause):
    journal.home.make_data_folder()
    spoil(journal)
    before = journal.home.store.read_bytes()
    journal.later(Sample())
    journal.remember("chat", [("made", "/a")])
    journal.flush()
    assert journal.now(Sample(verdict="ask"), None) is None
    assert not journal.granted("key")
    assert journal.recall("chat") == [("made", "/a")]
    assert cause in journal.problems()[0]
    with pytest.raises(StoreError, match=cause):
        journal.find(1)
    assert journal.home.store.read_bytes() == before


def test_the_backlog_waits_for_an_unwritable_store_to_be_mended(journal):
    journal.home.data.write_text("a file in the folder's place")
    journal.later(Sample("patient"))
    journal.flush()
    assert "not a writable folder" in journal.problems()[0]
    journal.home.data.unlink()
    journal.flush()
    assert [row["summary"] for row in journal.history.recent(5)] == ["patient"]
    assert journal.problems() == []


def test_a_store_removed_in_use_is_made_again(journal):
    journal.now(Sample("old", "ask"), None)
    for path in journal.home.data.iterdir():
        path.unlink()
    journal.now(Sample("new", "ask"), None)
    assert sql(journal, "SELECT summary FROM decisions") == [("new",)]
