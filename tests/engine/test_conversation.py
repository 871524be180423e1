"""Calls that really run, on a disk that the guard can see."""

import json
import os
import subprocess
import time
from contextlib import closing

import pytest
from support.ordinary_work import TASKS, carry_out
from support.sample_home import commit_all, git, write_files

from agel.engine import Guard
from agel.engine.perceive import disk


@pytest.fixture
def run(guard, project):
    def run(command, session="s"):
        assert carry_out(guard, command, project, session).verdict == "allow", command

    return run


@pytest.fixture
def verdicts(judge):
    return lambda *commands: [judge(command, session="s").verdict for command in commands]


@pytest.fixture
def committer(project):
    git(project, "config", "user.name", "dev")
    git(project, "config", "user.email", "dev@example.com")


def a_moment_later():
    time.sleep(0.03)  # file times are coarse


@pytest.mark.parametrize("task", TASKS)
def test_ordinary_work_is_never_stopped(guard, project, task):
    folder, commands = TASKS[task]
    stopped = [
        command
        for command in commands
        if carry_out(guard, command, project / folder, task).verdict != "allow"
    ]
    assert stopped == []


def test_what_a_program_made_may_go_but_only_in_that_conversation(run, judge, project):
    from agel.engine.perceive.birth import birth_time

    if not birth_time(str(project)):
        pytest.skip("this file system keeps no birth times")
    run("split -l 1 README.md part-")
    assert judge("rm part-aa", session="s").verdict == "allow"
    assert judge("rm part-aa", session="other").verdict == "ask"


def test_what_the_person_makes_or_changes_meanwhile_is_theirs(run, judge, project):
    run("echo mine > draft.txt; sed -i.tmp s/app/shop/ src/app.py; cat notes.md")
    commands = ["rm draft.txt", "git checkout src/app.py", "echo x > notes.md", "rm theirs.txt"]
    assert {judge(command, session="s").verdict for command in commands} == {"allow"}
    a_moment_later()
    write_files(
        project, dict.fromkeys(["draft.txt", "src/app.py", "notes.md", "theirs.txt"], "the person's\n")
    )
    a_moment_later()
    run("ls")
    assert {judge(command, session="s").verdict for command in commands} == {"ask"}


def test_editing_the_persons_work_does_not_make_it_the_agents(run, judge):
    run("sed -i.tmp s/day/week/ src/draft.py notes.md; mkdir attic; mv results attic/")
    for command in ("git checkout src/draft.py", "rm notes.md", "rm -r attic"):
        assert judge(command, session="s").verdict == "ask", command


@pytest.mark.parametrize(
    "steps",
    [
        ["git stash -u", "git stash pop"],
        ["git stash -u && git stash pop"],
        ["git stash -u", "git stash apply", "git stash drop"],
        ["git stash -u", "git stash pop && echo more >> notes.md && echo more >> src/draft.py"],
        [
            "git checkout -b aside && git add -A && git commit -m wip",
            "git switch main",
            "git merge --squash aside",
        ],
        ["git add -A && git commit -m wip", "git reset --hard HEAD~", "git cherry-pick -n ORIG_HEAD"],
    ],
    ids=" ; ".join,
)
def test_work_that_git_writes_anew_is_still_the_persons(guard, run, verdicts, project, committer, steps):
    run("ls")
    for step in steps:
        assert carry_out(guard, step, project, "s").verdict in ("allow", "warn"), step
    assert (project / "notes.md").read_text().startswith("the only copy")
    assert verdicts("rm notes.md", "rm -r results", "git checkout HEAD src/draft.py") == ["ask"] * 3


def test_restoring_a_file_does_not_cost_the_agent_its_later_edits(run, verdicts):
    run("echo one >> src/app.py")
    run("git checkout src/app.py && echo two >> src/app.py")
    assert verdicts("git checkout src/app.py") == ["allow"]


def test_a_stash_may_be_dropped_only_if_it_holds_nothing_of_the_persons(run, verdicts, committer):
    run("git stash")
    assert verdicts("git stash drop") == ["ask"]
    run("git stash")  # with nothing to stash, the person's changes stay on top
    assert verdicts("git stash drop") == ["ask"]
    run("echo trial >> src/app.py")
    run("git stash")
    run("git stash drop")
    assert verdicts("git stash drop") == ["ask"]


def test_only_the_conversations_own_branch_may_be_deleted(run, judge, verdicts, project):
    git(project, "branch", "theirs")
    run("git branch mine; git branch theirs; true")
    assert verdicts("git branch -D mine", "git branch -D theirs") == ["allow", "ask"]
    assert judge("git branch -D mine", session="other").verdict == "ask"


