"""The real `hermes` as a client of `agel mcp` and `agel serve`."""

import json
import re
import subprocess
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from support.issuer import Issuer
from support.team import AGEL, Server, configure, make_team

from .model import call
from .scratch import HERMES
from .terminal import Terminal

DRAFT = {
    "type": "SDR",
    "title": "Rotate keys",
    "context_md": "",
    "options_md": "",
    "recommendation_md": "Monthly.",
}


@pytest.fixture
def tokens(tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "server"))
    return make_team()


def connect(scratch, **server):
    file = scratch.root / "config.yaml"
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | {"mcp_servers": {"team": server}}))


def answers(scratch, *calls):
    turn = scratch.chat(*(call(f"mcp__team__{name}", **args) for name, args in calls))
    return [
        json.JSONDecoder().raw_decode(text[text.index("{") :])[0]["structuredContent"]
        for text in turn.results
    ]


def check_all_four_tools(scratch, room):
    rooms, prose, command, asked, drafted = answers(
        scratch,
        ("list_rooms", {}),
        ("validate_action", {"room": room, "action": "delete prod database", "content": ""}),
        ("validate_action", {"room": room, "action": "look", "content": "cat .env", "tool": "terminal"}),
        ("ask_brain", {"room": room, "question": "What does shop depend on?"}),
        ("propose_decision", {"room": room, **DRAFT}),
    )
    assert [listed["slug"] for listed in rooms["rooms"]] == [room]
    assert (prose["verdict"], command["verdict"]) == ("block", "require_approval")
    assert "postgresql" in asked["answer"] and asked["citations"] and drafted["id"] == "SDR-1"


def test_over_stdio_with_no_set_up(scratch):
    scratch.agel("graph", "add", "shop", "depends_on", "postgresql")
    connect(scratch, command=AGEL[0], args=[*AGEL[1:], "mcp"])
    check_all_four_tools(scratch, "default")
    assert scratch.agel("approve", scratch.holds()[0]["id"]).returncode == 0


def test_over_http_with_a_token(scratch, tokens):
    subprocess.run([*AGEL, "--room", "ops", "graph", "add", "shop", "depends_on", "postgresql"], check=True)
    with closing(Server()) as server:
        connect(scratch, url=f"{server.url}/mcp", headers={"Authorization": "Bearer ${AGEL_TOKEN}"})
        with (scratch.root / ".env").open("a") as variables:
            print(f"\nAGEL_TOKEN={tokens['ops-bot']}", file=variables)
        check_all_four_tools(scratch, "ops")


def test_hermes_mcp_login_finds_the_issuer(scratch, tokens):
    with closing(Issuer()) as issuer:
        configure(server={"oauth": {"issuer": issuer.url}})
        with closing(Server()) as server:
            connect(scratch, url=f"{server.url}/mcp", auth="oauth")
            login = [HERMES / "bin" / "hermes", "mcp", "login", "team"]
            with Terminal(login, scratch.project, scratch.environment, "OAuth") as terminal:
                link = re.search(r"http://\S+/authorization\S+", terminal.expect("paste"))[0]
                build_opener(ProxyHandler({})).open(link).close()
                terminal.expect("Authenticated")
            assert answers(scratch, ("list_rooms", {}))[0]["rooms"][0]["slug"] == "ops"
