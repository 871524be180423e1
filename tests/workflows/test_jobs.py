"""Job workflows, with the real guard, store and shell."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from agel.engine.conversation import JOB_STEPS
from agel.engine.errors import AgelError
from agel.engine.home import Home
from agel.engine.store import Journal, runs
from agel.engine.workflows import library, output, runner
from agel.engine.workflows.jobs import Jobs

DONE = {"final": True}


class Operator:
    """Each action has a new `Jobs`, as a new process would."""

    def __init__(self, folder):
        self.folder, self.told = folder, []

    def write(self, states, name="job", **top):
        library.folder(Home()).mkdir(parents=True, exist_ok=True)
        top |= {"kind": "job", "folder": str(self.folder), "initial": next(iter(states)), "states": states}
        (file := library.folder(Home()) / f"{name}.yaml").write_text(yaml.safe_dump(top))
        return file

    def do(self, action, name="job", *more, **options):
        self.told = []
        with closing(Jobs(Home(), lambda run: self.told.extend(run.untold))) as jobs:
            return getattr(jobs, action)(name, *more, **options)

    def history(self, name="job"):
        with closing(Journal(Home())) as journal:
            return runs.Runs(journal.store).history(name, 10_000)

    def answer(self, answer, hold):
        with closing(Journal(Home())) as journal:
            getattr(journal.approvals, answer)(hold)

    def lines(self, file="log"):
        return (self.folder / file).read_text().split() if (self.folder / file).exists() else []


@pytest.fixture
def op(project):
    return Operator(project)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a program of our own first on PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def write(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return write


def step(command, to="done", *more, **keys):
    return {"run": command, "transitions": [{"to": to}, *more], **keys}


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def spawn(*words):
    command = [sys.executable, "-I", "-m", "agel.cli", "workflow", *words]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


# The guard


def test_a_blocked_step_never_runs_and_is_not_retried(op):
    (Home().rules).mkdir(parents=True, exist_ok=True)
    (Home().rules / "mine.pl").write_text('block_exec(X) :- matches_pattern(X, "touch log").')
    op.write({"a": step("touch log", retries=3), "done": DONE})
    assert op.do("run").phase == "failed"
    assert "was blocked (decision 1)" in op.told[0]
    assert [row["event"] for row in op.history()] == ["start", "blocked", "gave up"]
    assert not (op.folder / "log").exists()


@pytest.mark.parametrize(("answer", "state", "ran"), [("approve", "done", ["ran"]), ("deny", "refused", [])])
def test_a_held_step_is_told_once_and_waits_for_a_person(op, answer, state, ran):
    denied = {"on": "denied", "to": "refused"}
    op.write({"a": step("cat .env; echo ran >> log", "done", denied), "done": DONE, "refused": DONE})
    hold = op.do("run").hold
    assert f"agel approve {hold}" in op.told[0]
    assert (op.do("tick").phase, op.told, op.lines()) == ("held", [], [])
    op.answer(answer, hold)
    assert (op.do("tick").state, op.lines()) == (state, ran)


def test_a_measured_value_stays_text_and_the_guard_sees_it(op):
    (op.folder / "found").write_text("name=$(touch made); '\nfile=.env\n")
    op.write(
        {
            "a": {"measure": "cat found", "transitions": [{"to": "b"}]},
            "b": step('echo "$MEASURED_NAME" > log', "c"),
            "c": step('cat "$MEASURED_FILE"'),
            "done": DONE,
        }
    )
    run = op.do("run")
    assert (op.folder / "log").read_text() == "$(touch made); '\n"
    assert (run.state, run.phase, (op.folder / "made").exists()) == ("c", "held", False)


def test_a_workflow_for_conversations_does_not_govern_jobs(guard, agel):
    agel("workflow", "govern", "careful-change")
    for session, verdict in [("chat", "block"), (f"{JOB_STEPS}backup", "allow")]:
        assert (
            guard.check("terminal", {"command": "echo a > new.py; git push"}, session=session).verdict
            == verdict
        )


def test_a_job_may_remove_what_it_made(op):
    op.write({"a": step("echo x > own.txt", "b"), "b": step("rm own.txt"), "done": DONE})
    assert op.do("run").phase == "done"


@pytest.mark.parametrize("exit_code", [0, 1])
def test_secrets_reach_neither_the_store_nor_a_message(op, program, monkeypatch, exit_code):
    monkeypatch.setenv("DEPLOY_TOKEN", "inherited-marzipan")
    (op.folder / ".env").write_text("PORT=80\nFLAVOUR=pistachio\n")
    program(
        "chatty", f'echo "kept=yes $FLAVOUR $DEPLOY_TOKEN"; echo password=hunter2walnut; exit {exit_code}'
    )
    command = "set -a; source .env; chatty"
    op.write({"a": {"measure": command, "report": True, "transitions": [{"to": "done"}]}, "done": DONE})
    op.do("run")
    stored = b"".join(file.read_bytes() for file in Home().data.glob("cpg.db*")).decode("latin-1")
    assert "kept=yes" in op.told[0]
    assert [word for word in ("marzipan", "pistachio", "walnut") if word in stored + op.told[0]] == []


def test_a_guard_can_ask_the_graph(op, agel):
    needed = {"when": "reaches(shop, depends_on, db)", "to": "spared"}
    op.write({"a": {"transitions": [needed, {"to": "done"}]}, "done": DONE, "spared": DONE})
    assert op.do("run").state == "done"
    agel("graph", "add", "shop", "depends_on", "api")
    agel("graph", "add", "api", "depends_on", "db")
    assert op.do("run").state == "spared"


# Failures


@pytest.mark.parametrize("failing", ["false", "cat missing.txt", "no-such-program", "./README.md"])
def test_a_step_is_retried_and_then_escalated_in_every_round(op, failing):
    escalation = {"on": "failed", "to": "gave-up", "alert": "It {failure}"}
    op.write(
        {
            "a": step(f"echo try >> log; {failing}", "done", escalation, retries=3),
            "done": DONE,
            "gave-up": DONE,
        }
    )
    for rounds in (1, 2, 3):
        assert (op.do("run").state, len(op.lines())) == ("gave-up", 4 * rounds)
        assert op.told[0].startswith("job: It exited with code")


@pytest.mark.parametrize(
    ("command", "error"),
    [
        (
            "curl -f https://shop.example/up",
            "curl: (7) Failed to connect to shop.example: Connection refused",
        ),
        ("curl -f https://shop.example/up", "curl: (22) The requested URL returned error: 403"),
        ("stat data/today.csv", "stat: cannot statx data/today.csv: No such file or directory"),
        ("stat data/today.csv", "stat: cannot statx data/today.csv: Permission denied"),
    ],
)
def test_a_probe_that_has_often_failed_still_runs_and_sees_the_recovery(op, program, command, error):
    program(command.split()[0], f"echo try >> log; [ -e mended ] || ! echo '{error}' >&2")
    op.write({"a": step(command, retries=2), "done": DONE})
    assert [op.do("run").phase for _ in range(4)] == ["failed"] * 4
    (op.folder / "mended").touch()
    assert (op.do("run").phase, len(op.lines())) == ("done", 13)


def test_a_long_back_off_doubles_and_is_left_to_a_later_tick(op, monkeypatch):
    op.write({"a": step("echo try >> log; false", retries=2, backoff="1h"), "done": DONE})
    clock, tries = time.time, []
    op.do("run")
    for hours in (0.9, 1.1, 3.0, 3.2):
        monkeypatch.setattr(time, "time", lambda hours=hours: clock() + hours * 3600)
        tries.append((op.do("tick").phase, len(op.lines())))
    assert tries == [("ready", 1), ("ready", 2), ("ready", 2), ("failed", 3)]


def test_a_time_out_ends_the_whole_process_group(op):
    command = "(trap '' TERM; sleep 60) & echo $! > log; wait"
    op.write(
        {"a": step(command, "done", {"on": "timeout", "to": "slow"}, timeout=0.3), "done": DONE, "slow": DONE}
    )
    assert op.do("run").state == "slow"
    until(lambda: is_gone(op.lines()[0]))


def test_a_loop_gives_the_tick_back(op):
    op.write({"a": {"transitions": [{"when": "fail", "to": "done"}, {"to": "a"}]}, "done": DONE})
    assert op.do("run").is_active
    assert len(op.history()) == 1 + runner.MOST_MOVES


def test_a_broken_file_is_told_once_and_the_run_goes_on_when_it_is_mended(op):
    states = {"a": {"transitions": [{"on": "tick", "to": "b"}]}, "b": step("echo ran >> log", "a")}
    file = op.write(states)
    op.do("run")
    file.write_text("kind: job")
    op.do("tick")
    assert "job.yaml:1: a workflow needs `states`" in op.told[0]
    assert (op.do("tick").phase, op.told) == ("waiting", [])
    op.write(states)
    assert (op.do("tick").troubles, op.lines()) == ({}, ["ran", "ran"])


def test_every_spaces_the_rounds(op):
    op.write({"a": step("echo ran >> log"), "done": DONE}, every="1h")
    assert [op.do("tick", start=True).number for _ in range(2)] + [op.do("run").number] == [1, 1, 2]


# Durability


@pytest.fixture
def midway(op):
    """A real process that is in the second of three steps."""
    op.write(
        {
            "a": step("echo a >> log", "b"),
            "b": step("echo $$ >> pid; echo b >> log; until [ -e go ]; do sleep 0.02; done", "c"),
            "c": step("echo c >> log"),
            "done": DONE,
        }
    )
    with spawn("run", "job") as process:
        until(lambda: op.lines() == ["a", "b"])
        yield process
        process.kill()


@pytest.mark.parametrize(
    ("answer", "phase", "log"), [("ok", "done", "abc"), ("retry", "done", "abbc"), ("failed", "failed", "ab")]
)
def test_after_kill_9_the_step_is_reported_and_only_a_person_repeats_it(op, midway, agel, answer, phase, log):
    midway.send_signal(signal.SIGKILL)
    until(lambda: is_gone(op.lines("pid")[0]))
    (op.folder / "go").touch()
    assert agel("workflow", "status", "--json").rows[0]["phase"] == "interrupted"
    op.do("tick")
    assert "step `b` was interrupted" in op.told[0]
    assert (op.do("tick").phase, op.told, op.lines()) == ("interrupted", [], ["a", "b"])
    op.do("resolve", "job", answer)
    assert (op.do("tick").phase, op.lines()) == (phase, list(log))


def test_a_running_step_is_left_alone_until_the_run_is_stopped(op, midway):
    assert op.do("tick") is None
    with pytest.raises(AgelError, match="no interrupted step"):
        op.do("resolve", "job", "retry")
    op.do("stop")
    assert "b, stopped" in midway.communicate()[0]
    assert is_gone(op.lines("pid")[0])
    assert op.lines() == ["a", "b"]


def test_of_many_ticks_at_once_one_runs_the_step(op):
    command = "echo ran >> log; until [ -e go ]; do sleep 0.02; done"
    op.write({"a": step(command), "done": DONE})
    ticks = [spawn("tick", "job", "--start") for _ in range(4)]
    try:
        until(lambda: sum(tick.poll() == 0 for tick in ticks) == 3)
    finally:
        (op.folder / "go").touch()
    assert [(tick.communicate()[0], tick.returncode) for tick in ticks] == [("", 0)] * 4
    assert op.lines() == ["ran"]


class Crash(BaseException):
    pass


@pytest.mark.parametrize("saves", range(1, 8))
def test_a_crash_after_any_write_repeats_nothing_and_loses_no_message(op, monkeypatch, saves):
    states = {name: step(f"echo {name} | tee -a log", to, report=True) for name, to in ("ab", "bc", "cd")}
    op.write(states | {"d": DONE})
    save, count = runs.Runs.save, itertools.count(1)

    def save_and_crash(*arguments):
        is_saved = save(*arguments)
        if next(count) == saves:
            raise Crash
        return is_saved

    monkeypatch.setattr(runs.Runs, "save", save_and_crash)
    with pytest.raises(Crash):
        op.do("run")
    run, told = op.do("tick"), op.told
    if run.phase == "interrupted":
        assert run.state not in op.lines()
        op.do("resolve", "job", "retry")
        run, told = op.do("tick"), told[:-1] + op.told
    assert (run.phase, op.lines(), told) == ("done", list("abc"), list("abc"))


@pytest.mark.parametrize("seed", range(5))
def test_the_same_events_give_the_same_path(op, seed):
    """Random rules over random readings, against the rules read plainly: the first that holds wins."""
    chance, names = random.Random(seed), "abcd"
    rules = {name: [(chance.randrange(100), chance.choice(names)) for _ in range(3)] for name in names}
    onward = dict(zip(names, "bcda", strict=True))
    readings = [chance.randrange(100) for _ in range(10)]
    states = {}
    for name in names:
        guarded = [{"when": f"measured(n, N), N > {limit}", "to": to} for limit, to in rules[name]]
        states[name] = {"transitions": [{"on": "tick", "to": f"{name}-read"}]}
        states[f"{name}-read"] = {"measure": "cat reading", "transitions": [*guarded, {"to": onward[name]}]}
    expected = ["a"]
    for reading in readings:
        fired = [to for limit, to in rules[expected[-1]] if reading > limit]
        expected.append([*fired, onward[expected[-1]]][0])
    for name in ("first", "second"):
        op.write(states, name)
        path = ["a"]
        for reading in readings:
            (op.folder / "reading").write_text(f"n={reading}")
            path.append(op.do("tick", name, start=True).state)
        assert path == expected


def test_history_is_bounded(op, monkeypatch):
    monkeypatch.setattr(runs, "KEPT_EVENTS", 7)
    op.write({"a": step("true"), "done": DONE})
    op.write({"done": DONE}, "other")
    for name in ("other", "job", "job", "job"):
        op.do("run", name)
    assert (len(op.history()), op.history()[-1]["run"], len(op.history("other"))) == (7, 3, 2)


# The shipped health check


@pytest.fixture
def machine(op, program):
    def tick(disk, load=0):
        program("df", f"echo Filesystem; echo /dev/my disk 9 9 0 {disk}% /")
        program("cut", f"echo {load}")
        return op.do("tick", "health-check", start=True).state, len(op.told)

    return tick


def test_the_health_check_tells_each_trouble_once(op, machine, monkeypatch):
    assert [machine(50), machine(90), machine(91)] == [("healthy", 0), ("healthy", 0), ("alert", 1)]
    assert op.told == ["health-check: The disk is 91% full."]
    assert [machine(93), machine(93, load=9999), machine(93)] == [("alert", 0), ("alert", 2), ("alert", 0)]
    assert [machine(60), machine(92), machine(92)] == [("healthy", 0), ("alert", 1), ("alert", 0)]
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert [machine(92), machine("-")] == [("alert", 1), ("alert", 1)]
    assert "could not be measured" in op.told[0]


def test_the_health_check_measures_this_machine_and_looking_changes_nothing(agel):
    assert agel("workflow", "status").stdout == "No workflow has run yet.\n"
    assert not Home().store.exists()
    measured = agel("workflow", "run", "health-check", "--json").rows[0]["measured"]
    assert measured.keys() >= {"disk", "load"}
    assert 0 <= int(measured["disk"]) <= 100
    before = Home().store.read_bytes()
    shown = [
        agel("workflow", *words.split()).stdout
        for words in ("list", "status", "history", "draw health-check")
    ]
    assert all("health" in text for text in shown)
    assert Home().store.read_bytes() == before
    assert json.loads(agel("log", "--json").stdout)["exit_code"] == 0


def test_check_names_each_fault_and_fails(agel):
    Path("w.yaml").write_text("kind: job\ninitial: a\nstates:\n  a:\n  b: {final: true}\n")
    done = agel("workflow", "check", "w.yaml")
    assert (done.returncode, [line[:9] for line in done.stdout.splitlines()]) == (
        1,
        ["w.yaml:4:", "w.yaml:5:"],
    )


def test_check_status_and_history_cover_governed_conversations(agel, judge, guard):
    Path("w.yaml").write_text("kind: conversation\ninitial: a\nstates:\n  a: {final: true, allows: [psuh]}\n")
    assert "w.yaml:4: unknown effect `psuh`" in agel("workflow", "check", "w.yaml").stdout
    agel("workflow", "govern", "careful-change")
    guard.hear("chat", "Fix it")
    guard.observe(judge("echo more >> README.md", session="chat"), {"exit_code": 0})
    guard.settle()
    assert "conversation chat" in agel("workflow", "status").stdout
    for name in (["chat"], ["careful-change"], []):
        assert "→ execute" in agel("workflow", "history", *name).stdout


def test_a_guard_that_cannot_be_decided_takes_no_other_way_and_repeats_no_step(op):
    undecidable = {"when": "member(1, _)", "to": "other"}
    first = {"run": "echo ran >> log", "transitions": [undecidable, {"to": "done"}]}
    op.write({"a": first, "done": DONE, "other": DONE})
    assert op.do("tick", start=True).state == "a"
    assert "this guard raises instantiation_error" in op.told[0]
    op.write({"a": step("echo ran >> log"), "done": DONE})
    assert (op.do("tick").phase, op.lines()) == ("done", ["ran"])


def test_numbers_as_programs_print_them():
    printed = ["93%", "-0.5", "1.23457e+06", "1e+06", "2.5E3", "12e45", "1e+999", "n/a"]
    assert list(map(output.as_number, printed)) == [93, -0.5, 1234570, 1e6, 2500, "12e45", "1e+999", "n/a"]


def test_a_flood_of_output_and_a_process_left_in_the_background_hold_nothing_up(op):
    command = "(until [ -e go ]; do sleep 0.02; done; touch outlived) & seq 600000; echo last=1"
    op.write({"a": {"measure": command, "transitions": [{"to": "done"}]}, "done": DONE})
    run = op.do("run")
    (op.folder / "go").touch()
    assert (run.phase, run.values, len(run.output)) == ("done", {"last": "1"}, 1 + runner.KEPT_OUTPUT)
    until((op.folder / "outlived").exists)
