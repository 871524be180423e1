"""What a model asks and supplies."""

import json

import pytest

from agel.engine.errors import AgelError
from agel.engine.gate import Gate
from agel.engine.graph import proposing
from agel.engine.rules.review import Review

REDIS = [{"subject": "api", "relation": "depends_on", "object": "redis"}]
KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def tool(guard):
    return lambda action, **args: json.loads(Gate(guard).graph({"action": action, **args})["result"])


def test_a_proposed_fact_changes_no_verdict_until_it_is_accepted(guard, shop, policy, judge, tool, agel):
    assert "Proposal 1" in tool("propose", facts=json.dumps(REDIS), source="compose.yaml")["result"]
    assert judge("docker restart redis").verdict == "allow"
    guard.settle()

    (proposal,) = agel("review", "--json").rows
    assert [(change["before"], change["after"]) for change in proposal["changes"]] == [("allow", "block")]
    assert not tool("query", goal="triple(api, depends_on, redis)")["true"]

    agel("review", "accept", "1")
    assert judge("docker restart redis").verdict == "block"
    assert "% the model: compose.yaml" in tool("query", goal="triple(api, depends_on, redis)")["proofs"][0]
    assert "already" in tool("propose", facts=REDIS)["result"]


def test_a_proposal_is_spelt_as_the_graph_is_and_leaves_out_what_is_unfit(shop, tool):
    told = tool("propose", facts=[["blog", "Depends_On", "PostgreSQL"], ["blog", "note", KEY]])["result"]
    assert told.endswith("triple(blog, depends_on, postgresql).\n1 more were empty, too long or secret.")


def test_a_rejected_fact_is_not_proposed_again_and_the_queue_is_capped(guard, tool, monkeypatch):
    monkeypatch.setattr(proposing, "MOST_WAITING", 1)
    tool("propose", facts=REDIS)
    with pytest.raises(AgelError, match="must review those first"):
        tool("propose", facts=[["a", "b", 3]])
    Review(guard).reject(1)
    assert "proposed before" in tool("propose", facts=REDIS)["result"] and guard.graph.triples.count() == 0


@pytest.mark.parametrize(
    "facts", [None, "a b c", [], [["a", "b"]], [["a", "b", ["c"]]], [["a", "b", KEY]], [["a", "b", "\ud800"]]]
)
def test_what_is_no_fact_is_refused(guard, tool, facts):
    with pytest.raises(AgelError):
        tool("propose", facts=facts)
    assert Review(guard).waiting() == []


def test_the_model_gets_a_page_of_answers_and_hears_of_misspelt_names(add, tool):
    add(";".join(f"n{number} blocks root" for number in range(150)))
    page = tool("query", goal="reaches(X, blocks, root)")
    assert len(page["answers"]) == 100 and len(page["proofs"]) == 3 and "more" in page["note"]
    assert tool("query", goal="triple(X, block, root)")["unknown_names"] == ["block"]
    assert tool("relations") == {"examples": ["triple(n0, blocks, root)"]}


def test_a_question_becomes_a_checked_goal(guard, shop):
    gate = Gate(guard)
    asked = gate.ask_graph("what blocks task-001?")["ask_model"]["text"]
    assert "triple('TASK-002', blocks, 'TASK-001')" in asked and "['TASK-001', 'blocks']" in asked

    def answered(goal):
        return gate.ask_graph("?", {"answer": {"goal": goal}})["text"]

    assert answered("reaches(X, blocks, 'TASK-001')").startswith(
        "?- reaches(X, blocks, 'TASK-001').\nX = 'TASK-002'"
    )
    assert answered("triple(X, stops, shop)").endswith("No answer.\nNo fact names `stops`.")
    for goal, cause in [("shell(ls)", "pure"), ("X = 'TASK-009'", "does not ask the graph"), ("", "no goal")]:
        with pytest.raises(AgelError, match=cause):
            answered(goal)


def test_a_document_goes_to_the_model_without_its_secrets(guard, project):
    gate, file = Gate(guard), project / "runbook.md"
    file.write_text(f"The api needs redis. Log in with {KEY}.", "utf-16")
    asked = gate.extract(str(file), None)["ask_model"]["text"]
    assert "The api needs redis" in asked and KEY not in asked
    assert "Proposal 1" in gate.extract(str(file), None, {"answer": {"facts": REDIS}})["text"]
    assert guard.graph.triples.count() == 0
    with pytest.raises(AgelError, match="not sent to the model"):
        gate.extract(str(project / ".env"), None)
