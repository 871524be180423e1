"""Workers that are killed, and workers that share a home."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

from agel.hermes_plugin.errors import Failure
from agel.hermes_plugin.worker import Worker

KILLED_AT_COMMIT = """
import itertools, os, sqlite3
commits, connect = itertools.count(1), sqlite3.connect
def watch(statement):
    if statement == "COMMIT" and next(commits) == {}:
        os.kill(os.getpid(), 9)
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(watch)
    return connection
sqlite3.connect = watched
"""
LEDGERS = ["/srv/finance/a.csv", "/srv/finance/b.csv"]


def work_until_killed(host, holds):
    """Whether the worker lived. `holds` gains those that it acknowledged."""
    host.worker.start()
    first, host.prelude = host.worker.pid, ""
    with suppress(Failure):
        for path in LEDGERS:
            refusal = host.refusal(command := f"rm -r /mnt{path}/$DAY")
            if "killed by signal 9" not in refusal:
                holds[command] = refusal.partition(":")[0]
            host.denied(path)
        return host.worker.pid == first
    return False


def test_a_kill_in_any_write_loses_nothing_acknowledged_and_leaves_no_half_lesson(host):
    for commit in count(1):
        host.prelude = KILLED_AT_COMMIT.format(commit)
        has_lived = work_until_killed(host, holds := {})
        host.stop()
        assert host.sql("PRAGMA integrity_check") == [("ok",)]
        for command, opening in holds.items():
            assert opening == f"AGEL-Comp held this call as {host.hold(command)}"
        host.denied(*LEDGERS)
        assert host.verdicts("cat /srv/finance/c.csv", "cat /srv/shop/c.csv") == ["held", "ran"], commit
        assert host.sql("SELECT COUNT(*) FROM lessons WHERE live") == [(1,)], commit
        assert host.problems() == ""
        if has_lived:
            break
        host.stop()
        shutil.rmtree(host.data)
    assert commit > 8


def test_eight_workers_on_one_home_share_holds_and_use_an_approval_once(host, agel, project):
    workers = [Worker(host.data.parent) for _ in range(8)]

    def judge(worker, command):
        call = {"tool": "terminal", "args": {"command": command}, "cwd": str(project), "remote": False}
        return worker.ask({"op": "check", "ticket": 1, "session": f"s{worker.pid}", **call}).get("refusal")

    def work(worker):
        for number in range(10):
            assert judge(worker, f"echo {number}") is None
            assert "held this call" in judge(worker, f"cat {number}/.env")
        worker.ask({"op": "settle"})
        return worker.ask({"op": "health"})["problems"]

    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, workers)) == [[]] * 8
            assert host.sql("SELECT COUNT(*) FROM decisions") == [(160,)]
            assert host.sql("SELECT COUNT(*), SUM(attempts) FROM holds") == [(10, 80)]
            assert agel("approve", host.hold("cat 0/.env")).returncode == 0
            assert list(pool.map(lambda worker: judge(worker, "cat 0/.env"), workers)).count(None) == 1
    finally:
        for worker in workers:
            worker.stop()
