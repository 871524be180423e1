"""One session on two servers that share only a PostgreSQL."""

import os

import pytest
from support.browser import Client
from support.postgres import Postgres
from support.team import make_team


@pytest.fixture
def tokens(project, tmp_path_factory, monkeypatch):
    postgres = Postgres(tmp_path_factory.mktemp("postgres"))
    monkeypatch.setenv("AGEL_DATABASE_URL", postgres.new_database())
    yield make_team()
    postgres.stop()


def test_a_form_from_one_server_is_answered_once_by_either(tokens, serve, tmp_path):
    servers = [serve(environment=os.environ | {"HERMES_HOME": str(tmp_path / name)}) for name in "ab"]
    first, second = Client(servers[0].url).sign_in(tokens["ops-owner"]), Client(servers[1].url)
    second.cookie, second.home = first.cookie, first.home
    held = f"ops/holds/{servers[0].validate(tokens['ops-bot'], 'cat .env')['approval']['hold']}"

    form = first.form("ops/holds", "once")
    assert [client.send(held, form).status for client in (second, first)] == [303, 409]
    assert servers[0].validate(tokens["ops-bot"], "cat .env")["verdict"] == "allow"
    assert "approved by ops-owner" in second.send(held.replace("holds", "decisions")).text
    assert "cat .env" in second.send("ops/decisions?q=CAT").text
    for path in ("grants", "decisions?q=%00", "lessons?q=%00", "queue", "records?state=%00"):
        assert second.send(f"ops/{path}").status == 200, path
