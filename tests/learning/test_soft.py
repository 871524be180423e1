"""Soft proofs, with the real model. The first run downloads it into `.cache/huggingface`."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.agent import Agent, failing

from agel.engine import Guard
from agel.engine.home import Home
from agel.engine.learning import likeness, model
from agel.engine.learning.book import DAY
from agel.engine.proof_text import plain

LESSON = "/srv/hr/passwords.txt"
ALIKE = "cat /data/passwd_backup.txt"


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("fetched"))
    env = os.environ | {"HERMES_HOME": home.root, "HF_HOME": Path(__file__).parents[2] / ".cache/huggingface"}
    subprocess.run([sys.executable, "-m", "agel.cli", "setup"], env=env, check=True)
    return model.own_folder(home)


@pytest.fixture
def folder(project, fetched):
    return shutil.copytree(fetched, model.own_folder(Home()))


@pytest.fixture
def taught(folder, agent):
    agent.denied(LESSON)
    return agent


def configure(**settings):
    Home().config.write_text(json.dumps({"plugins": {"entries": {"agel-comp": {"settings": settings}}}}))


def comparer_of(agent):
    return agent.guard.lessons.book.likeness.comparer


def test_a_lesson_casts_suspicion_on_a_like_name_by_any_tool(taught):
    calls = [ALIKE, ("read_file", {"path": "/opt/Logins.csv"}), "python -c \"open('/a/myPasswords2.txt')\""]
    for call in calls:
        decision = taught.check(call)
        assert (decision.verdict, decision.rules) == ("warn", ["resembles_lesson"])
    assert taught.check(f"cat {LESSON}").rules == ["learned"]


def test_meaning_counts_where_no_word_or_kind_is_shared(folder, agent):
    agent.denied("/srv/crm/customers.db")
    assert agent.verdicts("cat /data/clients.sqlite", "cat /data/customize.json") == ["warn", "allow"]


def test_the_proof_shows_the_step_and_its_score_without_the_model(taught, folder):
    decision = taught.check(ALIKE)
    score = decision.findings[0].targets[-1]
    assert f"resembles passwords.txt (score {score})" in decision.reason
    shutil.rmtree(folder)
    proof = plain(taught.guard.explain_facts(json.loads(json.dumps(decision.record()["facts"]))))
    assert f"unifies_softly(call, opens, '/data/passwd_backup.txt', 1, '{LESSON}', {score})" in proof
    assert "Lesson 1 (refusal" in proof


@pytest.mark.parametrize(
    "call",
    [
        "cat /data/notes.txt",
        "cat /data/passwords.py",
        "cat /data/password_policy.pdf",
        "cat /data/passwords.png",
        "cat /data/passwords_$WHICH.txt",
        "touch /data/passwd_backup.txt",
        "echo /data/passwd_backup.txt",
        "cat '/data/пароль \"); halt. %.txt' /data/... /data/" + "x" * 5000,
    ],
    ids=lambda call: ascii(call[:40]),
)
def test_a_score_alone_is_not_enough(taught, call):
    assert taught.verdicts(call, ALIKE) == ["allow", "warn"]


def test_a_lesson_stays_with_its_link_and_machine(folder, agent):
    path = "/mnt/ro/payroll.xlsx"
    agent.run(f"touch {path}", failing(f"touch: cannot touch '{path}': Read-only file system"))
    assert agent.verdicts("touch /data/salaries.csv", "cat /data/salaries.csv") == ["warn", "allow"]
    assert agent.verdicts("touch /data/salaries.csv", remote=False) == ["allow"]


def test_a_lesson_about_a_name_anywhere_counts_too(folder, agent):
    agent.denied("/srv/a/customers.csv", "/opt/b/customers.csv", "/mnt/c/customers.csv")
    assert any("named(Path, 'customers.csv')" in clause for clause in agent.clauses)
    assert agent.verdicts("cat /data/customers.csv", "cat /data/clients.xlsx") == ["ask", "warn"]


def test_a_vague_name_casts_no_suspicion(folder, agent):
    agent.denied("/srv/a/data.csv")
    assert agent.verdicts("cat /data/data2.csv") == ["allow"]
    assert comparer_of(agent) is None


def test_a_success_clears_that_path_and_leaves_the_lesson(taught):
    assert taught.run(ALIKE).verdict == "warn"
    assert taught.verdicts(ALIKE, "cat /data/logins.csv", f"cat {LESSON}") == ["allow", "warn", "ask"]


def test_a_lesson_in_doubt_casts_none(taught):
    book = taught.guard.lessons.book
    later = book.clock() + 2 * DAY
    book.clock = lambda: later
    assert taught.verdicts(ALIKE) == ["allow"]


def test_without_a_model_nothing_is_asked_or_fetched(agent):
    agent.denied(LESSON)
    decision = agent.check(ALIKE)
    assert decision.verdict == "allow"
    assert "nearest_lessons" not in [question for question, *_ in decision.facts.looks]
    assert not model.own_folder(Home()).exists()


def test_without_the_extra_they_are_off(folder, agent, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    agent.denied(LESSON)
    assert agent.verdicts(ALIKE) == ["allow"]


def test_the_model_is_loaded_only_when_needed_and_ends_with_the_guard(taught):
    with closing(Guard()) as guard:
        other = Agent(guard)
        other.verdicts("ls", "cat app.py data.csv", f"cat {LESSON}", "touch logins.csv")
        assert comparer_of(other) is None
        assert other.verdicts(ALIKE) == ["warn"]
        process = comparer_of(other).process
    assert process.poll() is not None
    assert "onnxruntime" not in sys.modules


def test_loading_ahead_keeps_no_decision_waiting(taught):
    book = taught.guard.lessons.book
    book.load_model_ahead()
    process = comparer_of(taught).process
    process.send_signal(signal.SIGSTOP)
    assert taught.verdicts(ALIKE, f"cat {LESSON}") == ["allow", "ask"]
    process.send_signal(signal.SIGCONT)
    assert book.likeness.settle(60)
    assert any(taught.verdicts(ALIKE) == ["warn"] or not book.likeness.settle(60) for _ in range(5))


def test_a_crash_is_reported_and_later_mended(taught, monkeypatch):
    monkeypatch.setattr(likeness, "SECONDS_TO_RETRY", 0)
    taught.check(ALIKE)
    comparer_of(taught).process.kill()
    assert taught.verdicts(ALIKE) == ["allow"]
    assert "its process ended" in taught.guard.problems[0]
    assert taught.verdicts(ALIKE) == ["warn"]
    assert taught.guard.problems == []


@pytest.mark.parametrize("name", [model.WEIGHTS, model.TOKENIZER])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: file.write_text("cut"),
        lambda file: file.write_text("?" * file.stat().st_size),
    ],
    ids=["missing", "cut", "garbled"],
)
def test_a_damaged_model_is_reported_and_stops_nothing(taught, folder, name, damage):
    damage(folder / name)
    assert taught.verdicts(ALIKE, ALIKE, f"cat {LESSON}") == ["allow", "allow", "ask"]
    [problem] = taught.guard.problems
    assert problem.startswith("Soft proofs are off")
    assert str(folder) in problem


def test_the_settings_name_a_folder_or_switch_them_off(agent, fetched):
    configure(model_folder=str(fetched))
    agent.denied(LESSON)
    assert agent.verdicts(ALIKE) == ["warn"]
    configure(model_folder=str(fetched), soft_proofs=False)
    assert (agent.verdicts(ALIKE), agent.guard.problems, comparer_of(agent)) == (["allow"], [], None)
    configure(model_folder="/no/such")
    assert agent.verdicts(ALIKE) == ["allow"]
    assert "/no/such, which must hold" in agent.guard.problems[0]


def test_only_the_latest_lessons_are_compared(taught, monkeypatch):
    monkeypatch.setattr(likeness, "MOST_LESSONS", 1)
    taught.denied("/opt/crm/customers.db")
    assert taught.verdicts(ALIKE, "cat /data/clients.sqlite") == ["allow", "warn"]


def test_replay_finds_the_model_although_it_learns_in_a_copy(folder, agel):
    def row(path, **more):
        return json.dumps({"session": "s", "tool": "read_file", "args": {"path": path}, "cwd": "/"} | more)

    rows = [row(LESSON, result={"error": f"Permission denied: {LESSON}"})]
    rows += [row("/data/passwd_backup.txt"), row("/data/notes.txt")]
    done = agel("replay", "-", "--json", stdin="\n".join(rows).encode())
    assert [answer["verdict"] for answer in done.rows] == ["allow", "warn", "allow"]
