import html
import re

import pytest

from agel.engine.errors import AgelError
from agel.engine.program_graph import drawing, parts, reading
from agel.engine.program_graph.analysis import Analysis
from agel.engine.program_graph.notation import Diagram
from agel.engine.rules.catalog import Catalog

RULES = """mine(X) :- inside(X, '/srv').
ask(C, edits_mine(X)) :- writes(C, X), mine(X), \\+ scratch(X).
except(_, only_copy(X)) :- mine(X).
command(shopctl, "orders purge", erases(order)).
"""


@pytest.fixture
def follow(guard):
    def ids(direction, name):
        graph = reading.read_graph(guard)
        return [edge.id for edge in direction(Analysis(graph), parts.find(graph, name))]

    return ids


def test_every_rule_has_the_catalogs_id(guard, write_rules, act, project):
    write_rules(RULES)
    write_rules('block_read("*.db").', "team.pl", project / ".agel")
    act("import", rules=[{"head": "block_exec(X)", "body": 'matches_pattern(X, "sudo rm")'}])
    act("learn_from", tool="read_file", error="Permission denied: /srv/app/license.dat")
    edges = [edge for edge in reading.read_graph(guard).edges if edge.reason or edge.origin != "built-in"]
    listed = {(rule["id"], rule["origin"]) for rule in Catalog(guard).all()}
    assert {(edge.id, edge.origin) for edge in edges} == listed
    assert len({origin for _, origin in listed}) == 5


def test_what_a_rule_rests_on(follow, write_rules):
    write_rules(RULES)
    below = follow(parts.rests_on, "only_copy")
    assert {"only_copy", "mine.pl:3", "mine.pl:1"} <= set(below)
    assert any(name.startswith("prolog/recovery.pl:") for name in below)
    assert not {"mine.pl:2", "reads_secret"} & set(below)
    assert "mine.pl:4" in follow(parts.rests_on, "erases_data")


def test_what_retracting_affects(follow, write_rules):
    write_rules(RULES)
    assert follow(parts.affects, "mine.pl:1") == ["mine.pl:1", "mine.pl:2", "mine.pl:3", "only_copy"]
    assert follow(parts.affects, "mine.pl:4")[:3] == ["mine.pl:4", "erases_data", "destroys_production"]
    above = set(follow(parts.affects, "recoverable/2"))
    assert {"only_copy", "unknown_target"} <= above
    assert "publishes" not in above


def test_modules_are_kept_apart(follow, write_rules, project):
    write_rules(RULES)
    file = write_rules("mine(a).\nblock_read(X) :- mine(X).", "team.pl", project / ".agel")
    assert follow(parts.affects, "project:mine") == [f"{file}:2"]
    with pytest.raises(AgelError, match="could be operator:mine/1 or project:mine/1"):
        follow(parts.affects, "mine")
    with pytest.raises(AgelError, match="There is no rule or predicate `nope`"):
        follow(parts.affects, "nope")


def test_many_like_rules_share_a_box(guard, act):
    act(
        "import", rules=[{"head": "block_read(X)", "body": f'matches_pattern(X, "a{n}")'} for n in range(200)]
    )
    rules = parts.rules(reading.read_graph(guard))
    text = drawing.of_clauses(rules, []).mermaid()
    assert "imported (200 clauses)" in text
    assert '"only_copy"' in text
    assert "member/2" not in text
    whole = drawing.of_clauses(rules, [], whole=True).mermaid()
    assert "imported-200" in whole
    assert "member/2" in whole


def test_a_large_drawing_says_what_it_leaves_out(guard):
    graph = reading.read_graph(guard)
    diagram = drawing.of_clauses(parts.rests_on(Analysis(graph), parts.find(graph, "acts:effect/2")), [])
    assert len(diagram.arrows) < 2 * drawing.MOST_ARROWS
    assert re.search(r"and [\d,]+ more clauses", diagram.dot())


@pytest.mark.parametrize(
    "name",
    [
        'a"]; n9["b',
        "<img src=x>",
        "%%{init: {}}%%",
        "`*a*` _b_",
        "a\\",
        "\\N &lt; #35;",
        "fa:fa-ban $$x$$",
        "é⟦",
    ],
)
def test_names_stay_text(name):
    diagram = Diagram()
    diagram.node(0, "rule", name)
    label = re.fullmatch(r'  n0\["((?:[\w ,./()=-]|#\d+;)*)"\]:::rule', diagram.mermaid().split("\n")[1])[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == name
    label = re.search(r'label="((?:[^"\\]|\\["\\])*)", shape', diagram.dot())[1]
    assert html.unescape(re.sub(r"\\(.)", r"\1", label)) == name


def test_the_command(agel, write_rules):
    write_rules(RULES)
    lines = [line.strip() for line in agel("rules", "graph", "mine.pl:2").stdout.splitlines()]
    assert lines[:2] == ["flowchart LR", 'n0["mine.pl:2<br>edits_mine"]:::rule']
    assert {'n4(["scratch/1"]):::predicate', "n4 -. not .-> n0", "n0 --> n1"} <= set(lines)
    [answer] = agel("rules", "graph", "mine", "--affects", "--json").rows
    assert answer["rules"] == ["mine.pl:2", "mine.pl:3", "only_copy"]
    assert {"predicate": "operator:mine/1", "negated": False} in answer["clauses"][0]["conditions"]
    assert agel("rules", "graph", "--affects").returncode == 2


def test_a_proof(agel, judge):
    drawn = agel("rules", "graph", "--proof", str(judge("cat .env").id), "--format", "dot").stdout
    assert 'n0 [label="ask"' in drawn
    assert "ask(call, reads_secret(" in drawn
    assert drawn == agel("rules", "graph", "--proof", "cat .env", "--format", "dot").stdout
    assert '"allow"' in agel("rules", "graph", "--proof", "ls").stdout
    assert "There is no decision 99" in agel("rules", "graph", "--proof", "99").stderr
