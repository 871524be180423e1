"""Odd and damaged histories. tests/hermes/test_learning.py replays one that Hermes wrote."""

import json
import sqlite3
import time
from contextlib import closing

from agel.engine.home import Home

DAY = 24 * 60 * 60


def attempt(number, command, output, at):
    call = {
        "id": f"c{number}",
        "function": {"name": "terminal", "arguments": json.dumps({"command": command})},
    }
    result = json.dumps({"exit_code": 1, "output": output})
    return [("assistant", None, None, json.dumps([call]), at), ("tool", result, f"c{number}", None, at)]


def write_history(messages):
    (file := Home().root / "state.db").unlink()
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE sessions AS SELECT 's' AS id, 'cli' AS source, '/work' AS cwd")
        columns = "role, content, tool_call_id, tool_calls, timestamp"
        database.execute(f"CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id DEFAULT 's', {columns})")
        database.executemany(f"INSERT INTO messages ({columns}) VALUES (?, ?, ?, ?, ?)", messages)


def test_damaged_messages_are_skipped_and_counted(agel):
    damaged = [
        ("assistant", None, None, calls, 1.0)
        for calls in ('[{"id', "null", '{"a": 1}', '[{"function": null}]')
    ]
    odd = [("user", b"\xff\xfe", None, None, None)]
    write_history(
        [*damaged, *odd, *attempt(1, "cat /srv/a", "cat: /srv/a: Permission denied", time.time() * 1000)]
    )

    done = agel("replay", "--history", "--keep")

    assert "4 damaged message(s)" in done.stderr
    assert "Lessons: 1 (kept)." in done.stdout
    assert agel("check", "--json", "cat /srv/a").rows[0]["rules"] == ["learned"]


def test_failures_days_apart_are_no_streak(agel):
    write_history([row for day in (1, 2, 3) for row in attempt(day, "make", "error", day * DAY)])
    assert [row["verdict"] for row in agel("replay", "--history", "--json").rows] == ["allow"] * 3


def test_a_history_that_is_no_database_is_named(agel):
    done = agel("replay", "--history")
    assert (done.returncode, "state.db" in done.stderr) == (1, True)
