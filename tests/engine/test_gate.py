import json

import pytest

from agel.engine.gate import Gate


@pytest.fixture
def gate(guard):
    return Gate(guard)


@pytest.fixture
def check(gate, project):
    return lambda ticket, tool, **args: gate.check(ticket, tool, args, str(project), "s", False)


@pytest.mark.parametrize("args", [{"action": "log", "session_id": "proc_1"}, {"action": "list"}])
def test_a_background_search_is_screened_when_its_output_is_fetched(gate, check, args):
    check(1, "terminal", command="grep -r KEY .", background=True)
    gate.ended(1, True, json.dumps({"session_id": "proc_1", "exit_code": 0}))
    assert check(2, "process", **args) == {"screen": True}
    gate.ended(2, True, result := json.dumps({"output": "./.env:API_KEY=placeholder"}))
    assert gate.screen(2, result) == {"result": '{"output": "./.env:[redacted]"}'}
    assert check(3, "process", action="log", session_id="proc_2") == {}


def test_the_prompt_for_a_write_shows_a_short_redacted_excerpt(check):
    content = "10.0.0.1 shop\nPASSWORD=hunter2\n" + "x" * 1000
    question = check(1, "write_file", path="/etc/hosts", content=content)["question"]
    assert "writes: 10.0.0.1 shop\\nPASSWORD=[redacted]" in question
    assert len(question) < 600
    assert "walnut" not in check(2, "write_file", path=".env", content="FLAVOUR=walnut")["question"]


def test_a_broken_rule_file_is_told_once(gate, guard):
    guard.home.rules.mkdir(parents=True)
    (guard.home.rules / "mine.pl").write_text("block_exec(")
    told = ["mine.pl:1" in gate.notice("s", attended)["text"] for attended in (False, False, True, True)]
    assert told == [True, False, True, False]


def test_a_proof_under_todays_rules_says_so(gate, check):
    check(1, "terminal", command="ls")
    assert "today's rules" in gate.why(None)["text"]
    check(2, "terminal", command="cat .env")
    assert "today's rules" not in gate.why(None)["text"]


def test_one_denial_teaches_once_however_often_the_call_is_tried(guard, gate, project):
    def attempt(session):
        gate.turn(session, "Tidy up")
        return gate.check(1, "terminal", {"command": "rm notes.md"}, str(project), session, False)["refusal"]

    attempt("first")
    guard.journal.approvals.deny(1)
    assert all("said no" in attempt(session) for session in ("second", "third"))
    guard.settle()
    assert (guard.lessons.book.shelf.count_episodes(), guard.lessons.book.lessons) == (1, {})
