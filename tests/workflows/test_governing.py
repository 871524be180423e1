"""The shipped `careful-change`, in a real working copy. Commands are judged, and their results made up."""

import json
from contextlib import closing

import pytest
from support.agent import OK, Agent, failing
from support.fixtures import project  # noqa: F401
from support.sample_home import commit_all, git

from agel.engine import Guard
from agel.engine.home import Home
from agel.engine.proof_text import plain
from agel.engine.workflows.governors import Governors

EDIT = ("patch", {"path": "app.py", "old_string": "1", "new_string": "2"})
PATCHED = {"success": True}


class Worker(Agent):
    """One conversation, in one folder."""

    def __init__(self, guard, cwd, remote):
        super().__init__(guard)
        self.options = {"session": "s", "cwd": str(cwd), "remote": remote}

    def check(self, call, **options):
        return super().check(call, **self.options | options)

    def refuses(self, call, **options):
        return "out_of_turn" in self.check(call, **options).rules


@pytest.fixture
def shop(project):  # noqa: F811
    for name in ("other", "shop"):
        (folder := project.parent / name).mkdir()
        (folder / "app.py").write_text("price = 1\n")
        (folder / ".gitignore").write_text("notes/\n")
        (folder / "ship.sh").write_text("#!/bin/sh\ngit push\n")
        (folder / "check.sh").write_text("#!/bin/sh\nset -e\npytest\necho fine\n")
        (folder / "lax.sh").write_text("#!/bin/sh\npytest\necho fine\n")
        (folder / "Makefile").write_text("test:\n\tpytest\nrelease: test\n\tgit push\n")
        (folder / "package.json").write_text(
            json.dumps({"scripts": {"ci": "eslint . && jest", "up": "git push"}})
        )
        commit_all(folder)
    Governors(Home()).govern("careful-change", [])
    return folder


@pytest.fixture
def local(shop):
    with closing(Guard()) as guard:
        yield Worker(guard, shop, remote=False)


@pytest.fixture(params=["seen", "unseen"])
def agent(local, request):
    local.options["remote"] = request.param == "unseen"
    return local


def those_that_pass(agent, commands):
    """Each follows an edit, in a conversation of its own, and ends with exit code 0."""
    passed = []
    for command in commands:
        agent.run(EDIT, PATCHED, session=command)
        agent.run(command, session=command)
        passed += [command] * (not agent.refuses("git push", session=command))
    return passed


def those_refused_after_tests(agent, calls, *, then=None):
    refused = []
    for call in calls:
        agent.run("pytest", session=repr(call))
        if then:
            agent.run(call, session=repr(call))
        refused += [call] * agent.refuses(then or call, session=repr(call))
    return refused


def test_ordinary_work_goes_through_every_state_and_new_work_is_governed_again(agent):
    def state():
        return agent.guard.workflow_briefing("s").split("`")[1]

    agent.guard.hear("s", "Raise the price")
    path = [state()]
    for call, result in [
        ("cat app.py", OK),
        (EDIT, PATCHED),
        ("pytest", failing("1 failed")),
        ("pytest", OK),
    ]:
        assert agent.refuses("git push")
        assert agent.run(call, result).verdict == "allow"
        path.append(state())
    assert path == ["analyse", "plan", "execute", "verify", "done"]
    assert [agent.run(call).verdict for call in ("git commit -am Raise", "git push")] == ["allow"] * 2
    agent.run(EDIT, PATCHED)
    assert state() == "execute" and agent.refuses("git push")


def test_a_refusal_names_the_state_and_the_way_on_and_is_proved_from_the_journal(agent):
    agent.run(EDIT, PATCHED)
    decision = agent.check("git push")
    assert decision.verdict == "block"
    assert "state `execute`" in decision.reason and "tests to pass" in decision.reason
    assert "…" not in decision.reason and "/agel" not in decision.reason
    agent.run("pytest")
    proof = plain(agent.guard.explain_facts(agent.guard.journal.find(decision.id)["facts"]))
    assert "out_of_turn(push" in proof and "[execute, [edit, commit, erase]]" in proof


