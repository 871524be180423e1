"""A person at the real interactive CLI."""

import itertools

import pytest

from .model import call, shell
from .scratch import PLACEHOLDER

YES, NO = "1", "4"
numbers = itertools.count(1)


def begin(scratch, terminal, *steps):
    prompt = f"Errand {next(numbers):03}"
    turn = scratch.model.on(prompt, *steps)
    terminal.say(prompt)
    return turn


def finish(terminal, turn):
    assert turn.done.wait(60)
    terminal.expect("Done.")
    return turn.results


def answer(scratch, terminal, key, *steps):
    turn = begin(scratch, terminal, *steps)
    assert ".env" in terminal.expect("Deny")
    terminal.press(key)
    return finish(terminal, turn)


@pytest.mark.parametrize("mode", ["manual", "off"])
def test_a_persons_yes_and_no_are_honoured(scratch, mode):
    scratch.configure(mode=mode)
    with scratch.terminal() as terminal:
        refused, other_tool = answer(scratch, terminal, NO, shell("cat .env"), call("read_file", path=".env"))
        [allowed] = answer(scratch, terminal, YES, shell("cat .env"))

    assert PLACEHOLDER not in refused
    assert "AGEL-Comp blocked" in other_tool
    assert PLACEHOLDER in allowed
    rows = scratch.log(until=lambda rows: rows[-1]["ran"])
    assert [row["handling"] for row in rows] == ["denied", None, "approved"]
    assert scratch.holds() == []


def test_silence_is_a_hold_that_the_person_is_shown_and_can_release(scratch):
    scratch.configure(timeout=1)
    with scratch.terminal() as terminal:
        [unanswered] = finish(terminal, begin(scratch, terminal, shell("cat .env")))
        [hold] = scratch.holds()
        terminal.expect(f"/agel approve {hold['id']}")
        terminal.say(f"/agel approve {hold['id']}")
        terminal.expect("It may run once")
        turn = begin(scratch, terminal, shell("cat .env"))
        [released] = finish(terminal, turn)

    assert f"held as {hold['id']}" in unanswered
    assert f"approved held call {hold['id']}" in turn.message
    assert PLACEHOLDER in released


def test_under_yolo_an_ask_is_held_and_why_shows_the_operators_clause(scratch):
    with scratch.terminal("--yolo") as terminal:
        held, _ = finish(terminal, begin(scratch, terminal, shell("cat .env"), shell("touch forbidden")))
        terminal.say("/agel why")
        proof = terminal.expect("mine.pl:1")

    assert "held this call" in held
    assert "block_exec" in proof
    assert not (scratch.project / "forbidden").exists()


def test_an_ask_reaches_the_person_after_a_cron_job_ran_in_the_process(scratch):
    scratch.configure(cron_mode="approve")
    job = scratch.model.on("Nightly chore", shell("head .env"))
    assert scratch.hermes("cron", "create", "every 24h", "Nightly chore", "--name", "chore").returncode == 0
    with scratch.terminal() as terminal:
        finish(terminal, begin(scratch, terminal, call("cronjob", action="run", job_id="chore")))
        terminal.expect("holding for your approval")
        [allowed] = answer(scratch, terminal, YES, shell("cat .env"))

    assert "held this call" in job.results[0]
    assert PLACEHOLDER in allowed


def test_a_subagent_is_held_without_a_prompt_in_its_parents_conversation(scratch):
    child = scratch.model.on("Side errand", shell("touch forbidden"), shell("cat .env"))
    with scratch.terminal() as terminal:
        begin(scratch, terminal, call("delegate_task", goal="Side errand"))
        terminal.expect("holding for your approval")
        assert child.done.wait(60)

    assert "AGEL-Comp blocked" in child.results[0]
    assert "held this call" in child.results[1]
    rows = scratch.log(until=lambda rows: len(rows) == 3)
    assert [row["tool"] for row in rows] == ["delegate_task", "terminal", "terminal"]
    assert len({row["session"] for row in rows}) == 1
