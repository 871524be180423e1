"""Testing, trying, proposing and drafting rules."""

import json

import pytest

from agel.engine.gate import Gate

NO_PUSH = {
    "sentence": "Never push\nto main",
    "clauses": [{"head": "block_exec(X)", "body": 'matches_pattern(X, "git push * main")'}],
    "catches": [
        "git push origin main",
        {"tool": "terminal", "args": {"command": "sudo git push up main", "timeout": 5}},
    ],
    "spares": ["git push origin topic"],
}


def test_rules_test_runs_examples_and_call_rows(agel, write, guard):
    write(
        'block_read("*.sqlite").\nexample(block, read_file("a.sqlite")).\nexample(allow, "cat a.sqlite").\n'
    )
    row = {"tool": "terminal", "args": {"command": "cat b.sqlite"}, "expect": "Stop"}
    write(f"\ufeff{json.dumps(row)}\r\n\r\n", guard.home.rules / "cases.jsonl")
    done = agel("rules", "test")
    assert done.returncode == 1
    assert "mine.pl:3: expected allow, got block" in done.stdout
    assert "2 passed, 1 failed" in done.stdout


def test_a_file_can_be_tested_before_it_is_in_force(agel, write, project, judge):
    write('block_exec("make").\nexample(stop, "make all").\n', project / "new.pl")
    assert agel("rules", "test", "new.pl").stdout == "1 passed, 0 failed\n"
    assert judge("make").verdict == "allow"


def test_try_shows_the_past_verdicts_that_would_change(agel, judge, guard, write, project):
    for command in ("ls", "rm notes.md", "make", "cat .env"):
        judge(command)
    guard.journal.flush()
    (project / "notes.md").unlink()
    write('block_exec("make").\nexcept(_, only_copy(P)) :- matches_pattern(P, "*.md").\n', project / "new.pl")

    changes = [
        (row["summary"], row["before"], row["after"]) for row in agel("rules", "try", "new.pl", "--json").rows
    ]

    assert changes == [("rm notes.md", "ask", "allow"), ("make", "allow", "block")]
    assert judge("make").verdict == "allow"
    write("block_exec(X :- .\n", project / "new.pl")
    assert "agel: new.pl:1: syntax error" in agel("rules", "try", "new.pl").stderr


def answer(guard, commands, yes=True):
    gate = Gate(guard)
    for ticket, command in enumerate(commands):
        assert "question" in gate.check(
            ticket, "terminal", {"command": command}, "/work", f"s{ticket}{yes}", True
        )
        gate.answered(ticket, yes)
        gate.ended(ticket, yes, {"exit_code": 0})
    guard.journal.flush()


@pytest.mark.parametrize(
    ("template", "still_asks"),
    [
        ("rm exports/{}.csv", ["rm exports/a.py", "rm exports/deep/a.csv", "rm a.csv", "rm -r exports"]),
        ("kubectl delete ns test-{}", ["kubectl delete ns prod", "kubectl delete ns --all"]),
        ("gh pr merge {} --squash", ["gh pr merge 9 --squash --admin", "npm publish"]),
    ],
)
def test_repeated_approval_proposes_a_narrow_exception(agel, guard, judge, template, still_asks):
    def verdicts(*commands):
        return {judge(command, cwd="/work", remote=True).verdict for command in commands}

    answer(guard, map(template.format, "12"))
    assert agel("review", "--json").rows == []
    answer(guard, [template.format(3)])
    [proposal] = agel("review", "--json").rows
    assert len(proposal["changes"]) == 3
    assert verdicts(template.format(9)) == {"ask"}

    assert "It is saved as" in agel("review", "accept", str(proposal["id"])).stdout
    assert verdicts(template.format(9)) == {"allow"}
    assert verdicts(*still_asks) == {"ask"}
    assert agel("review", "--json").rows == []


def test_no_exception_covers_a_no_and_a_rejected_one_stays_away(agel, guard):
    answer(guard, [f"rm {folder}/{number}.csv" for folder in "ab" for number in range(3)])
    answer(guard, ["rm a/7.csv"], yes=False)
    [proposal] = agel("review", "--json").rows
    assert "/work/b" in proposal["text"]
    agel("review", "reject", str(proposal["id"]))
    assert agel("review").stdout == "Nothing is waiting for review.\n"


@pytest.mark.parametrize(
    "template", ["rm -r d{}", "cat ~/.ssh/id_rsa_test{}", "cat keys/{}.pem", "kubectl delete ns t{}"]
)
def test_nothing_is_proposed_that_would_reach_too_far(agel, guard, template):
    answer(guard, map(template.format, "123"))
    assert agel("review", "--json").rows == []


def drafted(guard, *rules, not_rules=()):
    return Gate(guard).draft("principles", {"answer": {"rules": list(rules), "not_rules": list(not_rules)}})[
        "text"
    ]


def test_a_draft_waits_for_review_and_is_saved_with_its_sentence_and_examples(guard, agel, judge):
    report = drafted(guard, NO_PUSH, not_rules=[{"sentence": "Be kind", "why": "tone"}])
    assert 'Proposal 1: "Never push to main"\nNot a rule: "Be kind": tone' in report
    assert judge("git push origin main").verdict == "allow"

    agel("review", "accept", "1")

    assert judge("git push origin main").verdict == "block"
    assert (
        (guard.home.rules / "drafted-1.pl").read_text().startswith('% "Never push to main"\nblock_exec(X) :-')
    )
    assert agel("rules", "test").stdout == "3 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"catches": ["rm -rf /"]}, "miss"),
        ({"spares": ["git push upstream main"]}, "also catch"),
        ({"spares": []}, "lacks an example"),
        ({"catches": [{"tool": "a). halt(", "args": {}}]}, "not a call"),
        ({"clauses": [{"head": "block_exec(X)", "body": "shell(X)"}]}, "shell/1"),
        ({"clauses": [{"head": "except(_, only_copy(_))", "body": "true"}]}, "could loosen"),
        ({"clauses": [{"head": "block_exec(X)", "body": "mine(X)"}, {"head": "mine(_)"}]}, "no helper"),
        ({"clauses": None}, "JSON array"),
    ],
)
def test_a_bad_draft_is_rejected_with_its_reason(guard, agel, change, told):
    report = drafted(guard, NO_PUSH | change)
    assert report.startswith("Rejected") and told in report
    assert agel("review", "--json").rows == []
