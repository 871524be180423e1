"""What a room answers, and what it admits that it does not know."""

import json
from contextlib import closing
from pydoc_data.topics import topics

import pytest
from support.team import ToolError

from agel.engine.graph.fact import Fact
from agel.engine.home import Home
from agel.engine.store.directory import Caller
from agel.engine.store.team_models import Inquiry
from agel.engine.team import brain, brain_words
from agel.engine.team.team import Team

BOT = Caller("ops-bot", False)
FACTS = """shop depends_on api, api depends_on orders-db, orders-db depends_on shop,
    orders-db environment production, alice owns shop, api owner bob, orders-db owned_by carol,
    api port 8080, api admin_port 9090, api part_of platform, TASK-002 blocks TASK-001,
    TASK-003 blocks TASK-002, TASK-001 blocks TASK-000"""
RECORDS = [
    (
        "Use PostgreSQL for orders",
        "We compared costs in the cafeteria.",
        "Keep orders in PostgreSQL 16.",
        True,
    ),
    ("Adopt Kafka for events", "", "Use Kafka.", None),
    ("Move billing to Lambda", "", "Move it.", False),
    ("No deploys on Fridays", "Outages came at weekends.", "Never deploy on a Friday", True),
]


@pytest.fixture
def room(tokens):
    with closing(Team()) as team:
        room = team.enter(BOT, "ops")
        room.guard.graph.triples.add(Fact(*fact.split(), "", "cmdb", 86_400) for fact in FACTS.split(","))
        for title, context, recommendation, accepted in RECORDS:
            texts = {"context_md": context, "options_md": "MongoDB", "recommendation_md": recommendation}
            number = room.records.propose(BOT, {"type": "ADR", "title": title} | texts)["id"]
            if accepted is not None:
                room.records.settle(number, "ops-owner", accepted=accepted)
        yield room


def ask(room, question, conversation=None):
    with room.in_session():
        return brain.ask(room, BOT, question, conversation)


def cited(room, question):
    return [one.get("id") or " ".join(one["fact"]) for one in ask(room, question)["citations"]]


def test_questions_that_it_can_answer(room):
    chain = ["shop depends_on api", "api depends_on orders-db", "orders-db depends_on shop"]
    expected = {
        "What does shop depend on?": chain,
        "what are the shop's dependencies": chain,
        "Which services need the orders DB?": [chain[1], chain[0], chain[2]],
        "does shop depend on orders-db?": chain[:2],
        "who owns the api?": ["api owner bob"],
        "who is the owner of shop?": ["alice owns shop"],
        "who is responsible for orders-db?": ["orders-db owned_by carol"],
        "who is the API owned by?": ["api owner bob"],
        "what does Carol own?": ["orders-db owned_by carol"],
        "what blocks task-001?": ["TASK-002 blocks TASK-001", "TASK-003 blocks TASK-002"],
        "what is blocked by TASK-001?": ["TASK-001 blocks TASK-000"],
        "what port does the api use?": ["api port 8080"],
        "what is part of platform?": ["api part_of platform"],
        "which env is orders-db in?": ["orders-db environment production"],
        "is orders-db in production?": ["orders-db environment production"],
        "tell me about alice": ["alice owns shop"],
        "why did we choose Postgres?": ["ADR-1"],
        "what does adr-4 say?": ["ADR-4"],
        "can we deploy on Friday?": ["ADR-4"],
        "what decisions have we accepted?": ["ADR-4", "ADR-1"],
        "what are the rules about prod?": ["destroys_production"],
    }
    assert {question: cited(room, question) for question in expected} == expected


def test_loosely_related_material_is_no_answer(room):
    questions = """what is the capital of France?, who founded the shop?, what does the api cost?,
        who owns billing?, why does shop depend on api?, what does shop not depend on?,
        what blocks TASK-003?, does alice own the api?, what did we decide about Kafka?,
        what about Lambda?, what does ADR-2 say?, did we choose MongoDB?, SDR-1?,
        where is the cafeteria?, who runs PostgreSQL?, what is the PostgreSQL password?,
        where is the api?, may I frobnicate?, who owns it?, what?, ???,
        what are the rules about holidays?, what does alice need?"""
    answers = {question: ask(room, question) for question in questions.split(",")}
    assert {question: told["answer"] for question, told in answers.items() if told["known"]} == {}
    assert all(told["answer"] == brain.UNKNOWN and not told["citations"] for told in answers.values())


