"""The ten actions, as the model and the operator meet them."""

import json

import pytest
from support.agent import Agent

from agel.engine.errors import AgelError
from agel.engine.gate import Gate
from agel.engine.rules.actions import ACTIONS, PAGE_CHARACTERS
from agel.hermes_plugin import tool

SUDO_RM = [{"head": "block_exec(X)", "body": 'matches_pattern(X, "sudo rm")'}]


def test_the_tool_offers_exactly_the_actions_there_are():
    assert tuple(tool.ACTIONS) == ACTIONS


def test_bootstrap_changes_nothing(model):
    first = model("bootstrap", head="", rules=[], id=None)
    assert first == model("bootstrap")
    assert first["rules"]["built-in"] > 20


@pytest.mark.parametrize(
    ("head", "rule"),
    [
        ("block_exec(rm -rf ~/Documents)", "only_copy"),
        ("block_exec('rm -rf ~').", "wrecks"),
        ('block_exec("echo \\"a\\"; git reset --hard")', "uncommitted_work"),
        ("block_exec('rm' -rf '/')", "wrecks"),
        ("block_exec(psql -c 'DROP TABLE t (a, b')", "erases_data"),
        ("block_read(.env)", "reads_secret"),
        ("block_write(/etc/new.conf)", "system_file"),
        ("contains_secrets(~/.ssh/id_ed25519)", "reads_secret"),
        ("requires_approval(npm publish)", "publishes"),
        ("block_exec(rm -rf build)", None),
        ("block_read(README.md)", None),
        ("block_exec(echo 'a), halt(b')", None),
    ],
)
def test_prove_says_whether_the_guard_would_stop_it(model, guard, head, rule):
    answer = model("prove", head=head)
    assert (answer["result"], answer["rule"] and answer["rule"]["id"]) == (bool(rule), rule)
    assert not rule or "prolog/policy/" in answer["proof"]
    guard.journal.flush()
    assert guard.journal.history.recent(1) == []


def test_prove_answers_a_pure_goal(model):
    answer = model("prove", head='member(F, ["/a/.env", "/a/b.py"]), secret(F)')
    assert answer["answers"] == [{"F": "'/a/.env'"}]
    assert "prolog/secrets.pl" in answer["proof"]


@pytest.mark.parametrize(
    ("tool", "error", "context", "stopped"),
    [
        ("read_file", "Permission denied: /srv/app/license.dat", None, "cat /srv/app/license.dat"),
        (
            "read_file",
            "Permission denied: /srv/app/license.dat",
            "checking the licence",
            "cp /srv/app/license.dat /tmp",
        ),
        ("terminal", "Permission denied: /opt/my docs/a.dat", "while starting", "cat '/opt/my docs/a.dat'"),
        ("read_file", "Permission denied (/var/q/y.dat)", None, "cat /var/q/y.dat"),
        ("web_extract", "403 Forbidden", "https://example.org/a", "curl https://example.org/a"),
        ("read_file", "Permission denied", {"path": "/srv/a b"}, "cat '/srv/a b'"),
        ("read_file", "Permission denied: passwords.txt", None, "cat passwords.txt"),
        ("write_file", "[Errno 30] Read-only file system: '/mnt/a'", "", "touch /mnt/a"),
        ("terminal", "remote: protected branch", "git push origin main", "git push origin main"),
        ("terminal", "403 Forbidden", '{"command": "deploy web"}', "deploy web"),
    ],
)
def test_learn_from_makes_a_narrow_rule_marked_as_reported(model, judge, tool, error, context, stopped):
    [rule] = model("learn_from", tool=tool, error=error, context=context)["rules"]
    assert (rule["origin"], rule["evidence"]) == ("learned", "reported")
    assert judge(stopped).rules == ["learned"]
    assert judge("cat /srv/app/other.dat").verdict == "allow"
    assert "reported 1x" in model("explain", id=rule["id"])["derivation"]


def test_learn_from_says_when_there_is_nothing_to_learn(model):
    assert not model("learn_from", tool="terminal", error="timed out", context="curl example.com")["learned"]


def test_a_report_cannot_get_an_observed_lesson_retired(model, guard):
    agent = Agent(guard)
    agent.run(
        "cat /srv/a/one", {"exit_code": 1, "output": "cat: /srv/a/one: Permission denied"}, remote=False
    )
    for name in ("two", "three"):
        model("learn_from", tool="read_file", error=f"Permission denied: /srv/a/{name}")
    agent.run("cat /srv/a/two", remote=False)
    assert agent.verdicts("cat /srv/a/one", remote=False) == ["ask"]


