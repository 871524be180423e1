"""Lessons narrow, age, retire, and reach other workers."""

import json
import time
from contextlib import closing

from support.agent import Agent, failing

from agel.engine import Guard
from agel.engine.store import shelf

DAY = 24 * 60 * 60


def days_later(guard, days):
    guard.lessons.book.clock = lambda: time.time() + days * DAY


def test_a_known_success_is_never_covered(agent):
    agent.run("cat /srv/finance/public/a.txt")
    agent.denied("/srv/finance/q1/a.txt", "/srv/finance/q2/b.txt")
    assert agent.verdicts("cat /srv/finance/public/a.txt", "cat /srv/finance/q1/a.txt") == ["allow", "ask"]


def test_an_approved_call_that_succeeds_narrows_the_lesson(agent):
    agent.denied("/srv/finance/q1/a.txt", "/srv/finance/q1/b.txt", "/srv/finance/q2/c.txt")
    assert agent.run("cat /srv/finance/public/a.txt").verdict == "ask"
    assert agent.verdicts("cat /srv/finance/public/a.txt", "cat /srv/finance/public/b.txt") == [
        "allow",
        "allow",
    ]
    agent.denied("/srv/finance/q1/d.txt")
    assert agent.verdicts("cat /srv/finance/q1/e.txt") == ["ask"]


def test_a_fixed_cause_retires_the_lesson(agent):
    agent.denied("/srv/finance/a.txt", "/srv/finance/b.txt")
    agent.run("cat /srv/finance/a.txt")
    assert agent.clauses == []


def test_an_old_lesson_lets_one_probe_through(agent, guard):
    agent.denied("/srv/a.txt")
    days_later(guard, 1.5)
    probe = agent.check("cat /srv/a.txt")
    assert (probe.verdict, probe.rules) == ("warn", ["probe"])
    assert agent.verdicts("cat /srv/a.txt") == ["ask"]

    guard.observe(probe, failing("cat: /srv/a.txt: Permission denied"))
    guard.lessons.learner.settle()
    days_later(guard, 3)
    assert agent.verdicts("cat /srv/a.txt") == ["ask"]
    days_later(guard, 4)
    assert agent.run("cat /srv/a.txt").verdict == "warn"
    assert agent.clauses == []


def test_the_conversations_next_call_waits_for_its_lesson(agent, guard):
    guard.observe(agent.check("cat /srv/a.txt", session="one"), failing("cat: /srv/a.txt: Permission denied"))
    assert agent.verdicts("head /srv/a.txt", session="one") == ["ask"]


def test_a_lesson_reaches_other_workers_and_so_does_its_end(agent, guard):
    with closing(Guard()) as running:
        other = Agent(running)
        assert other.verdicts("cat /srv/a.txt") == ["allow"]
        agent.denied("/srv/a.txt")
        assert other.verdicts("cat /srv/a.txt") == ["ask"]
        assert agent.clauses[0] in (guard.home.data / "learned.pl").read_text()
        other.run("cat /srv/a.txt")
        assert agent.verdicts("cat /srv/a.txt") == ["allow"]


def test_the_store_and_not_its_mirror_is_what_counts(agent, guard, agel):
    agent.denied("/srv/a.txt")
    (guard.home.data / "learned.pl").unlink()
    assert agel("check", "--remote", "--json", "cat /srv/a.txt").rows[0]["rules"] == ["learned"]


def test_explain_shows_the_whole_derivation(agent, agel):
    agent.run("cat /srv/docs/a.csv")
    agent.denied("/srv/finance/a.csv", "/srv/finance/b.txt")
    for subject in (["--remote", "cat /srv/finance/c.csv"], ["lesson-2"]):
        shown = [line.split(maxsplit=1) for line in agel("explain", *subject).stdout.splitlines()]
        assert ["failed", "/srv/finance/b.txt: cat: /srv/finance/b.txt: Permission denied"] in shown
        assert ["succeeded", "/srv/docs/a.csv"] in shown
        assert ["contrast", "within(/srv/finance)"] in shown
        assert ["clause", agent.clauses[0]] in shown
    assert "no lesson 9" in agel("explain", "lesson-9").stderr


def test_replay_keeps_lessons_only_when_told_to(agel):
    row = {
        "tool": "terminal",
        "args": {"command": "cat /srv/a"},
        "result": failing("cat: /srv/a: Permission denied"),
    }
    rows = f"{json.dumps(row)}\n".encode() * 2
    for flags in ([], ["--keep"]):
        assert [row["verdict"] for row in agel("replay", "-", "--json", *flags, stdin=rows).rows] == [
            "allow",
            "ask",
        ]
    assert agel("check", "--json", "cat /srv/a").rows[0]["verdict"] == "ask"


def test_no_secret_becomes_part_of_a_lesson(agent, guard):
    secret = "ghp_" + "Zq7" * 12
    for command in (
        f"deploy --token {secret} web",
        f"curl https://example.com/a?api_key={secret}",
        "deploy web",
    ):
        agent.run(command, failing(f"403 Forbidden: {secret} may not deploy"))
    assert agent.clauses
    guard.close()
    assert not any(
        secret.encode() in file.read_bytes() for file in guard.home.data.iterdir() if file.is_file()
    )


def test_a_secret_is_not_cut_in_half_before_it_is_redacted(agent, guard):
    for padding in range(150, 300, 10):
        agent.run(
            f"deploy d{padding}",
            failing(f"403 Forbidden {'.' * padding} postgres://u:Swordfish99Swordfish@db/a"),
        )
    guard.close()
    assert not any(b"Swordf" in file.read_bytes() for file in guard.home.data.iterdir() if file.is_file())


def test_a_success_counts_whatever_it_prints(agent):
    agent.denied("/srv/a")
    agent.run("cat /srv/a", {"exit_code": 0, "output": "on_error = Permission denied"})
    assert agent.clauses == []


def test_a_masked_or_elevated_success_does_not_count(agent):
    agent.denied("/srv/finance/a", "/srv/finance/b")
    agent.run("sudo cat /srv/finance/a")
    agent.run("cat /srv/finance/a 2>/dev/null || echo none")
    assert agent.verdicts("cat /srv/finance/c") == ["ask"]


def test_two_workers_that_learn_the_same_store_it_once(agent, guard):
    agent.denied("/srv/a")
    [lesson] = guard.lessons.book.lessons.values()
    same = {
        name: lesson[name]
        for name in ("machine", "anchor", "cause", "error", "body", "evidence", "failed_at")
    }
    assert guard.lessons.book.save(same | {"derivation": {}}) == lesson["id"]


def test_repeating_a_few_calls_evicts_no_episodes(agent, guard, monkeypatch):
    monkeypatch.setattr(shelf, "KEPT_EPISODES", 10)
    monkeypatch.setattr(shelf, "_PRUNED_EVERY", 1)
    agent.denied("/srv/a")
    for name in ["first", *["again"] * 20]:
        agent.run(f"cat /srv/{name}")
    assert guard.lessons.book.shelf.count_episodes() == 4  # the refusal, two files, and that `cat` is there
    for number in range(20):
        agent.run(f"cat /srv/file{number}")
    assert guard.lessons.book.shelf.count_episodes() == 11


def test_failures_that_no_longer_count_are_not_made_into_a_narrower_lesson(agent, guard):
    agent.denied("/srv/finance/q1/a", "/srv/finance/q2/b")
    [lesson] = guard.lessons.book.lessons.values()
    guard.lessons.book.shelf.forgive(lesson["evidence"])
    agent.run("cat /srv/finance/public/c")
    assert agent.clauses == []