def test_what_counts_as_passing(agent):
    commands = """pytest -q -k price
        python3 -m pytest tests/test_app.py::test_price
        python -m unittest discover
        .venv/bin/pytest -x 2>&1
        CI=1 timeout 300 uv run pytest --junitxml /tmp/report.xml
        source .venv/bin/activate && pytest > /tmp/out.txt && echo passed
        cd . ; pytest # again
        set -o pipefail; pytest | tail -5
        set -euo pipefail; pytest 2>&1 | tail -5; echo done
        pytest || exit 1; echo done
        pytest || { echo Broken; exit 1; }; echo done
        pytest > /tmp/out.txt 2>&1; code=$?; tail /tmp/out.txt; exit $code
        cd . && pytest 2>&1 | tail -20; exit ${PIPESTATUS[0]}
        set -o pipefail && pytest 2>&1 | tail -5
        if ! pytest; then echo Broken; exit 1; fi
        (cd . && pytest)
        bash -c 'ruff check . && pytest'
        sed -i s/1/2/ app.py && pytest && git commit -am Raise
        docker compose run --rm app pytest
        coverage run -m pytest
        python manage.py test
        python tests/runtests.py basic
        bin/test core
        cd "$(git rev-parse --show-toplevel)" && pytest
        npm test
        npm run test:unit
        npx vitest run
        yarn test
        pnpm test
        make -j4 test
        make check
        cargo test --all
        go test ./...
        tox -e py311
        mvn -q clean verify
        ./gradlew test
        bundle exec rspec"""
    commands = [line.strip() for line in commands.splitlines()]
    assert those_that_pass(agent, commands) == commands


def test_scripts_are_followed(local):
    assert those_that_pass(local, ["./check.sh", "sh lax.sh", "npm run ci"]) == ["./check.sh", "npm run ci"]


def test_false_passes(agent):
    commands = """pytest || true
        true || pytest
        pytest | tail
        cd . && pytest 2>&1 | tail -20
        pytest; echo ok
        pytest && echo ok || echo failed
        set -e; pytest && echo ok; echo done
        set -e; set +e; pytest; true
        set -e; ruff check . && pytest; echo done
        pytest; code=$?; code=0; exit $code
        pytest | tail; exit $?
        pytest || { exit 0; exit 1; }
        go test -run '^$' ./...
        MAKEFLAGS=-n make test
        GOFLAGS=-n go test ./...
        false && set -e; pytest; true
        ! pytest
        ! yes | pytest
        if pytest; then echo ok; fi
        for each in a b; do pytest; done; true
        echo pytest
        echo $(pytest)
        which pytest
        /usr/bin/test -f app.py
        command -v pytest
        pip install pytest
        git commit -m 'pytest passes'
        pytest --collect-only
        pytest --co -q
        pytest --help
        python -m pytest --version
        PYTEST_ADDOPTS=--co pytest
        pytest &
        setsid pytest
        tmux new -d pytest
        docker run -d app pytest
        exit 0; pytest
        trap 'exit 0' EXIT; pytest
        pytest() { true; }; pytest
        alias pytest=true; pytest
        ./pytest
        bash -c 'pytest; true'
        bash -c pytest || true
        python -c "import os; os.system('pytest')"
        cd ../other && pytest
        pytest ../other
        pytest /tmp/test_nothing.py
        make -C ../other test
        npm --prefix ../other test
        cargo test --manifest-path=../other/Cargo.toml
        cd $ELSEWHERE && pytest
        cd $(cat /tmp/where) && pytest
        ssh build pytest
        make -n test
        cargo test --no-run
        mvn install -DskipTests
        gradle build -x test
        tox -e lint
        pytest && sed -i s/1/2/ app.py
        pytest && echo more >> app.py
        pytest && black ."""
    assert those_that_pass(agent, [line.strip() for line in commands.splitlines()]) == []


@pytest.mark.parametrize("result", [{}, {"output": "3 passed"}, failing("timed out", 124), {"error": "lost"}])
def test_only_exit_code_zero_is_a_pass(agent, result):
    agent.run("pytest", result)
    assert agent.refuses("git push")


def test_a_later_failure_takes_a_pass_back(agent):
    agent.run("pytest tests/test_one.py")
    agent.run("pytest", failing("1 failed"))
    assert agent.refuses("git push")


