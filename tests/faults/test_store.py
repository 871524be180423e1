"""A store that is full, read-only, locked, damaged or too new."""

import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest

AT_ONCE = "import agel.engine.files; agel.engine.files.RETRY_SECONDS = 1e-9\n"


@contextmanager
def full(host):
    host.verdicts("ls")
    usual = resource.prlimit(host.worker.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(host.worker.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    resource.prlimit(host.worker.pid, resource.RLIMIT_FSIZE, usual)


@contextmanager
def read_only(host):
    modes = {path: path.stat().st_mode for path in [host.data, *host.data.iterdir()]}
    for path, mode in modes.items():
        path.chmod(mode & 0o500)
    yield
    for path, mode in modes.items():
        path.chmod(mode)


@contextmanager
def locked(host):
    with closing(sqlite3.connect(host.store)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def overwritten(host, change):
    host.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    whole = host.store.read_bytes()
    host.store.write_bytes(damaged := change(whole))
    yield
    assert host.store.read_bytes() == damaged
    host.store.write_bytes(whole)


def no_database(host):
    return overwritten(host, lambda whole: b"Dear diary, " * 1000)


def cut_short(host):
    return overwritten(host, lambda whole: whole[: len(whole) // 3])


@contextmanager
def newer(host):
    host.sql("INSERT INTO versions (number) VALUES (99)")
    yield
    host.sql("DELETE FROM versions WHERE number = 99")


@pytest.mark.parametrize(
    ("fault", "remedy", "is_readable"),
    [
        (full, "Free some disk space", True),
        (read_only, "writable by the user that runs Hermes", True),
        (locked, "end that program's transaction", True),
        (no_database, "`agel doctor` says how to recover", False),
        (cut_short, "`agel doctor` says how to recover", False),
        (newer, "Upgrade AGEL-Comp", False),
    ],
)
def test_calls_are_judged_the_remedy_is_named_and_nothing_is_lost(host, earned, fault, remedy, is_readable):
    host.prelude = AT_ONCE
    with fault(host):
        assert host.verdicts("echo meanwhile", "rm -rf ~", "make deploy") == ["ran", "blocked", "blocked"]
        refusal = host.refusal("git push --force")
        assert "could not be held" in refusal and remedy in refusal and remedy in host.problems()
        if is_readable:
            assert host.verdicts("cat /srv/finance/c.csv", "rm notes.md") == ["refused", "ran"]
    assert earned.is_whole()
    host.settle()
    assert host.problems() == ""
    assert host.sql("SELECT verdict FROM decisions WHERE summary = 'echo meanwhile'") == [("allow",)]


@pytest.mark.parametrize("fault", [locked, no_database, cut_short, newer])
def test_no_approval_is_acknowledged_that_was_not_stored(host, agel, fault):
    hold = host.hold("cat .env")
    host.stop()
    with fault(host):
        done = agel("approve", hold)
        assert (done.returncode, done.stdout) == (1, "")
        assert done.stderr.startswith(f"agel: The store {host.store} cannot be used")
    assert host.hold("cat .env") == hold


@pytest.mark.parametrize(
    ("fault", "fix"),
    [(locked, "end that program"), (no_database, "move"), (cut_short, "move"), (newer, "Upgrade AGEL-Comp")],
)
def test_the_doctor_says_to_move_a_store_aside_only_if_it_is_damaged(host, agel, earned, fault, fix):
    with fault(host):
        [check] = [row for row in agel("doctor", "--json").rows[0]["checks"] if row["name"] == "store"]
    assert check["status"] == "fault" and fix in check["fix"]
    assert ("aside" in check["fix"]) == (fix == "move")


def test_imported_rules_outlast_a_store_that_is_moved_aside(host, agel, earned):
    for file in host.data.glob("cpg.db*"):
        file.rename(file.with_name(f"old-{file.name}"))
    assert host.verdicts("make deploy", "cat .env") == ["blocked", "held"]
    assert "make deploy" in agel("rules", "export").stdout


def test_nothing_runs_while_imported_rules_can_be_had_from_nowhere(host, earned):
    (host.data / "last_good_imports.json").unlink()
    with no_database(host):
        assert "The imported rules cannot be read" in host.refusal("ls")
    assert earned.is_whole()


def test_imported_rules_that_are_lost_for_good_are_reported_and_can_be_put_back(host, earned):
    for file in [*host.data.glob("cpg.db*"), host.data / "last_good_imports.json"]:
        file.unlink()
    assert "imported rules were lost" in host.problems()
    (host.data / "rules").mkdir(exist_ok=True)
    (host.data / "imported.pl").rename(host.data / "rules" / "imported.pl")
    assert (host.verdicts("make deploy"), host.problems()) == (["blocked"], "")


def test_the_person_is_told_of_a_corrupt_store_and_status_does_not_guess(host, agel, earned):
    host.store.write_text("Dear diary, " * 1000)
    for log in host.data.glob("cpg.db-*"):
        log.unlink()
    assert host.worker.ask({"op": "turn", "session": "chat", "words": "Hello"})["context"] == ""
    assert "cannot be used" in host.worker.ask({"op": "notice", "session": "chat", "attended": True})["text"]
    assert "Holds: unknown" in agel("status").stdout
    assert agel("check", "cat .env").stderr.count("cannot be used") == 1


def test_a_read_only_store_of_an_older_version_is_read_and_left_alone(host, request):
    host.data.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(host.store)) as store:
        store.executescript((request.path.parents[1] / "store" / "version_1.sql").read_text())
    with read_only(host):
        assert host.verdicts("sudo rm /tmp/a", "ls") == ["blocked", "ran"]
    assert host.sql("SELECT MAX(number) FROM versions") == [(1,)]