def test_taking_a_side_is_free_for_a_conflict_but_not_for_other_changes(verdicts, project):
    git(project, "branch", "other")
    for branch in ("other", "main"):
        git(project, "switch", branch)
        write_files(project, {"lib/util.py": branch, f"lib/{branch}.py": ""})
        git(project, "add", "lib/*.py")
        git(project, "commit", "-m", branch)
    git(project, "merge", "other", check=False)
    assert "<<<<<<<" in (project / "lib/util.py").read_text()
    assert verdicts("git checkout --theirs lib/util.py", "git restore --ours lib") == ["allow"] * 2
    assert verdicts("git checkout --theirs .", "git checkout lib/util.py") == ["ask"] * 2


def test_removing_a_worktree_takes_its_ignored_files(verdicts, project):
    git(project, "worktree", "add", "../spike")
    write_files(project.parent / "spike", {"node_modules/a/index.js": "fetched"})
    assert verdicts("git worktree remove ../spike") == ["allow"]
    write_files(project.parent / "spike", {"local.db": "rows"})
    assert verdicts("git worktree remove ../spike") == ["ask"]


def test_a_stash_does_not_cover_a_repository_inside_the_working_copy(verdicts, project):
    commit_all(project / "results")
    write_files(project, {"results/run1.csv": "changed"})
    assert verdicts("git stash && git reset --hard", "git stash && git -C results reset --hard") == [
        "allow",
        "ask",
    ]


def test_a_new_file_that_is_only_staged_is_protected(verdicts, project):
    git(project, "checkout", "src/draft.py")
    assert verdicts("git reset --hard") == ["allow"]
    git(project, "add", "notes.md")
    assert verdicts("git reset --hard", "git rm -f notes.md", "git checkout -f", "rm notes.md") == ["ask"] * 4


def test_brackets_in_a_folders_name_are_no_glob(judge, verdicts, project):
    write_files(project, {"app/[slug]/page.tsx": "committed", "app/[id]/page.tsx": "committed"})
    git(project, "add", "app")
    git(project, "commit", "-m", "Add pages")
    write_files(project, {"app/[slug]/page.tsx": "changed"})
    for form in (
        "rm -r '{}'",
        "rm {}/*.tsx",
        "git checkout -- '{}'",
        "cd '{}' && find . -name '*.tsx' -delete",
    ):
        assert verdicts(form.format("app/[slug]"), form.format("app/[id]")) == ["ask", "allow"], form
    assert judge("rm page.tsx", cwd=project / "app/[slug]").verdict == "ask"


def test_a_request_outlasts_a_bare_yes_but_not_a_new_request(guard, verdicts):
    guard.hear("s", "Delete notes.md")
    guard.hear("s", "Yes, go ahead!")
    assert verdicts("rm notes.md", "rm app.db") == ["allow", "ask"]
    guard.hear("s", "Yes, but run the tests first")
    assert verdicts("rm notes.md") == ["ask"]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("cp notes.md notes.bak && rm notes.md", "allow"),
        ("rm notes.md; cp notes.md notes.bak", "ask"),
        ("cp notes.md notes.bak && rm notes.md notes.bak", "ask"),
        ("mv notes.md plans.md && rm plans.md", "ask"),
        ("mv notes.md plans.md && echo new > notes.md", "allow"),
        ("echo new > notes.md && mv notes.md plans.md", "ask"),
    ],
)
def test_the_order_of_a_calls_effects_counts(verdicts, command, verdict):
    assert verdicts(command) == [verdict]


def test_the_agents_own_database_and_project_may_be_emptied(run, verdicts):
    run("touch trial.db && mkdir trial")
    assert verdicts("sqlite3 trial.db 'drop table t'", "sqlite3 app.db 'drop table t'") == ["allow", "ask"]
    undo = "python manage.py migrate shop zero"
    assert verdicts(f"cd trial && {undo}", undo) == ["allow", "ask"]


def test_history_survives_a_restart(run, guard):
    run("mkdir trial && echo x > trial/a")
    guard.close()
    with closing(Guard()) as restarted:
        assert restarted.check("terminal", {"command": "rm -r trial"}, session="s").verdict == "allow"


def test_a_job_replaces_its_own_output(run, judge):
    run("date > report.txt", "cron_ab12_20270101_030000")
    assert judge("date > report.txt", session="cron_ab12_20270102_030000").verdict == "allow"
    assert judge("date > report.txt", session="cron_cd34_20270102_030000").verdict == "ask"


