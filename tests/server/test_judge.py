"""The plugin's gate, consulting a room of a real server that has another home."""

import json
import os
import re
import subprocess
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.issuer import Issuer
from support.team import AGEL, Server, configure, make_team

from agel.engine.gate import Gate
from agel.engine.home import Home
from agel.engine.team.signatures import HEADER, Signer

KEY = "ghp_" + "a1B2" * 9
RULES = """
block_exec("make deploy").
requires_approval("make migrate").
block_read("~/diary/*").
block_write("CODEOWNERS").
ask(Call, only_copy(Path)) :- removes(Call, Path), matches_pattern(Path, "*.ledger").
"""


class Authority:
    def __init__(self, folder):
        self.home = Home(folder / "hermes")
        self.environment = os.environ | {"HOME": str(folder), "HERMES_HOME": str(self.home.root)}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HERMES_HOME", str(self.home.root))
            self.tokens = make_team()
        (folder / "team.pl").write_text(RULES)
        self.agel("room", "rules", "ops", str(folder / "team.pl"))
        self.key = self.agel("serve", "--public-key").strip()
        self.server = Server(environment=self.environment)

    def agel(self, *words):
        return subprocess.check_output([*AGEL, *words], env=self.environment, text=True)

    def approve(self, reply):
        self.agel("--room", "ops", "approve", re.search(r"its hold (\d+)", reply["refusal"])[1])