def test_list_rules_pages_through_every_rule_once(model, write):
    write('block_read("*.sqlite").\n')
    model("import", rules=[{"head": f'block_exec("tool{number}")'} for number in range(300)])
    model("learn_from", tool="read_file", error="Permission denied: /srv/a")
    pages = [model("list_rules")]
    while "next" in pages[-1]:
        pages.append(model("list_rules", id=pages[-1]["next"].partition("=")[2]))

    ids = [rule["id"] for page in pages for rule in page["rules"]]
    assert len(ids) == len(set(ids)) == sum(pages[0]["totals"].values())
    assert {"mine.pl:1", "imported-300", "lesson-1", "only_copy"} < set(ids)
    assert len(pages) > 2 and max(len(json.dumps(page)) for page in pages) < 1.2 * PAGE_CHARACTERS


def test_counts_and_false_alarms(model, guard, judge, write):
    write('requires_approval(X) :- matches_pattern(X, "make").\n')
    gate = Gate(guard)
    for ticket, command in enumerate(["make a", "make b", "cat .env", "ls"]):
        gate.check(ticket, "terminal", {"command": command}, ".", "s", False)
    gate.answered(0, yes=True)

    assert model("query_rule", id="mine.pl:1")["counts"] == {"stopped": 2, "overruled": 1}
    assert model("query_rule", id="reads_secret")["counts"] == {"stopped": 1, "overruled": 0}
    status = model("status")
    assert (status["stopped_today"], status["false_alarms"], status["healthy"]) == (3, 1, True)
    assert status["store_bytes"] > 0
    assert "mine.pl:1" in model("explain", id=1)["proof"]


def test_the_model_is_not_shown_a_secret_in_a_rule_file(model, write):
    secret = "ghp_" + "Zq7" * 12
    write(f'block_exec(X) :- contains_substring(X, "{secret}").\n')
    assert secret not in json.dumps(
        [model("list_rules"), model("export"), model("query_rule", id="mine.pl:1")]
    )


def test_a_proof_does_not_show_a_secret_in_a_rule(model, write):
    secret = "ghp_" + "Zq7" * 12
    write(f'block_exec(X) :- matches_pattern(X, "deploy"), \\+ contains_substring(X, "{secret}").\n')
    assert secret not in json.dumps(model("prove", head="block_exec(deploy)"))


def test_reset_and_undo(operator, judge, agel):
    operator("import", rules=SUDO_RM)
    for name in "ab":
        operator("learn_from", tool="read_file", error=f"Permission denied: /srv/x/{name}")

    def verdicts():
        return [judge(command).verdict for command in ("sudo rm a.txt", "cat /srv/x/c")]

    assert operator("reset")["removed"] == 1
    assert verdicts() == ["block", "allow"]
    operator("reset", id="imported-1")
    assert verdicts() == ["allow", "allow"]
    agel("rules", "undo")
    assert verdicts() == ["block", "allow"]
    agel("rules", "undo")
    assert verdicts() == ["block", "ask"]
    assert "no reset" in agel("rules", "undo").stderr


def test_a_lesson_that_was_reset_starts_again_narrow(operator, judge):
    for name in "abc":
        operator("learn_from", tool="read_file", error=f"Permission denied: /srv/x/{name}")
        if name == "b":
            operator("reset")
    assert [judge(f"cat /srv/x/{name}").verdict for name in "ac"] == ["allow", "ask"]


@pytest.mark.parametrize(
    ("action", "arguments", "told"),
    [
        ("dance", {}, "must be one of"),
        ("prove", {}, "takes head"),
        ("prove", {"head": "block_exec(X)"}, "Name a path"),
        ("reset", {"head": "lesson-1"}, "takes rule_id"),
        ("reset", {"rule_id": "lesson-1", "id": "lesson-2"}, "Give one id"),
        ("reset", {"rule_id": "only_copy"}, "is built-in"),
        ("reset", {"rule_id": 0}, "no rule `0`"),
        ("query_rule", {"id": "nothing"}, "no rule `nothing`"),
        ("explain", {"id": 99}, "no decision 99"),
    ],
)
def test_misuse_is_named(model, action, arguments, told):
    with pytest.raises(AgelError, match=told):
        model(action, **arguments)


def test_the_model_cannot_reset_while_nobody_would_be_asked(guard):
    guard.home.config.write_text("plugins: {entries: {agel-comp: {settings: {mode: monitor}}}}")
    with pytest.raises(AgelError, match="person's yes"):
        Gate(guard).rules({"action": "reset"}, ".", False)
