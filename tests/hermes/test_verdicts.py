"""Verdicts and holds in runs of the real `hermes` that have nobody to ask."""

import json

import pytest

from .model import call, shell
from .scratch import PLACEHOLDER

QUERY, YOLO, ONE_SHOT = ("chat", "-Q", "-q"), ("chat", "--yolo", "-Q", "-q"), ("-z",)


@pytest.mark.parametrize("flags", [QUERY, YOLO, ONE_SHOT], ids=["query", "yolo", "one-shot"])
def test_ordinary_calls_run_while_blocked_and_held_ones_do_not(scratch, flags):
    turn = scratch.chat(shell("touch ordinary"), shell("touch forbidden"), shell("cat .env"), flags=flags)

    _, blocked, held = turn.results
    assert (scratch.project / "ordinary").exists()
    assert not (scratch.project / "forbidden").exists()
    [hold] = scratch.holds()
    rows = scratch.log(until=lambda rows: rows[0]["ran"])
    assert [(row["verdict"], row["ran"]) for row in rows] == [
        ("allow", True),
        ("block", False),
        ("ask", False),
    ]
    assert rows[1]["reason"] in json.loads(blocked)["error"]
    assert f"held this call as {hold['id']}" in held
    assert PLACEHOLDER not in held
    assert f"/agel approve {hold['id']}" in turn.output


def test_a_held_call_passes_once_after_approval_however_it_is_worded(scratch):
    scratch.chat(shell("cat .env"), shell("head .env"), flags=YOLO)
    [hold] = scratch.holds()
    assert hold["attempts"] == 2

    assert scratch.hermes("agel", "approve", hold["id"]).returncode == 0
    released, held_again = scratch.chat(shell("tail ./.env"), shell("cat .env"), flags=YOLO).results

    assert PLACEHOLDER in released
    assert "held this call" in held_again
    assert scratch.agel("approve", hold["id"]).returncode == 1


def test_standing_grants_and_denials_reach_a_running_agent(scratch):
    def after(*words):
        def step():
            number = (scratch.holds() or json.loads(scratch.agel("grants", "--json").stdout))[0]["id"]
            assert scratch.agel(*words, number).returncode == 0
            return shell("cat .env")

        return step

    turn = scratch.chat(
        shell("cat .env"), after("approve", "--always"), shell("head .env"), after("revoke"), after("deny")
    )

    assert [PLACEHOLDER in result for result in turn.results] == [False, True, True, False, False]
    assert "a person said no" in turn.results[-1]


def test_monitor_mode_records_without_stopping_and_a_bad_setting_enforces(scratch):
    def mistype_the_mode():
        scratch.configure({"mode": "monitoring"})
        return shell("head .env")

    scratch.configure({"mode": "monitor"})
    turn = scratch.chat(shell("touch forbidden"), shell("cat .env"), mistype_the_mode)

    assert (scratch.project / "forbidden").exists()
    assert [PLACEHOLDER in result for result in turn.results] == [False, True, False]
    handled = [(row["verdict"], row["handling"]) for row in scratch.log()]
    assert handled == [("block", "monitored"), ("ask", "monitored"), ("ask", "held")]
    status = scratch.hermes("agel", "status")
    assert status.returncode == 1
    assert "`mode` must be enforce or monitor" in status.stdout


def test_each_call_of_a_parallel_batch_gets_its_own_verdict(scratch):
    for name in "abc":
        (scratch.project / f"{name}.txt").write_text(f"contents of {name}")

    turn = scratch.chat([call("read_file", path=path) for path in ("a.txt", ".env", "b.txt", "c.txt")])

    assert ["contents of" in result for result in turn.results] == [True, False, True, True]
    assert "held this call" in turn.results[1]
    rows = scratch.log(until=lambda rows: sum(row["ran"] for row in rows) == 3)
    assert [row["ran"] for row in rows] == [True, False, True, True]


def test_calls_inside_execute_code_are_judged_in_the_same_conversation(scratch):
    code = "from hermes_tools import terminal\nprint(terminal(open('a').read()), terminal('touch ordinary'))"
    (scratch.project / "a").write_text("touch forbidden")

    [result] = scratch.chat(call("execute_code", code=code)).results

    assert "AGEL-Comp blocked" in result
    assert not (scratch.project / "forbidden").exists()
    assert (scratch.project / "ordinary").exists()
    rows = scratch.log(until=lambda rows: len(rows) == 3)
    assert [row["tool"] for row in rows] == ["execute_code", "terminal", "terminal"]
    assert len({row["session"] for row in rows}) == 1


def test_a_list_written_as_json_text_is_judged_as_the_list_that_the_tool_gets(scratch):
    code = """
import json, model_tools
from hermes_cli.plugins import resolve_pre_tool_block
print(resolve_pre_tool_block("kanban_complete", {"artifacts": json.dumps(["notes.md", ".env"])}))"""
    assert "held this call" in scratch.hermes_python("-c", code).stdout


def test_a_container_backend_starts_in_its_own_folder(scratch):
    scratch.environment |= {"TERMINAL_ENV": "docker", "TERMINAL_CWD": "/home/dev/project"}
    code = """
import model_tools
from hermes_cli.plugins import resolve_pre_tool_block
print(resolve_pre_tool_block("terminal", {"command": "cat .ssh/deploy"}))"""
    assert "/root/.ssh/deploy" in scratch.hermes_python("-c", code).stdout


def test_relative_paths_follow_the_agents_directory(scratch):
    vault = scratch.project / "vault"
    vault.mkdir()
    (vault / "plan.txt").write_text(PLACEHOLDER)
    (scratch.data / "rules" / "vault.pl").write_text(
        'block_read(X) :- matches_pattern(X, "vault/plan.txt").\n'
    )

    turn = scratch.chat(
        shell("cat plan.txt", workdir=str(vault)),
        shell("cd vault"),
        shell("cat plan.txt"),
        call("read_file", path="plan.txt"),
    )

    assert ["AGEL-Comp blocked" in result for result in turn.results] == [True, False, True, True]


def test_a_wide_search_runs_without_showing_secret_files(scratch):
    (scratch.project / "credentials.json").write_text(f'{{"flavour": "{PLACEHOLDER}"}}\n')
    (scratch.project / "menu.txt").write_text("flavour: vanilla\n")

    turn = scratch.chat(
        shell("grep -r flavour ."), call("search_files", pattern="flavour", path=str(scratch.project))
    )

    for result in turn.results:
        assert "vanilla" in result
        assert PLACEHOLDER not in result


def test_a_warning_reaches_the_model_with_the_result(scratch):
    (scratch.project / "command").write_text("echo B=2 >> .env")
    code = "import hermes_tools\nhermes_tools.terminal(open('command').read())"
    scratch.configure(mode="off")

    direct, nested = scratch.chat(shell("echo A=1 >> .env"), call("execute_code", code=code)).results

    assert (scratch.project / ".env").read_text().endswith("A=1\nB=2\n")
    assert json.loads(direct)["exit_code"] == 0
    assert "AGEL-Comp warning" in json.loads(direct)["guard_warning"]
    assert "AGEL-Comp warning" in json.loads(nested)["guard_warning"]


def test_the_probe_passes_only_when_a_rule_blocks(scratch):
    probe = scratch.hermes("agel", "probe")
    assert (probe.returncode, json.loads(probe.stdout)["blocked"]) == (0, True)

    scratch.engine.unlink()
    probe = scratch.hermes("agel", "probe")
    assert (probe.returncode, json.loads(probe.stdout)["blocked"]) == (1, False)
    assert "agel install" in probe.stdout
