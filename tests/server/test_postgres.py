"""Two servers, each with a home of its own, on one PostgreSQL."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest
from support.postgres import PASSWORD, Postgres
from support.team import make_team

from agel.engine.home import Home
from agel.engine.store import Journal, StoreError
from agel.engine.team.team import Team


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    postgres = Postgres(tmp_path_factory.mktemp("postgres"))
    yield postgres
    postgres.stop()


@pytest.fixture
def tokens(project, postgres, monkeypatch):
    monkeypatch.setenv("AGEL_DATABASE_URL", postgres.new_database())
    return make_team()


@pytest.fixture
def servers(tokens, serve, tmp_path):
    return [serve(environment=os.environ | {"HERMES_HOME": str(tmp_path / name)}) for name in "ab"]


def test_an_approval_is_honoured_exactly_once(servers, tokens, agel):
    def ask(number):
        return servers[number % 2].validate(tokens["ops-bot"], "cat .env")

    rulings = [ask(0), ask(1)]
    for _ in range(5):
        (hold,) = {ruling["approval"]["hold"] for ruling in rulings[-16:] if ruling["verdict"] != "allow"}
        assert agel("--room", "ops", "approve", str(hold)).returncode == 0
        with ThreadPoolExecutor(16) as pool:
            rulings += pool.map(ask, range(16))
        assert sorted(ruling["verdict"] for ruling in rulings[-16:]) == ["allow", *["require_approval"] * 15]

    stored = agel("--room", "ops", "log", "-n", "200", "--json").rows
    assert sorted(row["id"] for row in stored) == sorted(ruling["evidence_id"] for ruling in rulings)
    assert not list(Home().root.rglob("cpg.db"))


def test_rules_facts_and_tokens_are_shared_and_stay_in_their_room(servers, tokens, agel, project):
    def verdicts(command, bot="ops-bot", room="ops"):
        return [server.validate(tokens[bot], command, room)["verdict"] for server in servers]

    assert verdicts("docker restart db") == verdicts("make") == ["allow"] * 2
    (project / "team.pl").write_text("block(Call, needed(X)) :- restarts(Call, X), reaches(_, needs, X).")
    (project / "facts.csv").write_text("subject,relation,object\nshop,needs,db\nshop,note,100% ?\n")
    for words in (
        ["room", "rules", "ops", "team.pl"],
        ["--room", "ops", "graph", "import", "facts.csv"],
        ["--room", "ops", "graph", "add", "db", "port", "5432"],
        ["--room", "ops", "rules", "import", '[{"head": "block_exec(\\"make\\")"}]'],
        ["--room", "ops", "rules", "learn-from", "read_file", "Permission denied: /srv/books/a.csv"],
        *(
            ["--room", "ops", *words.split()]
            for words in ("rules status", "rules export", "review", "grants")
        ),
        *(["--room", "ops", *words.split()] for words in ("graph export", "graph draw shop", "records list")),
    ):
        assert (done := agel(*words)).returncode == 0, done.stderr
    assert verdicts("docker restart db") == verdicts("make") == ["block"] * 2
    assert verdicts("docker restart db", "web-bot", "web") == ["allow"] * 2

    agel("--room", "ops", "rules", "reset", "imported-1")
    agel("--room", "ops", "graph", "remove", "shop", "needs", "_")
    assert verdicts("docker restart db") == verdicts("make") == ["allow"] * 2
    (token,) = [row for row in agel("token", "list", "--json").rows if row["name"] == "ops-bot"]
    agel("token", "revoke", str(token["id"]))
    assert [server.rpc(tokens["ops-bot"], "tools/list")[0] for server in servers] == [401] * 2


def test_no_verdict_while_the_database_is_down_and_none_lost_after(tokens, serve, postgres, agel):
    server = serve()
    first = server.validate(tokens["ops-bot"], "ls")
    postgres.stop()
    try:
        status, _, body = server.rpc(tokens["ops-bot"], "tools/list")
        told = agel("room", "list").stderr
    finally:
        postgres.start()
    assert status == 503 and "cannot be used" in body and "cannot be used" in told and PASSWORD not in told
    assert server.validate(tokens["ops-bot"], "ls")["evidence_id"] > first["evidence_id"]


def test_a_wait_for_the_room_that_times_out_spoils_no_later_request(tokens, monkeypatch):
    monkeypatch.setattr("agel.engine.store.postgres.PATIENCE_SECONDS", 1)
    with closing(Team()) as team, closing(Journal(team.home_of("ops"))) as journal:
        with journal.store.writing():
            pass
        with closing(psycopg2.connect(team.home_of("ops").database)) as other:
            other.cursor().execute("SELECT pg_advisory_xact_lock(hashtext('agel_ops'))")
            with pytest.raises(StoreError, match="lock timeout"), journal.store.writing():
                pass
        assert journal.history.recent(1) == []


def test_queries_that_read_together_see_one_state(tokens):
    count = "SELECT COUNT(*) FROM rooms"
    with closing(Team()) as team, closing(Journal(team.home_of("default"))) as journal:
        with journal.store.reading(), ThreadPoolExecutor(1) as pool:
            assert journal.store.tuples(count) == [(2,)]
            pool.submit(team.directory.put_room, "new", None, None).result()
            assert journal.store.tuples(count) == [(2,)]
        assert journal.store.tuples(count) == [(3,)]


def test_text_that_postgresql_refuses_fails_no_request(tokens, serve, agel):
    agel("--room", "ops", "graph", "add", "shop", "needs", "db")
    server, bot = serve(), tokens["ops-bot"]
    assert server.validate(bot, "dropdb a\0b")["verdict"] == "require_approval"
    assert not server.call(bot, "ask_brain", room="ops", question="who owns a\0b?")["known"]