def test_permission_is_really_judged_and_makes_no_hold(room, agel):
    assert ask(room, "may I drop the prod database?")["answer"].startswith("No. This call destroys something")
    assert cited(room, "Is it OK to drop orders-db?")[0] == "destroys_production"
    assert ask(room, "am I allowed to drop the test table")["answer"].startswith("Only with a person's")
    assert ask(room, "can I list the open issues?")["answer"].startswith("Yes.")
    assert room.journal.store.tuples("SELECT * FROM holds") == []
    assert agel("--room", "ops", "log", "--json").rows == []


def test_it_quotes_the_operators_rules_and_confirmed_imports(room, agel, project):
    (project / "team.pl").write_text('block_exec("terraform apply").')
    agel("room", "rules", "ops", "team.pl")
    agel("--room", "ops", "rules", "import", '[{"head": "requires_approval(\\"terraform import\\")"}]')
    unconfirmed = '[{"head": "block_exec(\\"terraform plan\\")", "confirmed": false}]'
    assert agel("--room", "ops", "rules", "import", unconfirmed).returncode == 0
    assert cited(room, "which rules cover Terraform?") == ["team.pl:1", "imported-1"]
    assert "team.pl:1" in cited(room, "may I run terraform apply?")


def test_a_withdrawn_record_and_a_crowded_name(room):
    assert cited(room, "why PostgreSQL?") == ["ADR-1"]
    room.records.settle(1, "ops-owner", accepted=False)
    assert cited(room, "why PostgreSQL?") == []
    room.guard.graph.triples.add(Fact(f"job-{n}", "needs", "queue", "", "", 0) for n in range(100))
    assert ask(room, "what depends on the queue?")["answer"].endswith("The graph holds more.")


def test_a_words_roots_never_rule_it_out():
    words = {*brain_words.parts(" ".join(topics.values())), "dying", "skies", "nobility", "k8s", "relies"}
    missed = [
        word for word in words if not any(root in word for root in brain_words.roots(brain_words.sense(word)))
    ]
    assert len(words) > 2_000 and missed == []


def test_a_conversation_belongs_to_one_caller_in_one_room(room, server, tokens):
    def put(question, bot="ops-bot", **more):
        return server.call(tokens[bot], "ask_brain", room=bot[:3], question=question, **more)

    first = put("which environment is orders-db in?")
    assert first["answer"] == "The environment of orders-db is production."
    assert first["citations"][0].items() >= {"source": "cmdb", "time": "1970-01-02T00:00:00+00:00"}.items()
    same = {"conversation_id": first["conversation_id"]}
    second = put("and who owns it?", **same)
    assert (second["answer"], second["run_id"]) == ("orders-db is owned by carol.", first["run_id"] + 1)
    assert put("is it safe to drop it?", **same)["answer"].startswith("No.")
    assert not put("what is billing?", **same)["known"] and not put("who owns it?", **same)["known"]
    for bot in ("ops-bot-2", "web-bot"):
        with pytest.raises(ToolError, match="no such conversation"):
            put("who owns it?", bot, **same)
    assert not put("who owns shop?", "web-bot")["known"]


def test_each_run_is_stored_without_its_secrets(room):
    key = "ghp_" + "a1B2" * 9
    told = ask(room, f"may I delete the prod user of {key}?")
    [run] = room.journal.store.rows(Inquiry.select())
    assert (run["id"], run["caller"], run["answer"]["answer"]) == (told["run_id"], "ops-bot", told["answer"])
    stored = b"".join(file.read_bytes() for file in Home().data.rglob("*") if file.is_file())
    assert key not in stored.decode("latin-1") + json.dumps(told)
