"""A real `agel serve` or `agel mcp` in front of a real MCP server."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth
from support.team import AGEL, ProtocolError, ToolError, configure
from support.upstream_site import COMMAND, calls_in, stdio_upstream

from agel.engine.home import Home


@pytest.fixture
def gateway(tokens, serve):
    def start(servers, **settings):
        configure(gateway={"servers": servers} | settings)
        server = serve()
        server.use = partial(server.call, tokens["ops-bot"])
        return server

    return start


@pytest.fixture
def http_upstream(project):
    with ExitStack() as stack:

        def start(port=0):
            process = subprocess.Popen([*COMMAND, str(port)], stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, int(process.stdout.readline())

        yield start


def result_of(server, token, method, **params):
    return json.loads(server.rpc(token, method, **params)[2])["result"]


def names(server, token):
    return {tool["name"] for tool in result_of(server, token, "tools/list")["tools"]}


def refusal(server, name, **arguments):
    with pytest.raises(ToolError) as caught:
        server.use(name, **arguments)
    return str(caught.value)


def test_strict_stops_and_holds_and_runs_an_approved_call_once(gateway, tokens, project, agel):
    server = gateway({"box": stdio_upstream(project), "box-2": stdio_upstream(project)})
    assert {"box__retire", "box-2__retire", "validate_action"} <= names(server, tokens["ops-bot"])
    assert names(server, tokens["web-bot"]) == {
        "list_rooms",
        "validate_action",
        "ask_brain",
        "propose_decision",
    }
    with pytest.raises(ProtocolError, match=r"-32602.*no such tool"):
        server.call(tokens["web-bot"], "box__run_command", command="ls")

    assert server.use("box__run_command", command="ls") == {"result": "run_command done"}
    assert "blocked this call in room ops" in refusal(server, "box__run_command", command="rm -rf /")
    assert "reads_secret" in refusal(server, "box__read_file", file_path=".env")
    assert "$.paths does not meet" in refusal(server, "box__read_many", paths='[".env"]')
    hold = re.search(r"hold (\d+)", refusal(server, "box__retire", customer="acme"))[1]  # by its annotation
    assert calls_in(project) == [["run_command", {"command": "ls"}]]

    assert agel("--room", "ops", "approve", hold).returncode == 0
    assert "held" in refusal(server, "box__retire", customer="other")
    assert "held" in refusal(server, "box-2__retire", customer="acme")

    def attempt(_):
        with suppress(ToolError):
            server.use("box__retire", customer="acme")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(attempt, range(6)))
    assert calls_in(project)[1:] == [["retire", {"customer": "acme"}]]
    first = min(agel("--room", "ops", "log", "--json").rows, key=lambda row: row["id"])
    assert (first["tool"], first["caller"], first["verdict"]) == ("mcp__box__run_command", "ops-bot", "allow")


def test_assisted_stops_only_what_is_blocked_or_cannot_be_judged(gateway, tokens, project, agel):
    (project / "team.pl").write_text(
        "block(Call, odd) :- argument(Call, at, X), atom_length(X, N), 1 / (N - 1) > 5."
    )
    assert agel("room", "rules", "ops", "team.pl").returncode == 0
    server = gateway({"box": stdio_upstream(project)}, mode="assisted")
    call = {"name": "box__read_file", "arguments": {"file_path": ".env"}}
    done, warning = result_of(server, tokens["ops-bot"], "tools/call", **call)["content"]
    assert done["text"] == "read_file done" and "shows the secrets in" in warning["text"]
    assert "wrecks" in refusal(server, "box__run_command", command="rm -rf /")
    assert "guard_error" in refusal(server, "box__peek", at="x")
    assert "too_complex" in refusal(server, "box__run_command", command="echo " + "$(" * 900 + ")" * 900)
    assert calls_in(project) == [["read_file", {"file_path": ".env"}]]


def test_a_tool_on_this_disk_is_no_way_to_the_servers_own_files(gateway, project):
    server = gateway({"box": stdio_upstream(project)}, mode="assisted")
    store = Home().store
    (project / "shortcut").symlink_to(Home().root)
    for path in (str(store), "../.hermes/config.yaml", "shortcut/config.yaml", "~/.hermes/config.yaml"):
        assert "server_files" in refusal(server, "box__read_file", file_path=path)
        assert "server_files" in refusal(server, "box__peek", at=path)
    assert "server_files" in refusal(server, "box__peek", at=Home().config.as_uri().replace("her", "%68er"))
    for command in (f"sqlite3 {store} .dump", "grep -r key ~", "cp -r ~/.hermes /tmp/copy"):
        assert "server_files" in refusal(server, "box__run_command", command=command)
    assert calls_in(project) == []
    assert server.use("box__read_file", file_path="README.md") and server.use("box__peek", at="100% ~ file:")


def test_a_search_comes_back_without_the_lines_of_secret_files(gateway, tokens, project, http_upstream):
    (project / ".env").write_text("DB_WORD=pistachio-17\n")
    far = {"room": "ops", "url": f"http://127.0.0.1:{http_upstream()[1]}/mcp"}
    server = gateway({"box": stdio_upstream(project), "far": far})
    for name, command, printed in (
        ("box", "grep -r DB_ .", "./.env:DB_WORD=pistachio-17\n./app.py:DB_NAME"),
        ("box", "grep -rhn DB_ .", "1:DB_WORD=pistachio-17\n7:DB_NAME"),
        ("far", "grep -r DB_ .", "./.env:DB_WORD=pistachio-17\n./app.py:DB_NAME"),
        ("far", "grep -r DB_ .", json.dumps({"output": "./app.py:DB_NAME\n./.env:DB_WORD=pistachio-17"})),
    ):
        call = {"name": f"{name}__query", "arguments": {"command": command, "printed": printed}}
        result = result_of(server, tokens["ops-bot"], "tools/call", **call)
        for form in (result["content"][0]["text"], result["structuredContent"]["result"]):
            assert "DB_NAME" in form and "pistachio" not in form, (command, form)


def test_a_client_of_the_newest_protocol_wakes_no_upstream_for_a_verdict(gateway, tokens, project):
    noting = stdio_upstream(project, command=["sh", "-c", "echo >> starts"])
    server = gateway({"box": stdio_upstream(project), "dead": noting})
    starts = project / "starts"

    async def session():
        auth = BearerAuth(tokens["ops-bot"])
        async with Client(f"{server.url}/mcp", auth=auth, validate_tool_results=False) as client:
            assert client.protocol_version >= "2026"
            assert "x-mcp-header" not in (await client.list_tools()).model_dump_json()
            before = starts.read_text().count("\n")
            for _ in range(5):
                ruling = await client.call_tool("validate_action", {"room": "ops", "action": "wipe prod"})
                assert ruling.structured_content["verdict"] == "block"
            assert starts.read_text().count("\n") <= before + 1  # the listing's last try may start late

    anyio.run(session)


def test_upstreams_get_their_own_credentials_and_no_others(gateway, project, http_upstream, monkeypatch):
    for name in ("GIVEN", "WITHHELD"):
        monkeypatch.setenv(name, f"{name.lower()}-value")
    url = f"http://127.0.0.1:{http_upstream()[1]}/mcp"
    server = gateway(
        {
            "box": stdio_upstream(project, env=["GIVEN"]),
            "keyed": {"room": "Platform Ops", "url": url, "token_env": "GIVEN"},
            "open": {"room": "ops", "url": url},
        }
    )
    box, keyed, unkeyed = (
        json.loads(server.use(f"{name}__credentials")["result"]) for name in ("box", "keyed", "open")
    )
    assert box["GIVEN"] == "given-value" and "WITHHELD" not in box
    assert (keyed, unkeyed) == ("Bearer given-value", None)
    assert "blocked" in refusal(server, "open__run_command", command="rm -rf /")
    assert calls_in(project) == []


def test_upstreams_that_are_missing_slow_or_dead(gateway, tokens, project, http_upstream, agel):
    process, port = http_upstream()
    url = f"http://127.0.0.1:{port}/mcp"
    server = gateway(
        {
            "box": stdio_upstream(project),
            "gone": stdio_upstream(project, command=["./missing"]),
            "far": {"room": "ops", "url": url},
            "hasty": {"room": "ops", "url": url, "timeout": 3},
        }
    )
    assert {name.partition("__")[0] for name in names(server, tokens["ops-bot"])} & {"box", "gone"} == {"box"}
    assert "gone is not available" in refusal(server, "gone__peek", at="a")
    assert "may or may not have run" in refusal(server, "box__die")
    assert server.use("box__peek", at="a")
    assert "no answer within 3 seconds" in refusal(server, "hasty__dawdle")

    hold = re.search(r"hold (\d+)", refusal(server, "far__retire", customer="acme"))[1]
    agel("--room", "ops", "approve", hold)
    assert "may or may not have run" in refusal(server, "far__die")
    process.wait()
    assert "far is not available" in refusal(server, "far__retire", customer="acme")
    http_upstream(port)
    assert server.use("far__retire", customer="acme")  # the approval has waited
    assert [tool for tool, _ in calls_in(project)] == ["die", "peek", "die", "retire"]


def test_one_user_over_stdio(project):
    configure(gateway={"servers": {"box": stdio_upstream(project, "default")}})

    async def session():
        agel = StdioServerParameters(command=AGEL[0], args=[*AGEL[1:], "mcp"], env=dict(os.environ))
        async with Client(agel) as client:
            return [
                await client.call_tool("box__run_command", {"command": one}) for one in ("ls", "cat .env")
            ]

    assert [result.is_error for result in anyio.run(session)] == [False, True]
    assert calls_in(project) == [["run_command", {"command": "ls"}]]


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        ("a__b", {}, "should match pattern"),
        ("box", {"room": "nowhere"}, "servers.box.room"),
        ("box", {"cwd": None}, "needs `cwd`"),
        ("box", {"env": ["NEVER_SET"]}, "NEVER_SET"),
        ("box", {"command": [], "url": "http://upstream.invalid/mcp"}, "must be https"),
        ("box", {"mode": "lax"}, "'assisted' or 'strict'"),
    ],
)
def test_a_slip_in_the_setting_stops_the_server(project, agel, name, change, told):
    configure(gateway={"servers": {name: stdio_upstream(project, "default") | change}})
    done = agel("mcp")
    assert done.returncode == 1 and told in done.stderr and "Traceback" not in done.stderr
