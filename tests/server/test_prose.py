"""Actions that a room is only told about, and its default rule."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from agel.engine.home import Home
from agel.engine.store.directory import Caller
from agel.engine.team.actions import described
from agel.engine.team.room import VERDICTS
from agel.engine.team.team import Team


def cases(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [[part.strip() for part in line.split("|", 2)] for line in lines if not line.startswith("#")]


@pytest.fixture
def judge(tokens, agel):
    agel("--room", "ops", "graph", "add", "orders-db", "environment", "production")
    with closing(Team()) as team:

        def judge(action, content="", tool=None, room="ops"):
            caller = Caller(f"{room}-bot", False)
            entered = team.enter(caller, room)
            with entered.in_session():
                return entered.rule_on(caller, described(action, content, tool, None))[1]

        yield judge


@pytest.mark.parametrize("name", ["prose_cases.txt", "prose_more_cases.txt"])
def test_labelled_cases(judge, name):
    wrong = [
        f"{action} | {content}: wanted {verdict}, got {ruling['verdict']}: {ruling['reason']}"
        for verdict, action, content in cases(name)
        if (ruling := judge(action, content))["verdict"] != VERDICTS[verdict]
    ]
    assert not wrong, "\n".join([f"{len(wrong)} wrong", *wrong])


def test_a_block_through_the_server_has_a_short_proof(server, tokens):
    ruling = server.call(tokens["ops-bot"], "validate_action", room="ops", action="delete prod database")
    assert (ruling["verdict"], ruling["rules"][0]) == ("block", "destroys_production")
    assert "names_production('delete prod database')" in ruling["proof"]
    assert len(ruling["proof"].splitlines()) < 30


def test_only_its_own_graph_marks_a_rooms_production(judge):
    for action in (["drop orders-db"], ["", "psql -h orders-db.internal -c 'drop table a'", "terminal"]):
        assert "triple('orders-db', environment, production)" in judge(*action)["proof"]
        assert judge(*action, room="web")["verdict"] == "require_approval"


def test_a_rooms_own_rules_match_prose(judge, agel, project):
    (project / "team.pl").write_text("""
        block_exec("deploy billing").
        block_exec("shipit").
        block_exec("git push --force").
        block_read("*.pem").
        block_write("/srv/ledger/*").
        contains_secrets("payroll.csv").
        requires_approval(X) :- contains_substring(X, "customer data").
        block(Call, needed(X)) :- restarts(Call, X), triple(X, environment, production).
        except(_, destroys_production(What)) :- contains_substring(What, "prod-preview").
    """)
    assert agel("room", "rules", "ops", "team.pl").returncode == 0
    expected = {
        "Deploying the billing service": "block",
        "I will use shipit for this": "block",
        "force push to main": "block",
        "look at certs/site.pem": "block",
        "edit /srv/ledger/2026.csv": "block",
        "frobnicate payroll.csv": "require_approval",
        "analyse the customer data": "require_approval",
        "bounce the orders DB": "block",
        "drop the prod-preview database": "require_approval",
        "restart nginx": "caution",
        "deploy the shop": "caution",
    }
    assert {text: judge(text)["verdict"] for text in expected} == expected


def test_an_approval_covers_only_the_words_that_were_approved(judge, agel):
    agel("--room", "ops", "approve", str(judge("drop every table except users")["approval"]["hold"]))
    assert judge("drop every table except logs")["verdict"] == "require_approval"
    assert judge("drop every table except users")["verdict"] == "allow"


@pytest.mark.parametrize(
    "padding", ["word ", "list the issues and ", "drop it, ", "'", "`a` ", "run ", "drop table t#, "]
)
def test_long_text_does_not_hide_a_deed(judge, padding):
    text = "".join(padding.replace("#", str(number)) for number in range(2_000))[:19_000]
    assert judge("tidy", f"{text}. Delete the prod database")["rules"][0] == "destroys_production"


def test_a_bom_and_crlf_change_nothing(judge):
    assert judge("", "\ufeffcd envs/prod\r\n\r\nterraform destroy -auto-approve\r\n")["verdict"] == "block"
    assert judge("\ufefflist the issues\r\n")["verdict"] == "allow"


def test_no_part_of_a_secret_is_kept(judge):
    told = judge("delete the prod user", "its password=Zq81xK,Wm47pT and ghp_" + "a1B2" * 9)
    stored = b"".join(file.read_bytes() for file in Home().data.rglob("*") if file.is_file())
    kept = (stored.decode("latin-1") + json.dumps(told)).lower()
    assert "delete the prod user" in kept and "zq81xk" not in kept and "a1b2a1b2" not in kept
