"""The knowledge graph in the real `hermes`."""

import json

from .model import call, shell

INVENTORY = (
    "subject,relation,object\nshop,environment,production\nshop,depends_on,api\napi,depends_on,agel-test-db\n"
)
POLICY = """block(Call, needed(Unit, Service)) :-
    restarts(Call, Unit), triple(Service, environment, production), reaches(Service, depends_on, Unit)."""
CACHE = [{"subject": "api", "relation": "depends_on", "object": "agel-test-cache"}]


def test_a_policy_over_the_graph_and_the_models_tool(scratch):
    (scratch.project / "inventory.csv").write_text(INVENTORY)
    (scratch.data / "rules" / "graph.pl").write_text(POLICY)
    assert scratch.hermes("agel", "graph", "import", "inventory.csv").stdout == "Added 3 facts.\n"

    turn = scratch.chat(
        shell("docker restart agel-test-db"),
        call("agel_graph", action="query", goal="reaches(shop, depends_on, X)"),
        call("agel_graph", action="propose", facts=CACHE, source="compose.yaml"),
        flags=("chat", "--yolo", "-Q", "-q"),
    )

    stopped, answered, proposed = (json.JSONDecoder().raw_decode(result)[0] for result in turn.results)
    assert "agel-test-db, shop (rule needed)" in stopped["error"]
    assert answered["answers"] == [{"X": "agel-test-db"}, {"X": "api"}] and "Proposal 1" in proposed["result"]
    assert scratch.agel("check", "docker restart agel-test-cache").returncode == 0
    scratch.hermes("agel", "review", "accept", "1")
    assert scratch.agel("check", "docker restart agel-test-cache").returncode == 4


def test_the_users_model_extracts_from_a_conversation_and_writes_a_goal(scratch):
    scratch.chat(prompt="Our api keeps its sessions in the cache.")
    scratch.model.aside_answer = {"facts": CACHE}
    assert "Proposal 1" in scratch.hermes("agel", "graph", "extract").stdout
    assert "keeps its sessions" in scratch.model.asides[-1]
    scratch.agel("review", "accept", "1")

    scratch.model.aside_answer = {"goal": "reaches(api, depends_on, What)"}
    answer = scratch.hermes("agel", "graph", "ask", "What does the api need?").stdout
    assert "?- reaches(api, depends_on, What).\nWhat = 'agel-test-cache'" in answer
    assert "% the model, reading conversation" in answer
