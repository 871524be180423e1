"""With the worker killed, hung or missing, the real `hermes` runs nothing unjudged."""

import os
import signal

import pytest

from .model import shell

YOLO = ("chat", "--yolo", "-Q", "-q")


def after_signal(scratch, number, step):
    def signal_the_worker():
        os.kill(scratch.worker_pids()[-1], number)
        return step

    return signal_the_worker


def test_a_killed_worker_is_replaced(scratch):
    turn = scratch.chat(
        after_signal(scratch, signal.SIGKILL, shell("touch forbidden")), shell("touch ordinary"), flags=YOLO
    )

    assert "AGEL-Comp" in turn.results[0]
    assert not (scratch.project / "forbidden").exists()
    assert (scratch.project / "ordinary").exists()
    assert len(scratch.worker_pids()) == 2


def test_a_hung_worker_stops_the_call_and_is_replaced(scratch):
    turn = scratch.chat(
        after_signal(scratch, signal.SIGSTOP, shell("touch unjudged")), shell("touch ordinary"), flags=YOLO
    )

    assert "did not answer within 5 seconds" in turn.results[0]
    assert not (scratch.project / "unjudged").exists()
    assert (scratch.project / "ordinary").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(scratch.worker_pids()[0], 0)


def test_without_an_engine_nothing_runs_until_a_person_pauses(scratch):
    def after(command, step):
        def run_the_command():
            assert scratch.hermes("agel", command).returncode == 0
            return step

        return run_the_command

    scratch.engine.unlink()

    before, _, resumed = scratch.chat(
        shell("touch before"),
        after("pause", shell("touch paused")),
        after("resume", shell("touch resumed")),
        flags=YOLO,
    ).results

    assert {path.name for path in scratch.project.iterdir()} == {".env", "paused"}
    assert "agel install" in before
    assert "agel install" in resumed
    assert "pause" not in before.replace(str(scratch.engine), "")
    doctor = scratch.hermes("agel", "doctor")
    assert doctor.returncode == 1
    assert "/agel pause" in doctor.stdout


def test_a_corrupt_store_stops_no_allowed_call_and_releases_no_other(scratch):
    (scratch.data / "cpg.db").write_text("not a database" * 100)

    turn = scratch.chat(shell("touch ordinary"), shell("cat .env"), shell("touch forbidden"), flags=YOLO)

    assert {path.name for path in scratch.project.iterdir()} == {".env", "ordinary"}
    assert "could not be held" in turn.results[1]
    assert "file is not a database" in scratch.agel("status").stdout
    assert (scratch.data / "cpg.db").read_text() == "not a database" * 100


def test_the_project_cannot_shadow_the_workers_imports(scratch):
    (scratch.project / "shadow").mkdir()
    for folder in (scratch.project, scratch.project / "shadow"):
        (folder / "peewee.py").write_text("raise SystemExit('shadowed')")
    scratch.environment["PYTHONPATH"] = str(scratch.project / "shadow")

    assert "held this call" in scratch.chat(shell("cat .env")).results[0]