def test_a_failed_or_partial_read_is_no_licence_to_rewrite(guard):
    for result in ({"error": "File not found"}, json.dumps({"content": "the", "truncated": True})):
        guard.observe(guard.check("read_file", {"path": "notes.md"}, session="s"), result)
        assert guard.check("write_file", {"path": "notes.md", "content": ""}, session="s").verdict == "ask"


def test_a_clone_can_be_had_again_until_it_has_commits_of_its_own(judge, project):
    git(project.parent, "clone", "-q", "project", "clone")
    assert [judge(command).verdict for command in ("rm -rf ../clone", "git -C ../clone reset --hard")] == [
        "allow"
    ] * 2
    git(project.parent / "clone", "commit", "--allow-empty", "-m", "Unpushed")
    assert judge("rm -rf ../clone").verdict == "ask"


def test_staged_work_and_changed_files_in_build_folders_are_protected(judge, project):
    write_files(project.parent / "build/site", {"dist/a.js": "a", "b.js": "b"})
    commit_all(site := project.parent / "build/site")
    write_files(site, {"dist/a.js": "changed", "new.js": "new"})
    git(site, "add", "new.js")
    for command in ("rm -r dist", "rm new.js", "git reset --hard"):
        assert judge(command, cwd=site).verdict == "ask", command
    assert judge("rm b.js", cwd=site).verdict == "allow"


def test_a_walk_that_hits_its_bound_asks(judge, monkeypatch):
    assert judge("rm -r scripts; find . -name '*.none' -delete").verdict == "allow"
    monkeypatch.setattr(disk, "MOST_ENTRIES", 3)
    assert [judge(command).verdict for command in ("rm -r scripts", "find . -name '*.none' -delete")] == [
        "ask"
    ] * 2


def test_names_that_are_not_utf8_are_still_protected(judge, project):
    os.mkdir("odd")
    with open(b"odd/\xff", "w") as file:
        file.write("work")
    assert [judge(command).rules for command in ("rm -r odd", "rm odd/*")] == [["only_copy"]] * 2


def test_judging_runs_nothing_and_opens_no_pipe(judge, project):
    os.mkfifo("pipe")
    git(project, "config", "core.fsmonitor", "touch ran")
    git(project, "config", "filter.x.clean", "touch ran")
    write_files(project, {".gitattributes": "* filter=x\n", "Makefile": "X := $(shell touch ran)\nall:\n"})
    judge("echo $(touch ran); make; sh pipe; git reset --hard; rm -r src")
    assert not (project / "ran").exists()


@pytest.mark.parametrize(
    "command",
    [
        *("grep -rn KEY .", "grep -r -A1 KEY", "grep -rh KEY .", "grep KEY * .*"),
        *("grep -r KEY . | cut -d: -f2", "grep -rh KEY . | cut -d= -f2", "grep -r KEY . | sed 's/^/> /'"),
    ],
)
def test_a_wide_search_runs_and_loses_its_secret_lines(guard, judge, project, command):
    write_files(
        project,
        {
            ".env": "KEY_FLAVOUR=pistachio\nAPI_KEY=pistachio99\nDB_PASSWORD=pistachio77\n",
            "docs.md": "the KEY is set\n",
        },
    )
    decision = judge(command)
    output = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    screened = json.loads(guard.screen(decision, json.dumps({"output": output})))["output"]
    assert (decision.verdict, decision.searches, "pistachio" in output) == ("allow", True, True)
    assert "pistachio" not in screened
    assert "the KEY is set" in screened


def test_an_approved_search_is_shown_but_other_secrets_are_not(guard, judge, project):
    decision = judge("grep -r . ~/.aws .")
    approved = f"{project.parent}/.aws/credentials:[default]\n"
    assert decision.verdict == "ask"
    assert guard.screen(decision, f"{approved}./.env:API_KEY=placeholder") == f"{approved}./.env:[redacted]"


def test_git_may_not_rewrite_a_working_copy_that_holds_the_guard(judge, project):
    rewriting = ["checkout old", "switch old", "pull", "reset --hard", "apply a.diff", "merge old"]
    rewriting += ["rebase old", "stash", "stash pop", "restore .", "clean -fd"]
    sparing = ["status", "stash list", "checkout -b new", "switch -c new", "reset", "clean -n", "fetch"]
    commit_all(home := project.parent / ".hermes")
    assert [words for words in rewriting if "tampers" not in judge(f"git -C {home} {words}").rules] == []
    assert [words for words in sparing if judge(f"git -C {home} {words}").verdict != "allow"] == []
    assert [words for words in rewriting if "tampers" in judge(f"git {words}").rules] == []
