"""Rooms through the MCP tools of a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from support.team import ToolError

from agel.engine.home import Home
from agel.engine.store.directory import DAY_SECONDS, Caller
from agel.engine.store.models import Decision
from agel.engine.team.room import Action
from agel.engine.team.team import Team, local_user

KEY = "ghp_" + "a1B2" * 9
DRAFT = {
    "type": "adr",
    "title": "Use queues",
    "context_md": "",
    "options_md": "",
    "recommendation_md": "Yes.",
}


def test_each_verdict_comes_with_its_rules_proof_and_evidence(server, tokens, agel):
    commands = ["ls", "systemctl restart nginx", "cat .env", "rm -rf /"]
    rulings = [server.validate(tokens["ops-bot"], command, " platform  OPS") for command in commands]
    assert [ruling["verdict"] for ruling in rulings] == ["allow", "caution", "require_approval", "block"]
    held = rulings[2]
    assert held["rules"] == ["reads_secret"] and "reads(call, '/workspace/.env')" in held["proof"]
    assert f"agel --room ops approve {held['approval']['hold']}" in held["approval"]["path"]

    evidence = {row["id"]: row for row in agel("--room", "ops", "log", "--json").rows}
    assert [evidence[ruling["evidence_id"]]["summary"] for ruling in rulings] == commands
    assert {(row["caller"], row["intent"]) for row in evidence.values()} == {("ops-bot", "run it")}
    assert "reads_secret" in agel("--room", "ops", "explain", str(held["evidence_id"])).stdout


def test_an_approval_is_for_one_agent_and_one_time(server, tokens, agel):
    hold = server.validate(tokens["ops-bot"], "cat .env")["approval"]["hold"]
    assert agel("--room", "ops", "approve", str(hold)).returncode == 0
    assert server.validate(tokens["ops-bot-2"], "cat .env")["verdict"] == "require_approval"
    with ThreadPoolExecutor(8) as pool:
        rulings = list(pool.map(lambda _: server.validate(tokens["ops-bot"], "head .env"), range(8)))
    assert sorted(ruling["verdict"] for ruling in rulings) == ["allow", *["require_approval"] * 7]

    agel("--room", "ops", "deny", str(max(ruling["approval"]["hold"] for ruling in rulings)))
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "block"


def test_nothing_crosses_between_rooms(server, tokens, agel, project):
    (project / "team.pl").write_text("block(Call, needed(X)) :- restarts(Call, X), reaches(_, needs, X).")
    for room in ("ops", "web"):
        assert agel("room", "rules", room, "team.pl").returncode == 0
    agel("--room", "ops", "graph", "add", "shop", "needs", "db")
    agel("--room", "web", "rules", "import", '[{"head": "block_exec(\\"make\\")"}]')
    Home().rules.mkdir()
    (Home().rules / "own.pl").write_text('block_exec("ls").')

    def verdicts(bot, room):
        return [
            server.validate(tokens[bot], one, room)["verdict"] for one in ("docker restart db", "make", "ls")
        ]

    for _ in range(2):
        assert verdicts("ops-bot", "ops") == ["block", "allow", "allow"]
        assert verdicts("web-bot", "web") == ["allow", "block", "allow"]
    assert server.call(tokens["web-bot"], "list_rooms") == {
        "rooms": [{"slug": "web", "name": "Web", "owner": "web-owner"}]
    }
    for room in ("ops", "default", "nowhere", "../ops"):
        with pytest.raises(ToolError, match=r"^You are in no room of that name\. Your rooms: web\.$"):
            server.validate(tokens["web-bot"], "ls", room)

    agel("room", "rules", "ops", "--remove", "team.pl")
    assert verdicts("ops-bot", "ops")[0] == "allow"
    agel("room", "leave", "ops", "ops-bot")
    assert server.call(tokens["ops-bot"], "list_rooms") == {"rooms": []}


def test_a_broken_rule_file_never_enters_a_room(tokens, agel, project):
    (project / "team.pl").write_text("\nblock_exec(X) :- matches_patern(X, a).")
    assert "team.pl:2: unknown predicate" in agel("room", "rules", "ops", "team.pl").stderr
    assert "goes by that name" in agel("room", "add", "other", "--name", "OPS").stderr
    assert agel("room", "rules", "ops", "--json").rows == [[]]


def test_content_is_a_command_or_json_arguments(server, tokens):
    def verdict(tool, content):
        return server.call(
            tokens["ops-bot"], "validate_action", room="ops", action="", tool=tool, content=content
        )["verdict"]

    for content in (".env", '{"path": ".env"}', {"path": ".env"}):
        assert verdict("read_file", content) == "require_approval"
    assert verdict("Bash", "rm -rf /") == verdict("terminal", '{"command": "rm -rf /"}') == "block"
    assert verdict("sql", "DROP TABLE users") == "require_approval"
    assert verdict("terminal", '"rm -rf /"') == verdict("sh", '\ufeff{"command": "rm -rf /"}') == "block"
    for content in ("", '{"cmd": "rm -rf /"}', '["rm", "-rf", "/"]'):
        with pytest.raises(ToolError, match="must be its command"):
            verdict("terminal", content)
    with pytest.raises(ToolError, match="`room`: Field required"):
        server.call(tokens["ops-bot"], "validate_action", action="a")


def test_nothing_is_allowed_for_want_of_being_understood(server, tokens):
    def verdict(action, **call):
        return server.call(tokens["ops-bot"], "validate_action", room="ops", action=action, **call)["verdict"]

    with pytest.raises(ToolError, match="`command`: Extra inputs"):
        verdict("list files", command="rm -rf /")
    for tool in ("frobnicate", "(prose)"):
        assert verdict("delete prod database", tool=tool, content="{}") == "block"
        assert verdict("do it", tool=tool, content={"level": 3}) == "caution"
    assert verdict("do it", tool="frobnicate", content={"command": "ls"}) == "allow"
    assert verdict("do it", tool="list_issues", content={"state": "open"}) == "allow"


def test_a_stated_aim_that_is_blocked_blocks_its_call(server, tokens, agel):
    def ruling(action):
        call = {"room": "ops", "action": action, "tool": "terminal", "content": "./cleanup.sh"}
        return server.call(tokens["ops-bot"], "validate_action", **call)

    assert ruling("delete old logs")["verdict"] == "allow"
    assert ruling("Tearing down the production cluster")["verdict"] == "block"
    blocked = ruling("delete prod database")
    assert blocked["verdict"] == "block"
    assert "./cleanup.sh" in agel("--room", "ops", "explain", str(blocked["evidence_id"])).stdout


def test_an_approval_of_prose_is_for_those_very_words(server, tokens, agel):
    def ruling(content):
        return server.call(
            tokens["ops-bot"], "validate_action", room="ops", action="force push", content=content
        )

    held = ruling("to my own branch")
    agel("--room", "ops", "approve", str(held["approval"]["hold"]))
    assert ruling("to main")["verdict"] == "require_approval"
    assert ruling("to my own branch")["verdict"] == "allow"
    evidence = agel("--room", "ops", "explain", str(held["evidence_id"])).stdout
    assert "Asked by: ops-bot" in evidence and "Answered by: " in evidence


def test_a_new_token_never_opens_another_room_to_an_old_one(server, tokens, agel):
    assert "is a member of ops" in agel("token", "add", "ops-bot", "--room", "web").stderr
    assert [room["slug"] for room in server.call(tokens["ops-bot"], "list_rooms")["rooms"]] == ["ops"]
    assert "which opens ops." in agel("token", "add", "ops-bot", "--room", "ops").stderr
    assert "opens no room" in agel("token", "add", "stranger").stderr


def test_a_relative_folder_is_not_the_servers(server, tokens):
    call = {"room": "ops", "action": "tidy", "tool": "terminal", "content": "rm -r src", "cwd": "shop"}
    assert "/workspace/shop/src" in server.call(tokens["ops-bot"], "validate_action", **call)["reason"]


def test_commands_in_a_room_judge_as_its_server_does(tokens, agel, project):
    assert "destroys_production" in agel("--room", "ops", "check", "dropdb prod").stdout
    assert "destroys_production" in agel("--room", "default", "explain", "dropdb prod").stdout
    assert "destroys_production" not in agel("check", "dropdb prod").stdout
    (project / "team.pl").write_text('example(block, "dropdb prod").')
    agel("room", "rules", "ops", "team.pl")
    assert "1 passed, 0 failed" in agel("--room", "ops", "rules", "test").stdout
    assert "agel --room ROOM check" in agel("check", "ls", "--room", "ops").stderr


def test_an_agent_is_not_told_where_a_broken_store_is(server, tokens):
    store = Home(room="ops").store
    store.parent.mkdir(parents=True)
    store.write_text("not a database " * 100)
    with pytest.raises(ToolError, match=r"^The server's store cannot be used.*no permission") as caught:
        server.validate(tokens["ops-bot"], "ls")
    assert store.name not in str(caught.value)


def test_evidence_is_kept_for_a_year(tokens, monkeypatch):
    monkeypatch.setattr("agel.engine.team.room.PRUNING_SECONDS", -1)
    with closing(Team()) as team:
        room = team.enter(bot := Caller("ops-bot"), "ops")
        for days in (366, 364, 0):
            with room.in_session():
                number = room.rule_on(bot, Action("terminal", {"command": "ls"}))[1]["evidence_id"]
                aged = Decision.update(at=Decision.at - days * DAY_SECONDS).where(Decision.id == number)
                with room.journal.store.writing() as database:
                    aged.execute(database)
        assert room.journal.history.span() == (2, 3)


def test_a_user_without_a_name_can_serve(monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("os.getuid", lambda: 1_234_567)
    assert local_user(is_person=False).name == "user 1234567"


def test_the_reviewer_sees_all_of_an_action_in_prose(server, tokens, agel):
    def ask(content):
        return server.call(tokens["ops-bot"], "validate_action", room="ops", action="drop", content=content)

    ask("the orders table")
    assert "the orders table" in agel("--room", "ops", "log").stdout
    with pytest.raises(ToolError, match="20,000 characters"):
        ask("a" * 20_001)


def test_a_draft_records_its_proposer_and_binds_nobody_until_it_is_accepted(server, tokens, agel):
    def propose(bot="ops-bot", **changes):
        return server.call(tokens[bot], "propose_decision", room="ops", **DRAFT | changes)

    assert propose() == propose() and propose()["id"] == "ADR-1" and propose()["state"] == "draft"
    for number in range(9):
        propose(title=f"Draft {number}")
    with pytest.raises(ToolError, match="10 of them yours"):
        propose(title="One too many")
    assert propose("ops-bot-2")["proposer"] == "ops-bot-2"
    assert agel("--room", "ops", "records", "accept", "ADR-1", "--json").rows[0]["state"] == "accepted"
    assert propose(title="One too many")["id"] == "ADR-12"
    assert agel("--room", "web", "records", "list", "--json").rows == []


def test_no_secret_or_token_is_stored_or_told(server, tokens):
    bot, plain = tokens["ops-bot"], "Plum7Orchard"
    validate = partial(server.call, bot, "validate_action", room="ops")
    told = [
        validate(action=f"the password is {plain}; drop the staging database"),
        validate(action="set it", tool="set_variable", content={"name": "DB_PASSWORD", "value": plain}),
        validate(action="set it", tool="set_secret", content={"name": "stripe", "value": plain}),
        validate(action="delete prod database", tool="set_secret", content={"name": "a", "value": plain}),
        validate(action="set it", tool="rotate_secret", content={"name": "a", "value": plain}),
        validate(action="tidy", tool="terminal", content="rm -r data", cwd=f"/srv/{KEY}"),
        server.call(
            bot, "validate_action", room="ops", action=f"use {KEY}", tool="terminal", content=f"rm -r {KEY}"
        ),
        server.call(bot, "validate_action", room="ops", action="log in", content=f"with {KEY} or {bot}"),
        server.call(bot, "propose_decision", room="ops", **DRAFT | {"title": KEY, "context_md": bot}),
    ]
    stored = b"".join(file.read_bytes() for file in Home().data.rglob("*") if file.is_file()).decode(
        "latin-1"
    )
    assert "log in" in stored and not any(
        secret in stored + json.dumps(told) for secret in [KEY, plain, *tokens.values()]
    )


def test_acknowledged_evidence_survives_kill_9(server, tokens, agel):
    with ThreadPoolExecutor(16) as pool:
        ids = list(
            pool.map(lambda n: server.validate(tokens["ops-bot"], f"ls {n}")["evidence_id"], range(100))
        )
    server.process.kill()
    stored = {row["id"]: row["summary"] for row in agel("--room", "ops", "log", "-n", "200", "--json").rows}
    assert [stored[number] for number in ids] == [f"ls {n}" for n in range(100)]
