"""Who gets in over HTTP."""

import json
import time
from contextlib import closing

import anyio
import pytest
from support.issuer import Issuer, new_key
from support.team import ToolError, configure

from agel.engine.errors import AgelError
from agel.engine.store.directory import Caller
from agel.engine.team.team import Team
from agel.server import identity
from agel.server.settings import OAuth


@pytest.fixture
def issuer():
    with closing(Issuer()) as issuer:
        yield issuer


def status(server, token):
    return server.rpc(token, "tools/list")[0]


def test_our_own_tokens(server, tokens, agel):
    with closing(Team()) as team:
        _, expired = team.directory.issue("ops-bot", is_person=False, days=-1)
    made = agel("token", "add", "new-bot", "--room", "Platform Ops", "--json").rows[0]
    assert server.validate(made["token"], "ls")["verdict"] == "allow"
    assert made["token"] not in agel("token", "list").stdout
    agel("token", "revoke", str(made["id"]))

    refused = [None, "", "x", expired, made["token"], tokens["ops-bot"][:-1], tokens["ops-owner"]]
    assert [status(server, token) for token in refused] == [401] * len(refused)
    with pytest.raises(ToolError, match="no room of that name"):
        server.validate(tokens["web-bot"], "ls", "ops")


def test_a_page_in_a_browser_cannot_call(server, tokens):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    for header in ({"Origin": "http://localhost:1"}, {"Host": "rebound.invalid"}):
        assert server.request("/mcp", message, tokens["ops-bot"], **header)[0] in (403, 421)


def test_access_tokens_from_the_teams_issuer(tokens, serve, issuer):
    configure(server={"oauth": {"issuer": issuer.url, "scopes": ["agel"]}})
    server = serve()
    resource = f"{server.url}/mcp"

    challenge = server.rpc(None, "tools/list")[1]["WWW-Authenticate"]
    assert 'scope="agel"' in challenge
    where = challenge.split('resource_metadata="')[1].split('"')[0]
    metadata = json.loads(server.request(where.removeprefix(server.url))[2])
    assert (metadata["resource"], metadata["authorization_servers"]) == (resource, [issuer.url])

    assert server.validate(issuer.token(resource), "ls")["verdict"] == "allow"
    assert status(server, tokens["ops-bot"]) == 200
    refused = {
        "expired": issuer.token(resource, exp=time.time() - 60),
        "endless": issuer.token(resource, exp=None),
        "early": issuer.token(resource, nbf=time.time() + 600),
        "forged": issuer.token(resource, key=new_key()),
        "unsigned": issuer.token(resource, algorithm="none"),
        "shared secret": issuer.token(resource, key="k" * 32, algorithm="HS256"),
        "for another server": issuer.token("https://other.invalid/mcp"),
        "from another issuer": issuer.token(resource, iss="https://other.invalid"),
        "nobody's": issuer.token(resource, sub=None),
    }
    assert {kind: status(server, token) for kind, token in refused.items()} == dict.fromkeys(refused, 401)
    assert status(server, issuer.token(resource, scope="other")) == 403
    with pytest.raises(ToolError, match="no room of that name"):
        server.validate(issuer.token(resource, sub="web-owner"), "ls", "ops")
    assert issuer.key_fetches == 1


def test_the_servers_url_is_taken_as_clients_write_it(tokens, serve, issuer):
    configure(server={"oauth": {"issuer": issuer.url}})
    server = serve("--url", "https://Agel.Example:443/mcp/")
    resource = json.loads(server.request("/.well-known/oauth-protected-resource/mcp")[2])["resource"]
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert resource == "https://agel.example/mcp"
    assert server.request("/mcp", message, issuer.token(resource), Host="agel.example")[0] == 200


def test_an_unverified_email_names_nobody(issuer):
    verifier = identity.Issuer(OAuth(issuer=issuer.url, name_claim="email"), "us")
    offered = [issuer.token("us", email="a@b.example", email_verified=one) for one in (True, False, "false")]
    assert [anyio.run(verifier.bearer, token)[0] for token in offered] == ["a@b.example", None, None]


def test_a_new_signing_key_is_taken_up_but_not_fetched_for_every_token(issuer, monkeypatch):
    verifier = identity.Issuer(OAuth(issuer=issuer.url), "us")

    def name(token):
        return anyio.run(verifier.bearer, token)[0]

    assert name(old := issuer.token("us")) == "ops-member"
    issuer.key, issuer.key_id = new_key(), "second"
    assert name(issuer.token("us")) is None and issuer.key_fetches == 1
    monkeypatch.setattr(identity, "REFETCH_SECONDS", 0)
    assert [name(issuer.token("us")), name(old)] == ["ops-member", None]


def test_an_agent_never_approves_even_in_its_owners_name(server, tokens):
    hold = server.validate(tokens["ops-bot"], "cat .env")["approval"]["hold"]
    with closing(Team()) as team:
        room = team.enter(agent := Caller("ops-owner"), "ops")
        with pytest.raises(AgelError, match="never an agent"):
            room.answer_hold(agent, hold, approved=True)
        with pytest.raises(AgelError, match="Only the owner"):
            room.settle_record(Caller("ops-member", is_person=True), 1, accepted=True)
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "require_approval"


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ({}, ["--host", "0.0.0.0"], "tokens need HTTPS"),
        ({}, ["--url", "http://agel.invalid"], "tokens need HTTPS"),
        ({"server": {"oauth": {"issuer": "http://id.invalid"}}}, [], "`oauth.issuer`"),
        ({}, ["--url", "https://a:pistachio@agel.invalid"], "no password"),
        ({"server": {"oath": {}}}, [], "`oath`"),
        ({"databse": "postgresql://"}, [], "unknown setting `databse`"),
        ({"database": "mysql://a:pistachio@b/c"}, [], "must start with postgresql://"),
    ],
)
def test_an_unsafe_or_mistyped_set_up_does_not_start(agel, settings, options, cause):
    configure(**settings)
    done = agel("serve", "--port", "0", *options)
    assert done.returncode == 1 and cause in done.stderr and "pistachio" not in done.stderr
