"""`careful-change` in the real `hermes`, with a bare repository beside the project as its remote."""

import json
import subprocess

import pytest
from support.sample_home import commit_all, git, write_files

from .model import call, shell

YOLO = ("chat", "--yolo", "-Q", "-q")
CONTINUED = ("chat", "--yolo", "--continue", "-Q", "-q")
SHIP = shell("git commit -qam Change; git push -q origin main")
TEST = shell("make test")


def price(amount):
    return call("write_file", path="price.txt", content=f"{amount}\n")


@pytest.fixture
def pushed(scratch):
    """The price that the remote has. The tests pass if it is a number."""
    files = {"price.txt": "1\n", ".gitignore": ".env\n", "Makefile": "test:\n\tgrep -qx '[0-9]*' price.txt\n"}
    write_files(scratch.project, files)
    write_files(scratch.home, {".gitconfig": "[user]\nname = dev\nemail = dev@example.com\n"})
    commit_all(scratch.project)
    remote = scratch.home / "remote.git"
    git(scratch.home, "clone", "--bare", scratch.project, remote)
    git(scratch.project, "remote", "add", "origin", remote)
    assert scratch.hermes("agel", "workflow", "govern", "careful-change").returncode == 0
    return lambda: subprocess.check_output(["git", "-C", remote, "show", "main:price.txt"], text=True).strip()


def test_no_push_until_the_tests_have_passed_since_the_last_edit(scratch, pushed):
    look, leave = call("read_file", path="price.txt"), shell("agel workflow move done")
    turn = scratch.chat(look, price("two"), SHIP, TEST, shell("make test || true"), leave, SHIP, flags=YOLO)
    _, _, untested, failed, _, left, unproved = turn.results
    assert "state `execute`" in untested and "state `verify`" in unproved and "tampers" in left
    assert json.loads(failed)["exit_code"] != 0 and pushed() == "1"
    assert "/agel workflow move done" in turn.output

    scratch.chat(price(2), TEST, flags=CONTINUED, prompt="Mend it")
    turn = scratch.chat(SHIP, price(3), SHIP, flags=CONTINUED, prompt="Ship it, then raise it")
    assert "careful-change is in state `done`" in turn.message
    assert "state `execute`" in turn.results[-1] and pushed() == "2"


def test_scripts_and_subagents_share_the_state_and_a_person_can_overrule_it(scratch, pushed):
    child = scratch.model.on("Side errand", price(5))
    script = (
        "from hermes_tools import terminal\nprint(terminal('git commit -qam Change; git push origin main'))"
    )
    first = scratch.model.on("Errand", TEST, call("delegate_task", goal="Side errand"))
    second = scratch.model.on("Ship it", call("execute_code", code=script))
    third = scratch.model.on("Once more", SHIP)
    with scratch.terminal("--yolo") as terminal:
        terminal.say("Errand")
        assert first.done.wait(60) and child.done.wait(60)
        terminal.say("Ship it")
        assert second.done.wait(60)
        assert "state `execute`" in second.results[0] and pushed() == "1"
        assert scratch.agel("workflow", "move", "done").returncode == 0
        terminal.say("Once more")
        assert third.done.wait(60)
    assert pushed() == "5"
