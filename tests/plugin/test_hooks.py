"""The hooks with a real worker, in situations that are hard to bring about in Hermes itself."""

import ast
import asyncio
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from agel import hermes_plugin
from agel.hermes_plugin import commands, hooks


class Context:
    llm = None

    def __init__(self):
        self.hooks = {}
        hermes_plugin.register(self)

    def register_hook(self, name, callback):
        self.hooks[name] = callback

    def register_command(self, name, handler, **_):
        setattr(self, "slash" if name == "agel" else name, lambda words: asyncio.run(handler(words)))

    def register_tool(self, handler, **_):
        self.tool = lambda **args: json.loads(handler(args, task_id="task"))

    def register_cli_command(self, *_, **__):
        pass

    def fire(self, hook, command, **more):
        ids = {"session_id": "chat", "task_id": "task", "tool_call_id": "call"}
        return self.hooks[hook](**{"tool_name": "terminal", "args": {"command": command}, **ids, **more})

    def judge(self, command):
        return self.fire("pre_tool_call", command)


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "first"))
    monkeypatch.setenv("TERMINAL_CWD", str(tmp_path))
    monkeypatch.setattr(hooks, "_homes", {})
    (tmp_path / ".env").write_text("A=1\n")
    yield Context()
    for guard in hooks._homes.values():
        guard.worker.stop()


def test_registering_again_keeps_the_worker_and_each_profile_has_its_own(plugin, tmp_path, monkeypatch):
    first = hooks.for_home().worker.pid
    assert Context().judge("make clean") is None
    assert hooks.for_home().worker.pid == first

    rules = tmp_path / "second" / "agel_comp" / "rules"
    rules.mkdir(parents=True)
    (rules / "mine.pl").write_text('block_exec(X) :- writeln(noise), matches_pattern(X, "make clean").\n')
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "second"))
    assert "AGEL-Comp blocked" in plugin.judge("make clean")["message"]
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "first"))
    assert plugin.judge("make clean") is None


def test_an_unknown_host_gets_a_hold_rather_than_a_prompt(plugin):
    directive = plugin.judge("cat .env")
    assert directive["action"] == "block"
    assert "held this call as 1" in directive["message"]
    assert "until `revoke 1`" in plugin.slash("approve 1 \N{EM DASH}always")
    assert plugin.judge("cat .env") is None


def test_a_remote_backend_is_not_judged_by_this_disk(plugin, monkeypatch):
    assert plugin.judge("rm -r not_on_this_disk") is None
    monkeypatch.setenv("TERMINAL_ENV", "ssh")
    assert "held this call" in plugin.judge("rm -r not_on_this_disk")["message"]


def test_a_backend_that_hermes_has_yet_to_read_is_taken_from_its_config(plugin, tmp_path, monkeypatch):
    monkeypatch.delenv("TERMINAL_ENV", raising=False)
    (tmp_path / "first").mkdir(exist_ok=True)
    (tmp_path / "first" / "config.yaml").write_text("terminal: {backend: docker}\n")
    assert "held this call" in plugin.judge("rm -r not_on_this_disk")["message"]


def test_an_isolated_plugin_trusts_no_folder_and_follows_the_shell_itself(plugin, monkeypatch):
    monkeypatch.setitem(sys.modules, "hermes_cli.plugin_host_wire", SimpleNamespace())
    monkeypatch.setenv("HERMES_PLUGIN_HOST_PROCESS", "1")
    assert "held this call" in plugin.judge("rm -r not_in_this_folder")["message"]
    assert plugin.judge("cd $HERMES_HOME") is None
    plugin.fire("post_tool_call", "cd $HERMES_HOME", status="ok", result='{"exit_code": 0}')
    assert "AGEL-Comp blocked" in plugin.judge("touch agel_comp/paused_until")["message"]


def test_a_profile_that_hermes_did_not_register_for_still_has_the_model(plugin, tmp_path, monkeypatch):
    monkeypatch.setattr(hooks.Hooks, "llm", None)
    monkeypatch.setattr(Context, "llm", model := object())
    Context()
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "second"))
    assert hooks.for_home().llm is model