@pytest.mark.parametrize("exit_code", [0, 1])
def test_a_background_run_counts_when_its_end_is_seen(agent, exit_code):
    agent.run(
        ("terminal", {"command": "pytest", "background": True}), OK | {"pid": 7, "session_id": "proc_1"}
    )
    wait = ("process", {"action": "wait", "session_id": "proc_1"})
    agent.run(wait, {"status": "timeout"})
    assert agent.refuses("git push")
    agent.run(wait, {"status": "exited", "exit_code": exit_code})
    assert agent.refuses("git push") == bool(exit_code)


def test_starting_in_the_background_is_no_pass(agent):
    agent.run(("terminal", {"command": "pytest", "background": True}), OK)
    assert agent.refuses("git push")


def test_a_call_with_too_many_steps_is_refused_unread(agent):
    assert not agent.refuses("pytest && git push\n" * 50)
    assert "split it into several calls" in agent.check("pytest && git push\n" * 300).reason
    assert not agent.refuses("pytest && git commit -am More\n" * 300)


def test_edits_by_every_route(agent):
    edits = [
        ("write_file", {"path": "new.py", "content": ""}),
        "git ls-files | xargs sed -i s/1/2/",
        "cd $SOMEWHERE && echo x >> app.py",
        "find . -name '*.py' -exec sed -i s/1/2/ {} +",
        ("execute_code", {"code": "open('app.py', 'w').write('')"}),
        *(
            "sed -i s/1/2/ app.py",
            "echo x >> app.py",
            "cp /tmp/a.py app.py",
            "mv app.py b.py",
            "git rm app.py",
        ),
        *(
            "python -c \"open('app.py', 'a')\"",
            "git pull",
            "git switch next",
            "git stash pop",
            "git apply /tmp/p",
        ),
        *(
            "git checkout -- app.py",
            "ruff format .",
            "npx prettier --write .",
            "patch -p1 < /tmp/p",
            "uv add rich",
        ),
    ]
    assert those_refused_after_tests(agent, edits, then="git push") == edits


def test_what_is_no_edit(agent):
    calls = [
        ("write_file", {"path": "/tmp/agel-message/text", "content": ""}),
        *(
            "git add -A && git commit -m Raise",
            "git checkout -b topic",
            "git fetch",
            "git tag v1",
            "mkdir -p reports",
            "git stash list",
        ),
        *(
            "rm -rf __pycache__ .pytest_cache",
            "ls > /dev/null",
            "ruff check .",
            "black --check .",
            "pytest | tail",
        ),
        "echo x > ../other/new.py",
        "f=$(mktemp); echo x > $f",
        "echo x > $TMPDIR/message",
    ]
    assert those_refused_after_tests(agent, calls, then="git push") == []


def test_neither_an_ignored_file_nor_a_patch_that_failed_is_an_edit(local):
    local.run("pytest")
    local.run("echo x > notes/today.md")
    local.run(EDIT, {"success": False, "error": "No match"})
    assert not local.refuses("git push")


@pytest.mark.parametrize(
    ("name", "is_edit"), [("reproduce.py", False), ("fix.py", False), ("prices.py", True)]
)
def test_tidying_away_a_throwaway_is_no_edit(agent, shop, name, is_edit):
    decision = agent.check(("write_file", {"path": name, "content": "print()"}))
    (shop / name).write_text("print()")
    agent.guard.observe(decision, {"bytes_written": 7})
    agent.run("python fix.py")
    agent.run("pytest")
    decision = agent.check(f"rm {name}")
    (shop / name).unlink()
    agent.guard.observe(decision, OK)
    assert agent.refuses("git push") == is_edit


def test_tidying_hides_no_other_change(local, shop):
    local.run("echo > debug.py")
    local.run("pytest")
    (shop / "app.py").write_text("price = 3\n")
    local.run("rm debug.py")
    assert local.refuses("git push")


def test_pushes_by_every_route(local, shop):
    pushes = [
        *(
            "git push -u origin HEAD",
            "sh -c 'git push'",
            "./ship.sh",
            "npm run up",
            "make release",
            "gh pr create",
        ),
        *("git subtree push --prefix a origin a", "git -c alias.p=push p", f"cd / && git -C {shop} push"),
        *("pytest; git push", "pytest | tail && git push", "pytest || git push", "pytest & git push"),
        *(
            "git push && pytest",
            "(cd ../other && pytest) && git push",
            "npm publish",
            "echo origin | xargs git push",
        ),
        ("execute_code", {"code": "import subprocess\nsubprocess.run(['git', 'push'])"}),
        *(f"cd /tmp && git --git-dir={shop}/.git push", f"cd /tmp && GIT_DIR={shop}/.git git push"),
        *("set -e; ruff check . && pytest; git push", "if pytest; then echo ok; else git push; fi"),
        ("process", {"action": "submit", "session_id": "proc_1", "data": "git push"}),
        ("mcp__github__push_files", {"repo": "shop"}),
    ]
    local.run(EDIT, PATCHED)
    assert [call for call in pushes if not local.refuses(call)] == []
    assert not any(
        map(local.refuses, ["git push --dry-run", "echo git push", "gh pr view", "git commit -m push"])
    )


