from pathlib import Path

import pytest

from agel.engine import errors
from agel.engine.program_graph import lint, reading
from agel.engine.program_graph.model import Graph

USED = "ask(C, r(X)) :- reads(C, X), p(X).\n"


@pytest.fixture
def found(guard):
    return lambda *files: [(finding.line, finding.kind) for finding in lint.lint_rules(guard, files)]


def test_the_built_in_rules_are_clean(guard):
    assert lint.lint_rules(guard) == []


def test_an_effect_that_nothing_produces(guard):
    def without_kills(edge):
        return not any(effect.indicator == "kills/2" for effect in edge.effects)

    findings = lint.lint(Graph(list(filter(without_kills, reading.built_in()))))
    about = {finding.id: finding.message for finding in findings}
    assert about["kills_vital_process"] == "this rule can never fire: nothing produces the effect kills/2"


def test_effects_left_to_the_parsers_are_reported_by_one(guard):
    parsers = "".join(file.read_text() for file in Path(errors.__file__).with_name("perceive").rglob("*.py"))
    parsed = [one for one in Graph(reading.built_in()).predicates if one.kind == "parsed"]
    assert parsed
    assert all(f'("{one.indicator.partition("/")[0]}",' in parsers for one in parsed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("block_read(X) :- nope(X).", [(1, "undefined")]),
        ("block_read(X) :- \\+ nope(X).", [(1, "undefined")]),
        ("block_read(X) :- secret(X, 1).", [(1, "undefined")]),
        ("block_read(X) :- nowhere:secret(X).", [(1, "undefined")]),
        ("block_read(X) :- findall(Y, nope(Y), [X]).", [(1, "undefined")]),
        ("block_read(X) :- maplist(nope, [X]).", [(1, "undefined")]),
        ("block_read(X) :- maplist([Y]>>nope(Y), [X]).", [(1, "undefined")]),
        ("block_read(X) :- setof(Y, Z^nope(Y, Z), [X]).", [(1, "undefined")]),
        ("block_read(X) :- forall(secret(X), call(nope, X)).", [(1, "undefined")]),
        ("block_read(X) :- secret(X), nope().", [(1, "undefined")]),
        ("block_read(X) :- secret(X), fail.", [(1, "never_fires")]),
        ("block_read(_) :- false.", [(1, "never_fires")]),
        ("block_read(X) :- secret(X), 3.", [(1, "never_fires")]),
        ("block_read(X) :- secret(X), \\+ secret(X).", [(1, "never_fires")]),
        ("ask(C, r(X)) :- not(reads(C, _)), reads(C, X).", [(1, "never_fires")]),
        ("block_read(X) :- X = a, X = b.", [(1, "never_fires")]),
        ("block_read(X) :- block_write(X).", [(1, "never_fires")]),
        (":- dynamic p/1.\n" + USED, [(2, "never_fires")]),
        ("p(_) :- fail.\n" + USED, [(2, "never_fires")]),
        ("p(X) :- nope(X).\n" + USED, [(1, "undefined"), (2, "never_fires")]),
        ("p(a).\nask(_, r) :- p(b).", [(2, "never_fires")]),
        ("p(X) :- secret(X), p(X).\n" + USED, [(1, "never_fires"), (2, "never_fires")]),
        ("p(X) :- \\+ q(X).\nq(X) :- secret(X), p(X).\n" + USED, [(1, "negation_cycle")]),
        ("p(X) :- forall(p(X), secret(X)).\n" + USED, [(1, "negation_cycle")]),
        ("p(a).\np(X) :- q(X).\nq(X) :- p(X).\n" + USED, [(2, "loop"), (3, "loop")]),
        ("block_read(X :- .\nblock_read(X) :- nope(X).", [(1, "syntax"), (2, "undefined")]),
        ("block_read(X) :- matches_pattern(Y, a).", [(1, "refused")]),
        ("block_read(X) :- secret(X), halt.", [(1, "refused")]),
        ("blok_read(X) :- secret(X).", [(1, "unused")]),
        ("except(_, only_cpy(_)).", [(1, "unused")]),
        (":- use_module(library(no_such)).", [(1, "refused")]),
        (b"block_read('\xff').", [(1, "refused")]),
        (b"\xef\xbb\xbf% mine\r\n\r\nblock_read(X) :- nope(X).\r\n", [(3, "undefined")]),
        # and what is sound:
        ("", []),
        ('block_read("*.db").\nexcept(_, block_read(X)) :- scratch(X).\nexample(block, "cat a.db").', []),
        ('command(shopctl, "orders purge", erases(order)).', []),
        ("block_read(X) :- ( fail ; secret(X) ).", []),
        ("block_read(X) :- scratch(X), !, fail.\nblock_read(X) :- secret(X).", []),
        ("ask(C, r(X)) :- reads(C, X), writes(C, Y), \\+ reads(C, Y).", []),
        ("block_read(X) :- secret(X), \\+ block_write(X), findall(Y, block_exec(Y), []).", []),
        ("p([]).\np([_|T]) :- p(T).\n" + USED, []),
        (":- dynamic p/1.\nwarn(C, w) :- reads(C, X), assertz(p(X)).\n" + USED, []),
        ('p("a").\nask(_, r) :- p(a).', []),
        (":- use_module(library(clpfd)).\nblock_read(X) :- atom_length(X, N), N #> 90.", []),
    ],
)
def test_a_file(found, write_rules, project, monkeypatch, text, expected):
    # These files need only a few of the built-in clauses, and analysing the rest each time is slow.
    modules = {"acts", "file_acts", "effects", "paths", "places", "secrets", "recovery", "look", "tables"}
    few = [edge for edge in reading.built_in() if edge.head.module in modules]
    monkeypatch.setattr(reading, "built_in", lambda: few)
    assert found(write_rules(text, folder=project)) == expected