class Relay(BaseHTTPRequestHandler):
    """Stands between the two, and hands back whatever the test makes of the real answer."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(body)
        answer = self.server.behind.request(self.path, body, self.headers["Authorization"].split()[1])
        status, headers, text = self.server.alter(answer)
        self.send_response(status)
        for name in {HEADER, "Location"} & {*map(str.title, headers)}:
            self.send_header(name, headers[name])
        with suppress(ConnectionError):  # the gate may have stopped waiting
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    authority = Authority(tmp_path_factory.mktemp("authority"))
    with closing(authority.server):
        yield authority


@pytest.fixture
def relay(authority):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        relay.behind, relay.seen, relay.alter = authority.server, [], lambda answer: answer
        relay.url = f"http://127.0.0.1:{relay.server_port}"
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        yield relay
        relay.shutdown()


@pytest.fixture
def pin(authority, project, monkeypatch):
    monkeypatch.setenv("ROOM_TOKEN", authority.tokens["ops-bot"])
    usual = {"url": authority.server.url, "room": "ops", "pinned_keys": [authority.key]}

    def pin(mode="enforce", **changes):
        configure(mode=mode, remote_judge=usual | {"token_env": "ROOM_TOKEN"} | changes)

    pin()
    return pin


@pytest.fixture
def gate(pin, guard):
    return Gate(guard)


@pytest.fixture
def check(gate, project):
    def check(command=None, tool="terminal", **args):
        return gate.check(1, tool, args or {"command": command}, str(project), "s", False)

    return check


def test_the_stricter_verdict_wins(check, gate, project):
    assert check("ls") == {}
    assert "blocked this call in room ops" in check("make deploy")["refusal"]
    assert "blocked this call (decision" in check("agel approve 1")["refusal"]
    assert "warning from room ops" in check("systemctl restart nginx")["warning"]
    held = check("make migrate")
    assert "question" not in held and "/agel approve" not in held["refusal"]
    assert "only that room can approve" in gate.notice("s", True)["text"]
    assert gate.health()["problems"] == [] and "signature is good" in gate.health()["remote_judge"]


def test_what_needs_sight_of_the_disk_is_left_to_the_local_guard(check, project):
    assert check("rm -rf never-made; git checkout -- never-made.py") == {}
    assert check(tool="write_file", path="new/.env", content="A=b") == {}
    (project / "thesis.txt").write_text("a year's work")
    assert "only_copy" in check("rm thesis.txt")["question"]
    assert "held this call in room" in check("rm gone.ledger")["refusal"]  # the room's own, of the same name


def test_a_tilde_is_the_agents_home(check, project):
    for path in ("~/diary/may", "$HOME/diary/may", "../diary/may"):
        assert f"reads {project.parent}/diary/may" in check(f"cat {path}")["refusal"]
    assert "block_read" in check(tool="read_file", path="~/diary/may")["refusal"]


@pytest.mark.parametrize("first", ["room", "local"])
def test_a_call_that_needs_both_approvals_runs_once(check, guard, authority, first):
    command = f"cat {first}/.env"
    held = check(command)
    [own] = guard.journal.approvals.holds()
    steps = [lambda: authority.approve(held), lambda: guard.journal.approvals.approve(own["id"])]
    for approve in steps if first == "room" else reversed(steps):
        for _ in range(2):
            assert check(command).keys() == {"refusal"}
        approve()
    assert "refusal" not in check(command)
    again = check(command)["refusal"]
    assert "held this call in room" in again and "held this call as" in again


def test_neither_secrets_nor_plain_contents_are_sent(check, pin, relay):
    pin(url=relay.url)
    check(f"GH_TOKEN={KEY} gh pr list; DB_PASSWORD=hunter2hunter2 run hunter2hunter2")
    check("echo FLAVOUR=pistachio >> .env")
    check(tool="mcp__db__connect", login={"password": "pistachio"})
    assert "block_write" in check(tool="write_file", path="CODEOWNERS", content="pistachio")["refusal"]
    patch = "*** Begin Patch\n*** Update File: CODEOWNERS\n@@\n-pistachio\n+pistachio too\n*** End Patch"
    assert "block_write" in check(tool="patch", mode="patch", patch=patch)["refusal"]
    assert len(relay.seen) == 5 and not re.search(f"{KEY}|hunter|pistachio", json.dumps(relay.seen))
    assert (
        "block_exec" in check(tool="write_file", path=".git/hooks/pre-push", content="make deploy")["refusal"]
    )
    assert "block_exec" in check("PGPASSWORD=deploy make deploy")["refusal"]
    assert check("echo \udc80 é") == {}


def test_no_other_fault_passes_for_an_outage(check, pin, relay, authority, monkeypatch, tmp_path):
    other = Signer(Home(tmp_path / "other")).public_key
    pin(url=relay.url, unreachable="allow", pinned_keys=[other, authority.key])
    kept = []
    relay.alter = lambda answer: kept.append(answer) or answer
    assert check("ls") == {}
    for alter, cause in [
        (lambda _: kept[0], "no signature"),  # even for the same call
        (lambda answer: (*answer[:2], answer[2].replace("allow", "caution")), "no signature"),
        (lambda answer: (200, {}, answer[2]), "no signature"),
        (lambda _: (307, {"Location": f"{authority.server.url}/judge"}, ""), "redirects are not followed"),
    ]:
        relay.alter = alter
        assert cause in check("ls")["refusal"]
    for changes, cause in [
        ({"pinned_keys": [other]}, "no signature"),
        ({"room": "web"}, "no room of that name"),
        ({"url": authority.server.url.replace("http", "https")}, "cannot be verified"),
    ]:
        pin(unreachable="allow", **changes)
        assert cause in check("ls")["refusal"]
    pin(unreachable="allow")
    assert "too large" in check(tool="memory", content="many words " * 400_000)["refusal"]
    for token in ("agelkey_wrong", authority.tokens["ops-owner"]):
        monkeypatch.setenv("ROOM_TOKEN", token)
        assert "HTTP 401" in check("ls")["refusal"]


def test_an_outage_fails_closed_unless_the_operator_chose_otherwise(check, gate, pin, authority):
    with closing(Server(environment=authority.environment)) as second:
        pin(url=second.url)
        assert check("ls") == {}
    assert "cannot be reached (Connection refused)" in check("ls")["refusal"]
    assert "Connection refused" in gate.health()["problems"][0]
    with closing(Server("--port", second.url.rpartition(":")[2], environment=authority.environment)):
        assert check("ls") == {}
    pin(url=second.url, unreachable="allow")
    assert check("make deploy") == {} and "question" in check("cat .env")
    assert "local rules alone" in gate.notice("s", True)["text"]


def test_a_silent_server_is_not_waited_for_twice(check, pin, relay):
    pin(url=relay.url)
    done = threading.Event()
    relay.alter = lambda answer: done.wait() and answer
    try:
        assert all("no answer within 2 seconds" in check("ls")["refusal"] for _ in range(3))
    finally:
        done.set()
    assert len(relay.seen) == 1


def test_monitor_mode_leaves_evidence_and_stops_nothing(check, pin, authority):
    pin(mode="monitor")
    assert check("make deploy") == check("make migrate monitored") == {}
    row = json.loads(authority.agel("--room", "ops", "log", "--json", "-n", "1"))
    assert (row["summary"], row["handling"]) == ("make migrate monitored", "monitored")
    pin(mode="monitor", room="web")
    assert check("ls") == {}


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        ("remote_judge", "remote_jugde", "cannot be read"),
        ("settings", "setings", "cannot be read"),
        ("plugins:", "plugins: [", "cannot be read"),
        ("room:", "rooms:", "has no `rooms`"),
        ("ed25519:", "ed25519:!", "pinned_keys"),
        ("http://127.0.0.1", "http://judge.invalid", "https"),
        ("ROOM_TOKEN", "UNSET", "UNSET holds no token"),
    ],
)
def test_a_slip_does_not_switch_it_off(check, gate, right, slip, cause):
    Home().config.write_text(Home().config.read_text().replace(right, slip))
    assert cause in check("ls")["refusal"]
    assert gate.health()["remote_judge"] == "failing"
    Home().config.write_text("# remote_judge: {}\n")
    assert check("make deploy") == {}


def test_the_token_file_and_the_signing_key_are_private(check, authority, agel):
    configure(remote_judge={"url": authority.server.url, "room": "ops", "pinned_keys": [authority.key]})
    Home().make_data_folder()
    token = Home().data / "judge.token"
    token.write_text(f"\ufeff{authority.tokens['ops-bot']}\r\n")
    token.chmod(0o644)
    assert "mode 600" in check("ls")["refusal"]
    token.chmod(0o600)
    assert "Remote judge: room ops" in agel("status").stdout
    assert "reads_secret" in check(f"cat {token}")["refusal"]
    assert "reads_secret" in check(f"cat {token.with_name('signing.key')}")["refusal"]
    assert (authority.home.data / "signing.key").stat().st_mode & 0o777 == 0o600
    for command in (
        f"rm {token}",
        "sed -i /remote_judge/d ~/.hermes/config.yaml",
        "hermes config set plugins.entries.agel-comp.settings.remote_judge.unreachable allow",
    ):
        assert "tampers" in check(command)["refusal"]


def test_the_route_refuses_strangers_and_bad_input(authority):
    request, token = authority.server.request, authority.tokens["ops-bot"]
    question = {"room": "ops", "nonce": "n" * 16}
    assert request("/judge", question, token)[0] == 200
    assert request("/judge", question)[0] == 401
    assert request("/judge", question, authority.tokens["web-bot"])[0] == 403
    assert request("/judge", question | {"call": {"tool": "terminal"}}, token)[0] == 400


def test_an_access_token_needs_its_scopes(tokens, serve):
    with closing(Issuer()) as issuer:
        configure(server={"oauth": {"issuer": issuer.url, "scopes": ["agel"]}})
        server, question = serve(), {"room": "ops", "nonce": "n" * 16}
        given = [issuer.token(f"{server.url}/mcp", scope=scope) for scope in ("agel", "other")]
        assert [server.request("/judge", question, token)[0] for token in given] == [200, 403]
