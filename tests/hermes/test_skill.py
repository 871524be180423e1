"""`agel mcp --install`, and the real `hermes` afterwards."""

import json

import pytest
import yaml

from .model import call


def test_hermes_offers_the_skill_and_calls_its_tools(scratch):
    prompts, answer = [], scratch.model.answer
    scratch.model.answer = lambda messages: prompts.append(messages[0]["content"]) or answer(messages)
    scratch.root = scratch.root.rename(scratch.home / "elsewhere")  # so that the default home would be wrong
    scratch.environment["HERMES_HOME"] = str(scratch.root)
    scratch.agel("graph", "add", "alice", "owns", "api")
    assert "Restart Hermes" in scratch.agel("mcp", "--install").stdout

    turn = scratch.chat(
        call("skill_view", name="team-policy"),
        call("mcp__agel__validate_action", room="default", action="delete prod database"),
        call("mcp__agel__ask_brain", room="default", question="who owns the api?"),
    )
    assert "team-policy: Check team policy before risky acts; ask what was decided." in prompts[0]
    assert "require_approval" in json.loads(turn.results[0])["content"]
    assert "destroys_production" in turn.results[1] and "alice owns api." in turn.results[2]


@pytest.mark.parametrize(
    "text",
    ["# mine\nmodel: a\n", "\ufeffmodel: a\r\n", "mcp_servers:\n  other:\n    url: b  # note\nmodel: a\n"],
)
def test_uninstalling_gives_the_config_back(scratch, text):
    config = scratch.root / "config.yaml"
    config.write_bytes(text.encode())
    for _ in range(2):
        assert scratch.agel("mcp", "--install").returncode == 0
    assert yaml.safe_load(config.read_bytes())["mcp_servers"]["agel"]["env"] == {
        "HERMES_HOME": str(scratch.root)
    }
    assert scratch.agel("mcp", "--uninstall").returncode == 0
    assert config.read_bytes() == text.encode() and not (scratch.root / "skills" / "team-policy").exists()


def test_it_is_found_again_after_hermes_has_rewritten_the_config(scratch):
    config = scratch.root / "config.yaml"
    before = yaml.safe_load(config.read_text())
    scratch.agel("mcp", "--install")
    config.write_text(
        yaml.safe_dump(yaml.safe_load(config.read_text())).replace("command: ", "command: /old")
    )
    assert scratch.agel("mcp", "--install").returncode == 0 and "/old" not in config.read_text()
    scratch.agel("mcp", "--uninstall")
    assert yaml.safe_load(config.read_text()) == before


def test_a_teams_own_server_is_left_alone(scratch):
    config, text = scratch.root / "config.yaml", "mcp_servers: {agel: {url: 'http://127.0.0.1:1/mcp'}}\n"
    config.write_text(text)
    assert "stays as it is" in scratch.agel("mcp", "--install").stdout
    assert scratch.agel("mcp", "--uninstall").returncode == 0 and config.read_text() == text
