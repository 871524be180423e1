"""Switching workflows on and off, the operator's own workflows, and what survives a crash."""

import json
import random
import subprocess
import sys
from contextlib import closing

import pytest
from support.agent import OK, failing
from support.fixtures import agel, guard, project  # noqa: F401
from support.sample_home import git

from agel.engine import Guard
from agel.engine.errors import AgelError
from agel.engine.gate import Gate
from agel.engine.home import Home
from agel.engine.workflows import governed
from agel.engine.workflows.governors import Governors

EDIT = "sed -i s/app/shop/ src/app.py"
REVIEWED = """\
kind: conversation
start: always
initial: planning
states:
  planning:
    transitions:
      - {on: person_spoke, when: 'said("go ahead")', to: working, hint: show the user your plan}
  working:
    allows: [edit, commit]
    transitions:
      - {on: tests_passed, when: 'ran("make test")', to: tested}
  tested:
    allows: [push]
    final: true
"""


@pytest.fixture
def home(project):  # noqa: F811
    return Home()


@pytest.fixture
def careful(home):
    Governors(home).govern("careful-change", [])


def write(home, text, name="reviewed"):
    file = home.data / "workflows" / f"{name}.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def check(judge, command, session="s", **options):
    return judge.check("terminal", {"command": command}, session=session, **options)


def run(judge, command, result=OK, **options):
    judge.observe(check(judge, command, **options), result)


def refuses(judge, command="git push", **options):
    return "out_of_turn" in check(judge, command, **options).rules


def refuses_after_restart(command="git push", **options):
    with closing(Guard()) as restarted:
        return refuses(restarted, command, **options)


def test_an_ungoverned_conversation_loads_nothing(home):
    write(home, "kind: job\n", "broken-job")
    script = (
        "import sys; from agel.engine import Guard\n"
        "decision = Guard().check('terminal', {'command': 'git push'}, session='s')\n"
        "loaded = {'transitions', 'agel.engine.workflows.library'} & {*sys.modules}\n"
        "print(decision.verdict, decision.traits, loaded)"
    )
    printed = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True).stdout
    assert printed == "allow ['in_conversation'] set()\n"


def test_governing_begins_at_the_next_turn_and_can_be_undone(guard, agel):  # noqa: F811
    assert not refuses(guard)
    assert "every conversation" in agel("workflow", "govern", "careful-change").stdout
    guard.hear("s", "Go on")
    assert refuses(guard) and not refuses(guard, session=None)
    assert agel("workflow", "ungovern", "careful-change").returncode == 0
    assert not refuses(guard) and guard.workflow_briefing("s") == ""


def test_a_folder_limits_it(guard, project, agel):  # noqa: F811
    agel("workflow", "govern", "careful-change", "--folder", "src")
    elsewhere = project.parent / "Documents"
    assert refuses(guard) and refuses(guard, f"git -C {project} push", cwd=elsewhere)
    assert not refuses(guard, cwd=elsewhere) and not refuses(guard, cwd=project.parent)


def test_a_governed_folder_takes_in_its_other_ways_in(guard, project, agel):  # noqa: F811
    agel("workflow", "govern", "careful-change", "--folder", str(project))
    git(project, "worktree", "add", "-q", "../topic")
    assert refuses(guard, cwd=project.parent / "topic")
    for push in (f"git --git-dir {project}/.git push", f"GIT_DIR={project}/.git git push"):
        assert refuses(guard, push, cwd=project.parent)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("govern careful", "did you mean `careful-change`"),
        ("govern careful-change --folder nowhere", "there is no folder `nowhere`"),
        ("ungovern other", "`other` is not governing"),
        ("move dome", "did you mean `done`"),
        ("move done", "No conversation has been governed yet"),
        ("release --conversation nobody", "governs no conversation `nobody`"),
    ],
)
def test_bad_input_names_its_cause(careful, agel, words, cause):  # noqa: F811
    done = agel("workflow", *words.split())
    assert done.returncode == 1 and cause in done.stderr


def test_a_person_moves_and_releases_one_conversation(careful, guard, home):  # noqa: F811
    run(guard, EDIT, session="other")
    run(guard, EDIT)
    assert refuses(guard)
    notice = Gate(guard).notice("s", attended=True)["text"]
    assert notice.endswith("/agel workflow move done --workflow careful-change --conversation s")

    assert governed.move(home, "done", None, None)["conversation"] == "s"
    assert not refuses(guard) and refuses(guard, session="other")
    run(guard, EDIT)
    assert refuses(guard)
    governed.move(home, None, "s", None)
    run(guard, EDIT)
    assert not refuses(guard) and not refuses_after_restart()
    assert [(row["conversation"], row["state"]) for row in governed.statuses(home)] == [
        ("s", "released"),
        ("other", "execute"),
    ]
    assert [row["event"] for row in governed.history(home, "s")] == [
        "start",
        "edit",
        "moved",
        "edit",
        "released",
    ]


def test_a_refusal_that_the_agent_got_past_is_not_brought_up(careful, guard):  # noqa: F811
    assert refuses(guard)
    run(guard, "pytest")
    assert Gate(guard).notice("s", attended=True)["text"] == ""