def test_a_person_is_shown_control_characters_rather_than_their_effect(plugin):
    plugin.judge("cat .env\n# \x1b[2K\u202els")
    assert "cat .env\\n# \\x1b[2K\\u202els" in plugin.slash("status")


def test_a_malformed_event_fails_closed(plugin):
    assert plugin.hooks["pre_tool_call"]()["action"] == "block"


def test_a_search_that_cannot_be_screened_is_withheld(plugin):
    assert plugin.judge("grep -r A .") is None
    hooks.for_home().worker.stop()
    result = plugin.fire("transform_tool_result", "grep -r A .", result=json.dumps({"output": "./.env:A=1"}))
    assert "withheld" in result
    assert "A=1" not in result


@pytest.mark.parametrize("step", [1, -1])
def test_a_background_search_is_screened_in_either_order_of_hooks(plugin, step):
    def run(tool, args, result):
        event = {"tool_name": tool, "args": args}
        assert plugin.fire("pre_tool_call", "", **event) is None
        return {
            hook: plugin.fire(hook, "", **event, status="ok", result=json.dumps(result))
            for hook in ["post_tool_call", "transform_tool_result"][::step]
        }["transform_tool_result"]

    run("terminal", {"command": "grep -r A .", "background": True}, {"session_id": "proc_1", "exit_code": 0})
    shown = run("process", {"action": "log", "session_id": "proc_1"}, {"output": "./.env:A=1"})
    assert shown == '{"output": "./.env:[redacted]"}'


def test_why_proves_an_allowed_call_from_its_stored_facts(plugin):
    assert plugin.slash("why") == "No call has been judged yet."
    plugin.judge("cat notes.txt")
    heading, _, proof = plugin.slash("why").partition("\n")
    assert heading.startswith("Decision 1: allow")
    assert "notes.txt" in proof


def test_a_pause_ends_by_itself_and_cannot_be_made_endless(plugin, tmp_path):
    assert "Paused for 5 min" in plugin.slash("pause 5")
    assert "Paused" in plugin.slash("status")
    assert plugin.judge("cat .env") is None
    for until in (time.time() - 1, time.time() + 10**6, "nan", "inf", ""):
        (tmp_path / "first" / "agel_comp" / "paused_until").write_text(str(until))
        assert plugin.judge("cat .env")["action"] == "block"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("doctor", 0),
        ("why 99", 1),
        ("deny 99", 1),
        ("why x", 2),
        ("deny", 2),
        ("pause 999", 2),
        ("uninstall", 2),
    ],
)
def test_commands_have_exit_statuses(plugin, words, status):
    assert commands.run(words.split()).status == status


def test_the_plugin_imports_only_the_standard_library_and_hermes_only_in_one_module():
    outside = set()
    for path in Path(hermes_plugin.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            outside |= {path.name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}
    assert outside == {"host.py"}


def test_calls_that_race_share_one_question_to_the_model(plugin):
    asked = []

    def complete_structured(**question):
        asked.append(question)
        time.sleep(0.3)
        return SimpleNamespace(
            parsed={"allowed": [{"capability": "command_execution", "targets": []}], "denied": []}
        )

    hooks.for_home().llm = SimpleNamespace(complete_structured=complete_structured)
    assert "enforce" in plugin.camel("enforce")
    plugin.fire("pre_llm_call", "", user_message="Build it", platform="cli")
    plugin.judge("ls")
    plugin.fire("post_tool_call", "ls", status="ok", result='{"output": "Makefile"}')

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(plugin.judge, ["make"] * 6)) == [None] * 6
    assert len(asked) == 1


def test_a_model_that_stays_silent_leaves_read_only_authority(plugin, monkeypatch):
    released = threading.Event()
    hooks.for_home().llm = SimpleNamespace(complete_structured=lambda **_: released.wait())
    plugin.camel("enforce")
    plugin.fire("pre_llm_call", "", user_message="Build it", platform="cli")
    plugin.judge("ls")
    plugin.fire("post_tool_call", "ls", status="ok", result='{"output": "Makefile"}')
    monkeypatch.setattr("agel.hermes_plugin.worker.MODEL_DEADLINE_SECONDS", 0.1)

    assert "needs command_execution" in plugin.judge("make")["message"]
    assert plugin.judge("ls") is None
    released.set()
