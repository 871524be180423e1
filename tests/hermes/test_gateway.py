"""The real `hermes` as the gateway's client. Its own guard is off, so the gateway does the stopping."""

from contextlib import closing

import yaml
from support.team import Server, configure, make_team
from support.upstream_site import calls_in, stdio_upstream

from .model import call


def test_a_stopped_call_never_reaches_the_server(scratch, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "authority"))
    token = make_team()["ops-bot"]
    configure(gateway={"servers": {"box": stdio_upstream(scratch.project)}})
    with closing(Server()) as server:
        config = scratch.root / "config.yaml"
        team = {"url": f"{server.url}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
        changes = {"mcp_servers": {"team": team}, "plugins": {}, "mcp_discovery_timeout": 30}
        config.write_text(yaml.safe_dump(yaml.safe_load(config.read_text()) | changes))
        commands = ("ls", "rm -rf /", "cat .env")
        turn = scratch.chat(*(call("mcp__team__box__run_command", command=one) for one in commands))

    done, blocked, held = turn.results
    assert "run_command done" in done
    assert "blocked this call in room ops" in blocked and "held this call in room ops" in held
    assert calls_in(scratch.project) == [["run_command", {"command": "ls"}]]
