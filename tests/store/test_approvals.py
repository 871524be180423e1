import json
import subprocess
import sys
from pathlib import Path

import pytest

from agel.cli import main
from agel.engine.errors import AgelError
from agel.engine.store import approvals

from .samples import Sample, attempt


def test_holds_with_one_key_merge_and_answer_to_any_of_their_decisions(journal):
    assert [attempt(journal, key)["id"] for key in "aba"] == [1, 2, 1]
    assert journal.approvals.approve(3)["id"] == 1
    assert [attempt(journal, key)["state"] for key in "baa"] == ["waiting", "approved", "waiting"]


def test_the_id_of_a_used_hold_does_not_release_a_later_one(journal):
    journal.approvals.approve(attempt(journal)["id"])
    attempt(journal)
    attempt(journal)
    with pytest.raises(AgelError, match="was answered"):
        journal.approvals.approve(1)


def test_an_approval_is_used_by_exactly_one_of_many_processes(journal):
    journal.approvals.approve(attempt(journal)["id"])
    code = f"""
from samples import attempt
from agel.engine.home import Home
from agel.engine.store import Journal
journal = Journal(Home({str(journal.home.root)!r}))
journal.approvals.holds()
print(flush=True), input()
print(attempt(journal)["state"])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    racers = [
        subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parent, **pipes) for _ in range(5)
    ]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write("\n")
    assert sorted(racer.communicate()[0].strip() for racer in racers) == ["approved"] + ["waiting"] * 4


def test_holds_and_unused_approvals_expire(journal, monkeypatch):
    attempt(journal, "approved")
    monkeypatch.setattr(approvals, "HOLD_SECONDS", 0)
    journal.approvals.approve(1)
    attempt(journal, "unanswered")
    assert journal.approvals.holds() == []
    with pytest.raises(AgelError, match="expired"):
        journal.approvals.approve(2)
    assert attempt(journal, "approved")["state"] == "waiting"


def test_a_denial_stands_until_that_conversations_person_speaks(journal):
    journal.approvals.deny(attempt(journal)["id"])
    journal.approvals.lift_denials("another chat")
    assert attempt(journal)["state"] == "denied"
    journal.approvals.lift_denials("chat")
    assert attempt(journal)["state"] == "waiting"


def test_a_person_who_meets_a_jobs_denial_can_lift_it(journal):
    journal.approvals.deny(attempt(journal, session="cron_ab12_20270101_030000")["id"])
    assert attempt(journal, session="chat")["state"] == "denied"
    journal.approvals.lift_denials("chat")
    assert attempt(journal, session="chat")["state"] == "waiting"


def test_a_block_cannot_be_approved(journal):
    with pytest.raises(AgelError, match="`block`"):
        journal.approvals.approve(journal.now(Sample(verdict="block"), None), always=True)
    assert not journal.granted("key")


def test_the_commands_grant_list_and_revoke(journal, monkeypatch, capsys):
    def agel(*words):
        return main(list(words)), "".join(capsys.readouterr())

    monkeypatch.setenv("HERMES_HOME", str(journal.home.root))
    assert agel("approve", "1") == (1, "agel: There is no hold or decision 1.\n")
    assert not journal.home.store.exists()
    attempt(journal)
    assert "cat .env  [held]" in agel("log")[1]
    assert agel("approve", "1", "--always")[0] == 0
    assert (journal.granted("key"), journal.granted("other")) == (True, False)
    assert [grant["summary"] for grant in json.loads(agel("grants", "--json")[1])] == ["cat .env"]
    assert [agel("revoke", "1")[0], agel("revoke", "1")[0], agel("deny", "1")[0]] == [0, 1, 1]
    assert not journal.granted("key")


def test_a_denial_stays_with_its_conversation(journal):
    journal.approvals.deny(attempt(journal, session="first")["id"])
    attempt(journal, session="second")
    journal.approvals.lift_denials("second")
    assert attempt(journal, session="first")["state"] == "denied"


def test_a_decision_that_was_never_held_releases_nothing(journal):
    attempt(journal)
    with pytest.raises(AgelError, match="never held"):
        journal.approvals.approve(journal.now(Sample("cat .env", "ask"), None))