def test_every_finding_in_a_file_that_is_not_in_force(guard, write_rules):
    write_rules("block_read(X) :- matchs_pattern(X, a).\n\nblock_exec(X) :- nope(X).\nask(_, r) :- fail.\n")
    findings = lint.lint_rules(guard)
    assert [finding.id for finding in findings] == ["mine.pl:1", "mine.pl:3", "mine.pl:4"]
    assert findings[0].message == "matchs_pattern/2 is not defined; did you mean matches_pattern/2?"
    assert not guard.rules.operator.sources


def test_what_only_the_loader_finds(found, write_rules):
    write_rules("block_exec(X) :- Y is X + 1, Y > 1.")
    assert found() == [(1, "load")]


def test_a_named_file_sees_the_operators_helpers_and_only_its_own_findings(found, write_rules, project):
    write_rules("p(a).\nblock_read(X) :- nope(X).", "other.pl")
    assert found(write_rules(USED, folder=project)) == []
    assert found(write_rules(USED, "other.pl", project)) == [(1, "undefined")]


def test_a_project_is_held_to_the_rules_for_guests(found, write_rules, project):
    write_rules("p(a).\n" + USED)
    text = (
        USED + "block_read(X) :- shell(X).\nq([_|T]) :- secret(T), q(T).\nq([]).\nexcept(_, only_copy(_)).\n"
    )
    file = write_rules(text, folder=project / ".agel")
    expected = [(1, "undefined"), (2, "refused"), (3, "loop"), (5, "refused")]
    assert found() == found(file) == found(file.parent) == expected


@pytest.mark.parametrize("folder", [".", ".agel"])
def test_nothing_in_a_file_runs(found, write_rules, project, folder):
    mark = f"open('{project}/ran', write, _)"
    text = (
        f":- {mark}.\n:- initialization({mark}).\nblock_exec(_) :- {mark}.\nterm_expansion(_, _) :- {mark}.\n"
    )
    assert found(write_rules(text, folder=project / folder))[:2] == [(1, "refused"), (2, "refused")]
    assert not (project / "ran").exists()


def test_imported_and_learned_rules(guard, act):
    act("learn_from", tool="read_file", error="Permission denied: /srv/app/license.dat")
    act(
        "import", rules=[{"head": "block_read(X)", "body": body} for body in ("secret(X)", "secret(X), fail")]
    )
    assert list(map(str, lint.lint_rules(guard))) == [
        "imported-2: this rule can never fire: it calls fail [never_fires]"
    ]


def test_the_command(agel, write_rules):
    assert (agel("rules", "lint").returncode, agel("rules", "lint", "--json").stdout) == (0, "")
    file = write_rules("\nblock_read(X) :- nope(X).")
    done = agel("rules", "lint")
    assert (done.returncode, done.stdout) == (1, f"{file}:2: nope/1 is not defined [undefined]\n1 finding.\n")
    assert agel("rules", "lint", "--json").rows[0]["id"] == "mine.pl:2"
    assert agel("rules", "lint", "gone.pl").stderr == "agel: there is no file gone.pl\n"