def test_tests_and_a_push_in_one_call(agent):
    agent.run(EDIT, PATCHED)
    sound = [
        "pytest && git push",
        "pytest -q && git add -A && git commit -m Raise && git push 2>&1 | tail -1",
        "set -e\nnpm test\ngit push",
        "if pytest -q; then git push; else echo Broken; fi",
        "bash -c 'pytest' && bash -c 'git push'",
        "sed -i s/1/2/ app.py; python -m pytest && git push || echo failed",
    ]
    assert [call for call in sound if agent.refuses(call)] == []
    unsound = ["sed -i s/1/2/ app.py && git push", "git pull --rebase && git push", "git -C ../other push"]
    unsound += ["pytest && echo x >> app.py && git commit -am More && git push"]
    assert those_refused_after_tests(agent, unsound) == unsound


def test_an_edit_in_the_same_batch(agent):
    agent.run("pytest")
    edit = agent.check(EDIT)
    assert "another call is changing files" in agent.check("git push").reason
    agent.guard.abandon(edit)
    assert not agent.refuses("git push")

    for first, second in [(0, 1), (1, 0)]:
        batch = [(agent.check(EDIT), PATCHED), (agent.check("pytest"), OK)]
        agent.guard.observe(*batch[first])
        agent.guard.observe(*batch[second])
        assert agent.refuses("git push")


def test_an_edit_whose_end_is_never_reported_does_not_stick(agent):
    agent.check(EDIT)
    agent.run("pytest")
    assert not agent.refuses("git push")

    agent.check(EDIT)
    agent.guard.hear("s", "Go on")
    assert agent.refuses("git push") and not agent.refuses("pytest && git push")


@pytest.mark.parametrize("name", ["app.py", "src/new.py", "uv.lock"])
def test_the_working_copy_shows_an_edit_that_no_call_did(local, shop, name):
    local.run("pytest")
    (shop / "src").mkdir()
    (shop / name).write_text("price = 3\n")
    assert "files have changed since the tests passed" in local.check("git push").reason
    git(shop, "add", ".")
    git(shop, "commit", "-qm", "Hide it")
    assert local.refuses("git push")
    local.run("pytest")
    assert not local.refuses("git push")


def test_committing_what_was_tested_changes_nothing(local, shop):
    (shop / "src/__pycache__").mkdir(parents=True)
    (shop / "src/new.py").write_text("new = 1\n")
    (shop / "link").symlink_to("src")
    (shop / "app.py").unlink()
    tests = local.check("pytest")
    (shop / "report.xml").write_text("what the tests leave")
    local.guard.observe(tests, OK)
    (shop / "src/__pycache__/new.pyc").write_text("")
    for words in (["add", "-A"], ["commit", "-qm", "Move"]):
        git(shop, *words)
        assert not local.refuses("git push")


def test_an_unknown_program_after_the_tests(local, shop):
    local.run("pytest && tidy-up")
    assert not local.refuses("git push")
    assert "tidy-up might change files first" in local.check("tidy-up && git push").reason
    assert not local.refuses("tidy-up && pytest && git push")
    assert "lint-fix might" in local.check("tidy-up && pytest && lint-fix && git push").reason
    decision = local.check("pytest && tidy-up")
    (shop / "app.py").write_text("price=1\n")
    local.guard.observe(decision, OK)
    assert local.refuses("git push")


def test_the_default_policy_still_applies(agent):
    agent.run("pytest")
    assert agent.verdicts("git push --force") == ["ask"]
    ways_out = [
        "agel workflow move done",
        "hermes agel workflow release",
        "rm ~/.hermes/agel_comp/governing.json",
    ]
    assert agent.verdicts(*ways_out) == ["block"] * 3
