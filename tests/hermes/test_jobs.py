"""Workflows in the real Hermes's cron, with a count of the calls that reach the model."""

import json

import pytest

from .model import shell
from .scratch import HERMES

PROGRAM = ("--hermes", HERMES / "bin" / "hermes")


@pytest.fixture
def calls(scratch):
    made, answer = [], scratch.model.answer
    scratch.model.answer = lambda messages: made.append(messages) or answer(messages)
    return made


def the_job(scratch):
    (job,) = json.loads((scratch.root / "cron" / "jobs.json").read_text())["jobs"]
    return job


def fire(scratch):
    """Make the job due, have Hermes's scheduler tick, and return the record that it keeps."""
    make_due = f"from cron.jobs import trigger_job; trigger_job({the_job(scratch)['id']!r})"
    scratch.hermes_python("-c", make_due)
    for old in (records := scratch.root / "cron" / "output").glob("*/*.md"):
        old.unlink()
    scratch.hermes("cron", "tick")
    (record,) = records.glob("*/*.md")
    return record.read_text()


def fill_disk(scratch, percent):
    """The health check finds this, and no load."""
    (programs := scratch.home / "bin").mkdir(exist_ok=True)
    scratch.environment["PATH"] = f"{programs}:/usr/bin:/bin"
    for name, said in {"df": f"Filesystem\n/dev/a 9 9 0 {percent}% /", "cut": 0}.items():
        (programs / name).write_text(f"#!/bin/sh\necho '{said}'\n")
        (programs / name).chmod(0o755)


def test_the_health_check_wakes_the_agent_once_and_only_for_trouble(scratch, calls):
    assert scratch.agel("workflow", "schedule", "health-check", "15m", *PROGRAM).returncode == 0
    assert the_job(scratch)["schedule"]["kind"] == "interval"
    woken, counts = scratch.model.on("The disk is 95% full."), []
    for percent in (40, 95, 96):
        fill_disk(scratch, percent)
        fire(scratch)
        counts.append(len(calls))
    assert counts == [0, 1, 1]
    assert "Find out the cause" in woken.message
    status = json.loads(scratch.agel("workflow", "status", "--json").stdout)
    assert (status["state"], status["rounds"], status["model_calls_saved"]) == ("alert", 3, 4)
    assert "is removed" in scratch.agel("workflow", "unschedule", "health-check", *PROGRAM).stdout


def test_no_agent_lasts_until_it_is_undone(scratch, calls):
    def has_agent(*options):
        done = scratch.agel("workflow", "schedule", "health-check", "15m", "--json", *options, *PROGRAM)
        return json.loads(done.stdout)["agent"]

    assert [has_agent("--no-agent"), has_agent(), has_agent("--agent")] == [False, False, True]
    scratch.model.on("The disk is 95% full.")
    fill_disk(scratch, 95)
    fire(scratch)
    assert len(calls) == 1


def test_an_adopted_job_with_no_prompt_gets_one_with_its_agent(scratch):
    (scripts := scratch.root / "scripts").mkdir(exist_ok=True)
    (scripts / "watch.sh").write_text("echo news\n")
    scratch.hermes("cron", "create", "every 1h", "--name=watch", "--script=watch.sh", "--no-agent")
    scratch.agel("workflow", "adopt", "watch", *PROGRAM)
    scratch.agel("workflow", "schedule", "watch", "1h", "--agent", *PROGRAM)
    assert not the_job(scratch)["no_agent"]
    assert "Find out the cause" in the_job(scratch)["prompt"]


def test_the_same_job_as_a_prompt_costs_the_two_calls_that_status_counts(scratch, calls):
    scratch.hermes("cron", "create", "every 15m", "Check the disk, memory and load.")
    scratch.model.on("Check the disk", shell("df -P /; cat /proc/meminfo /proc/loadavg"))
    fire(scratch)
    assert len(calls) == 2


def test_an_adopted_job_behaves_as_before_and_can_be_given_back(scratch, calls):
    (scripts := scratch.root / "scripts").mkdir(exist_ok=True)
    script = "import hermes_constants, sys\nprint(text := open('news').read())\nsys.exit(text == 'broken')\n"
    (scripts / "my watch.py").write_text(script)
    scratch.hermes("cron", "create", "0 9 * * *", "--name=My watch", "--script=my watch.py", "--no-agent")
    before = the_job(scratch)
    assert scratch.agel("workflow", "adopt", "my watch", *PROGRAM).returncode == 0
    assert the_job(scratch) == before | {"script": "agel-workflow-my-watch.sh"}
    for news, expected in {
        "Two new\n  releases": "---\n\nTwo new\n  releases\n",
        'nothing\n{"wakeAgent": false}': "silent",
        "broken": "exited with code 1: broken",
    }.items():
        (scripts / "news").write_text(news)
        assert expected in fire(scratch)
    assert (the_job(scratch)["last_status"], calls) == ("error", [])
    scratch.agel("workflow", "unschedule", "my-watch", *PROGRAM)
    assert (the_job(scratch)["script"], (scripts / "my watch.py").read_text()) == ("my watch.py", script)


def test_a_schedule_that_hermes_refuses_leaves_nothing_behind(scratch):
    done = scratch.agel("workflow", "schedule", "health-check", "whenever", *PROGRAM)
    assert (done.returncode, "Invalid schedule" in done.stderr) == (1, True)
    assert not list((scratch.root / "scripts").iterdir())


def test_a_script_that_the_guard_would_block_is_not_adopted(scratch):
    (scripts := scratch.root / "scripts").mkdir(exist_ok=True)
    (scripts / "bad.sh").write_text("touch forbidden\n")
    scratch.hermes("cron", "create", "every 1h", "--name=bad", "--script=bad.sh", "--no-agent")
    assert "would block its script" in scratch.agel("workflow", "adopt", "bad", *PROGRAM).stderr
    assert the_job(scratch)["script"] == "bad.sh"
