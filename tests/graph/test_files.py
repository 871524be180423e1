"""`agel graph`: files in and out, SPARQL and drawings."""

import csv
import json
import random
from io import StringIO

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

from agel.engine.errors import AgelError
from agel.engine.graph import drawing, files, rdf, sparql, spreadsheet
from agel.engine.graph.fact import Fact

CSV = 'subject,relation,object\ncafé,depends_on,db\ndb,label,"Orders, ""live"""\n'
FACTS = [("café", "depends_on", "db"), ("db", "label", 'Orders, "live"')]
TURTLE = """@prefix ex: <http://example.org/ops#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
ex:shop a ex:Service ; ex:depends_on ex:api ; ex:name "Laden"@de, "Shop"@en .
ex:api ex:since "2026-03-01"^^xsd:date ; ex:depends_on ex:db ; ex:load 0.50 .
ex:api ex:port 8080 ; ex:owner [ ex:name "ops" ] ."""
KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def triples(guard):
    return guard.graph.triples


@pytest.fixture
def take(triples):
    def take(content, syntax="csv"):
        text = content if isinstance(content, str) else files.decoded(content, "f")
        reading = files.read(text, syntax, "f", triples, int)
        return triples.add(reading.facts, reading.iris), reading.notes

    return take


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r"),
        CSV.replace("é", "e\u0301"),
        'Subject\tPredicate\tOBJECT\ncafé\tdepends_on\tdb\ndb\tlabel\t"Orders, ""live"""'.encode("utf-16"),
        'sep=;\nInventory;;\n;;\n"object";subject;relation;\n'
        'db;café;depends_on;\n;;;\n"Orders, ""live""";db;label;',
        "subject, relation, object\n café , depends_on, db\n\n"
        'subject,relation,object\ndb, label, "Orders, ""live"""',
    ],
)
def test_csv_as_people_save_it(take, triples, content):
    assert take(content) == (2, []) and sorted(triples.matching(())) == FACTS


@pytest.mark.parametrize(
    ("content", "syntax", "cause"),
    [
        ("a,b,c\n", "csv", "f:1: no row names the columns"),
        (CSV + "a,b\n", "csv", "f:4: its object is empty"),
        (CSV + "a,b,c,d\n", "csv", "f:4: a cell is under no column"),
        (CSV + 'a,b,"c\n', "csv", "quote left open"),
        (CSV + f"a,note,{KEY}\nb,c,d\n", "csv", "f:4: it holds what looks like a secret"),
        (CSV + "db,password,hunter2hunter2\n", "csv", "f:4: it holds what looks like a secret"),
        (CSV + "a,b,c\0d\n", "csv", "f:4: it holds a character"),
        ("subject,relation,object,time\na,b,c,01/02/2027", "csv", "f:2: write the time"),
        (CSV.encode("cp1252"), "csv", "not UTF-8"),
        (TURTLE + "\nnope:a ex:b ex:c .", "turtle", "f:5: this is not turtle: Prefix"),
        (TURTLE + f'ex:a ex:b "{KEY}" .', "turtle", "looks like a secret"),
        ('{"@context": ["context.jsonld"], "@id": "a", "b": "c"}', "json-ld", "is not fetched"),
        ('{"@graph": [{"@context": {"@import": "other.jsonld"}}]}', "json-ld", "is not fetched"),
        ("<urn:a> <urn:b> <postgres://admin:S3cr3tPassw0rd@db.example/shop> .", "turtle", "like a secret"),
        ('{"@id": "my shop", "needs": "db"}', "json-ld", "cannot hold a space"),
        ('[{"subject": "a", "relation": "b", "object": "c"}]', "json-ld", "as CSV"),
        ("subject,relation,object,datatype\na,b,c,plain text", "csv", "f:2: its datatype"),
        ("subject,relation,object,time\na,b,c,9999-12-31T23:59-05:00", "csv", "f:2: its time"),
        ('{\n"@id": ', "json-ld", "f:2: this is not json-ld"),
    ],
)
def test_a_bad_file_names_its_fault_and_adds_nothing(take, triples, content, syntax, cause):
    with pytest.raises(AgelError, match=cause) as error:
        take(content, syntax)
    assert triples.count() == 0 and KEY not in str(error.value)


@pytest.mark.parametrize("seed", range(5))
def test_csv_comes_back_whole_and_holds_no_formula(take, triples, seed):
    dice = random.Random(seed)

    def text():
        return "".join(dice.choices("=+-@'\",;\n a1é", k=dice.randint(1, 4))).strip() or "-"

    facts = {Fact(text(), text(), text(), "", text(), dice.randrange(2**31)) for _ in range(100)}
    spreadsheet.write(facts, written := StringIO())
    take(written.getvalue())
    assert {fact[:3] for fact in triples.facts()} == {fact[:3] for fact in facts} and set(
        triples.facts()
    ) <= facts
    assert not any(
        cell[:1] in ("=", "+", "@") for row in csv.reader(StringIO(written.getvalue())) for cell in row
    )


def test_rdf_gets_short_names_and_keeps_its_iris_and_datatypes(take, triples, ask):

    assert take(TURTLE, "turtle") == (10, []) and take(TURTLE, "turtle")[0] == 0
    assert ask("triple(S, type, 'Service'), reaches(S, depends_on, D), triple(D, load, L), L < 1") == [
        ("shop", "api", 0.5)
    ]
    original = Graph().parse(data=TURTLE.replace("0.50", "0.5"))
    for syntax in ("turtle", "json-ld"):
        assert isomorphic(
            Graph().parse(data=rdf.written(triples, triples.facts(), syntax), format=syntax), original
        )