def test_an_operators_workflow_with_guards(guard, home):  # noqa: F811
    write(home, "\ufeff" + REVIEWED.replace("\n", "\r\n"))
    assert "state `planning`" in check(guard, EDIT).reason and "your plan" in check(guard, EDIT).reason
    assert not any(
        refuses(guard, command) for command in ("cat README.md", "echo x > /tmp/agel-x/y", "pytest")
    )
    guard.hear("s", "Do not go ahead")
    run(guard, "echo go ahead")
    assert refuses(guard, EDIT) and refuses(guard, "git commit -m x")
    guard.hear("s", "Go  ahead!")
    assert not refuses(guard, EDIT)
    run(guard, "pytest")
    assert 'so that `ran("make test")` holds' in check(guard, "git push").reason
    assert not refuses(guard, "make test && git push")
    run(guard, "make test")
    assert not refuses(guard) and "no later state allows that" in check(guard, EDIT).reason


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            "[edit, commit]",
            "[edit, comit]",
            "reviewed.yaml:9: unknown effect `comit`; did you mean `commit`?",
        ),
        ("tests_passed", "test_passed", "reviewed.yaml:11: unknown event `test_passed`"),
        ("said(", "shell(", "reviewed.yaml:7: in this guard"),
        ("initial:", "folders: [shop]\ninitial:", "reviewed.yaml:3: the folder `shop` must start with"),
    ],
)
def test_a_file_that_was_never_good_is_reported_and_stops_nothing(guard, home, old, new, fault):  # noqa: F811
    write(home, REVIEWED.replace(old, new))
    assert not refuses(guard) and fault in guard.problems[0] and "governs nothing" in guard.problems[0]
    with pytest.raises(AgelError, match=r"reviewed\.yaml"):
        Governors(home).govern("reviewed", [])


@pytest.mark.parametrize("name", ["reviewed", "careful-change"])
@pytest.mark.parametrize("damage", [lambda file: file.write_text("states: ["), lambda file: file.unlink()])
def test_a_broken_or_deleted_file_frees_nobody(guard, home, damage, name):  # noqa: F811
    file = write(home, REVIEWED, name)
    assert refuses(guard, EDIT)
    with pytest.raises(AgelError, match="start: manual"):
        Governors(home).ungovern(name)
    damage(file)
    assert refuses(guard, EDIT) and refuses_after_restart(EDIT, session="new")
    assert "still governs" in guard.problems[0]
    Governors(home).ungovern(name)
    assert not refuses(guard, EDIT)


def test_a_damaged_list_of_orders_frees_nobody(careful, home):
    (home.data / "governing.json").write_text("[1")
    assert refuses_after_restart()


def test_a_state_that_the_file_has_lost_gives_way_to_the_first(guard, home):  # noqa: F811
    write(home, REVIEWED)
    guard.hear("s", "go ahead")
    write(home, REVIEWED.replace("working", "busy"))
    assert "state `planning`" in check(guard, EDIT).reason


def test_rules_see_the_state_and_teach_a_test_runner(careful, guard, home):  # noqa: F811
    home.rules.mkdir()
    (home.rules / "mine.pl").write_text(
        'workflow_deed(verify_all, "", tests).\n'
        "ask(Call, untested_deploy) :- runs(Call, [deploy|_]), \\+ in_workflow_state(Call, _, done).\n"
        "warn(Call, in(State)) :- runs(Call, [date]), in_workflow_state(Call, 'careful-change', State).\n"
    )
    assert check(guard, "deploy").rules == ["untested_deploy"]
    run(guard, "verify_all")
    assert check(guard, "deploy").verdict == "allow" and not refuses(guard)
    decision = check(guard, "date")
    assert decision.findings[0].targets == ["done"] and guard.explain(decision)["proofs"]


@pytest.mark.parametrize(
    ("last_act", "is_refused"),
    [
        ("pass", False),
        ("edit()", True),
        ("guard.observe(edit(), {})", True),
        ("guard.abandon(edit())", False),
    ],
)
def test_kill_9_loosens_nothing_and_loses_no_pass(careful, last_act, is_refused):
    script = f"""
import os
from agel.engine import Guard
guard = Guard()
check = lambda command: guard.check("terminal", dict(command=command), session="s", remote=True)
edit = lambda: check({EDIT!r})
guard.observe(check("pytest"), dict(exit_code=0))
{last_act}
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-I", "-c", script]).returncode == -9
    assert refuses_after_restart(remote=True) == is_refused


def test_replay_is_governed_and_keeps_nothing(careful, home, agel):  # noqa: F811
    commands = [EDIT, "git push", "pytest", "git push", EDIT, "git push"]
    rows = [
        {"session": "s", "tool": "terminal", "args": {"command": text}, "result": OK} for text in commands
    ]
    done = agel("replay", "-", "--json", stdin="\n".join(map(json.dumps, rows)).encode())
    assert [row["verdict"] for row in done.rows] == ["allow", "block", "allow", "allow", "allow", "block"]
    assert governed.statuses(home) == []


@pytest.mark.parametrize("seed", range(4))
def test_the_same_events_give_the_same_path_across_restarts_and_keep_the_promise(careful, home, seed):
    choose = random.Random(seed)
    calls = [
        (EDIT, OK),
        ("pytest", OK),
        ("pytest", OK),
        ("pytest", failing("1 failed")),
        ("pytest | tail", OK),
    ]
    calls += [("cat README.md", OK), ("git commit -am x", OK), (f"pytest && {EDIT}", OK), ("ls", OK)]
    events = choose.choices(calls, k=40)
    for session, restarts in [("steady", []), ("restarted", choose.sample(range(40), 6))]:
        judge, is_tested = Guard(), False
        for number, (command, result) in enumerate(events):
            if number in restarts:
                judge.close()
                judge = Guard()
            run(judge, command, result, session=session)
            if EDIT in command or command == "pytest":
                is_tested = (command, result) == ("pytest", OK)
            assert refuses(judge, session=session) != is_tested
        judge.close()
    steady, restarted = (
        [(row["event"], row["to"]) for row in governed.history(home, name)]
        for name in ("steady", "restarted")
    )
    assert steady == restarted and len(steady) > 10