def test_iris_that_end_alike_stay_apart(take, ask):
    take(TURTLE, "turtle")
    _, notes = take("<http://other.example/api> <http://example.org/ops#port> 1 .", "turtle")
    assert (
        ask("triple(X, port, P)") == [("api", 8080), ("http://other.example/api", 1)]
        and "in full" in notes[0]
    )


def test_a_link_neither_takes_an_entitys_name_nor_changes_a_number(take, triples):
    take(
        """@prefix s: <http://s.example/> .
        s:redis s:repo <http://code.example/redis/redis> ; s:replicas 12 ; s:next s:12 .""",
        "turtle",
    )
    assert ("redis", "repo", "http://code.example/redis/redis") in triples.matching(())
    assert sparql.answers(triples, "SELECT ?n { :redis :next+ :12 ; :replicas ?n }")[0] == [{"n": 12}]


def test_json_ld_with_named_graphs_or_no_context(take, triples):
    take(
        json.dumps({"@id": "g", "@graph": [{"@id": "shop", "@type": "service", "needs": {"@id": "db"}}]}),
        "json-ld",
    )
    assert sorted(triples.matching(())) == [("shop", "needs", "db"), ("shop", "type", "service")]


def test_sparql_spans_facts_from_every_kind_of_file(take, triples):
    take(TURTLE, "turtle")
    take("subject,relation,object\ndb,tier,gold\n")

    def ask(text):
        return sparql.answers(triples, f"PREFIX ex: <http://example.org/ops#> {text}")[0]

    assert ask("SELECT ?x { ex:shop ex:depends_on+ ?x . ?x :tier :gold }") == [{"x": "db"}]
    assert ask("SELECT (COUNT(?x) AS ?n) { ?x ex:port ?p FILTER(?p > 80) }") == [{"n": 1}]
    assert ask('SELECT ?x { ?x a ex:Service ; ex:name "Laden"@de }') == [{"x": "shop"}]
    assert ask('ASK { ?x ex:name "Laden"@en }') == ask("ASK { ex:nothing ?p ?o }") == []
    for fetching in (
        "SELECT * FROM <other.ttl> { ?s ?p ?o }",
        "ASK { SERVICE <urn:x> { ?s ?p ?o } }",
        "ASK { FILTER EXISTS { SERVICE <urn:x> { ?s ?p ?o } } }",
    ):
        with pytest.raises(AgelError, match="nothing is fetched"):
            sparql.answers(triples, fetching)
    with pytest.raises(AgelError, match="refused"):
        ask("DELETE WHERE { ?s ?p ?o }")


def test_a_drawing_has_properties_in_boxes_and_keeps_text_as_text(shop, add, triples):
    add('api note "]-->x<b>')
    text = drawing.draw(triples, "api", "", 2).mermaid()
    assert text.count("-->") == 2 and "port#58; 5432" in text and "<b>" not in text and "TASK" not in text
    assert drawing.draw(triples, None, "blocks", 2).dot().count('[label="blocks"]') == 2


def test_the_command_from_first_fact_to_last(agel, project):
    (project / "Tasks.CSV").write_text("subject,relation,object,note\nTASK-002,blocks,TASK-001,soon\n")
    assert "`note` is not used" in agel("graph", "import", "Tasks.CSV").stdout
    assert agel("graph", "add", "TASK-003", "blocks", "TASK-002", "--json").rows == [{"added": 1}]
    goal = "reaches(X, blocks, 'TASK-001')"
    assert agel("graph", "query", goal, "--json").rows == [{"X": "TASK-002"}, {"X": "TASK-003"}]
    assert "% the operator" in agel("graph", "query", goal, "--proof").stdout
    assert agel("graph", "query", "select ?x { ?x :blocks :TASK-002 }").stdout == "x = 'TASK-003'\n"
    misspelt = agel("graph", "query", "triple('TASK-002', block, 'TASK-001')")
    assert misspelt.returncode == 3 and "no fact names `block`" in misspelt.stderr

    exported = agel("graph", "export").stdout
    for unclear in (["", "_", "_"], ["_", "_", "_"]):
        assert agel("graph", "remove", *unclear).returncode == 1
    assert agel("graph", "remove", "_", "_", "_", "--source", "Tasks.CSV").stdout == "Removed 1 fact.\n"
    assert agel("graph", "import", "-", "--json", stdin=exported.encode()).rows[0]["added"] == 1
    assert agel("graph", "export").stdout == exported


def test_names_that_differ_only_in_case_need_saying_so(agel):
    def take(rows, *options):
        return agel("graph", "import", "-", *options, stdin=f"subject,relation,object\n{rows}".encode())

    assert "`Production` and `production`" in take("a,in,production\nb,in,Production").stderr
    assert take("shop,in,production\nshop,label,Shop").returncode == 0
    assert "`IN` and `in`" in take("b,IN,staging").stderr
    assert "letter case" in agel("graph", "add", "blog", "needs", "SHOP").stderr
    assert take("SHOP,in,staging", "--keep-case").returncode == take("SHOP,needs,shop").returncode == 0


@pytest.mark.parametrize("action", ["add a b c", "remove a b c", "import a.csv"])
def test_the_agent_may_look_at_the_graph_but_not_change_it(judge, action):
    assert judge(f"agel graph {action}").rules == ["tampers"]
    assert judge("agel graph query 'triple(A, B, C)' --json").verdict == "allow"
