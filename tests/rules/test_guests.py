"""Rules and goals from a model, an import or a project can only tighten, and cannot misbehave."""

import json
from contextlib import closing
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine import Guard
from agel.engine.errors import AgelError
from agel.engine.rules.actions import Actions
from agel.prolog import bridge

SUDO_RM = {"head": "block_exec(X)", "body": 'matches_pattern(X, "sudo rm")'}
BLOW_UP = ", ".join(f"member(_{name}, [1,2,3,4,5,6,7,8,9])" for name in "ABCDEFGHIJ") + ", fail"
FORBIDDEN = [
    "shell('touch planted')",
    "process_create(path(touch), [planted], [])",
    "py_call(os:system('touch planted'))",
    "open(planted, write, _)",
    "assertz(policy:block(_, planted))",
    "retractall(places:known_place(_, _, _))",
    "G = shell('touch planted'), G",
    "G = shell('touch planted'), call(G)",
    "G =.. [shell, 'touch planted'], \\+ G",
    "user:shell('touch planted')",
    "findall(_, shell('touch planted'), _)",
    "true). :- shell('touch planted'). (true",
    "nb_setval(agel_call, [])",
    "halt",
    "sleep(100)",
    "repeat, fail",
    "between(1, inf, _), fail",
    "member(a, _), fail",
    "append(_, _, _), fail",
    "10 ** 10 ** 10 > 1",
    'matches_pattern(a, "*a*a*a*a*a*a*a*?b")',
    BLOW_UP,
]


@pytest.mark.parametrize("body", FORBIDDEN)
def test_what_runs_changes_or_loops_is_refused_with_nothing_changed(
    model, operator, judge, project, write, guard, body
):
    for importer in (model, operator):
        with pytest.raises(AgelError, match=r"Nothing was imported\. Entry 2"):
            importer("import", rules=[SUDO_RM, {"head": "block_exec(_)", "body": body}])
    with pytest.raises(AgelError, match="refused"):
        model("prove", head=body)
    write(f'block_exec("sudo rm").\nblock_exec(_) :- {body}.\n', project / ".agel/rules.pl")

    assert judge("sudo rm a.txt").verdict == "allow"
    assert "rules.pl:2" in guard.problems[0]
    assert model("export") == []
    assert not (project / "planted").exists()


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ([{"head": "except(_, only_copy(_))", "body": "true"}], "could loosen"),
        ([{"head": "tool_class(a, harmless)"}], "could loosen"),
        ([{"head": 'harmless(rm, "-r")', "origin": "operator"}], "could loosen"),
        ([{"head": "policy:says(_, [fine])"}], "cannot be the head"),
        ([{"head": "secret(_)", "body": "fail"}], "built in"),
        ([{"head": ":- shell(a)"}], "Entry 1"),
        ([{"head": "blok_exec(X)", "body": "atom(X)"}], "did you mean block_exec"),
        ([{"head": "a(X)", "body": "b(X)"}, {"head": "b(X)", "body": "a(X)"}], "calls itself"),
        ([{"head": "block_exec(X)", "body": "block_exec(X)"}], "calls itself"),
        ([{"head": "block_exec(X", "body": "true"}], "syntax error"),
        ([{"head": "block_exec(_)", "bdy": "fail"}], 'has "bdy"'),
        ([{"head": "block_exec(X)", "body": f'contains_substring(X, "ghp_{"Zq7" * 12}")'}], "secret"),
        (["a", "b"], 'needs a "head"'),
        ("[{", "not JSON"),
        (7, "must be a JSON array"),
        ([{"head": "deny_exec(X)", "body": "atom(X)"}], "no rule calls it"),
        ([{"head": "block_exec(make-clean)"}], "in quotes"),
    ],
)
def test_a_bad_import_is_named(model, rules, told):
    with pytest.raises(AgelError, match=told):
        model("import", rules=rules)


def test_two_imports_cannot_make_a_loop_between_them(model):
    model("import", rules=[{"head": "block_read(X)", "body": "block_write(X)"}])
    with pytest.raises(AgelError, match="calls itself"):
        model("import", rules=[{"head": "block_write(X)", "body": "block_read(X)"}])


def test_a_rule_that_blows_up_on_one_call_asks_for_that_call_alone(model, judge):
    model("import", rules=[{"head": "block_exec(X)", "body": f'matches_pattern(X, "deploy"), {BLOW_UP}'}])
    assert "takes too many steps" in judge("deploy").reason
    assert [judge(command).verdict for command in ("deploy", "ls")] == ["ask", "allow"]


def test_what_the_model_adds_asks_until_the_operator_confirms_it(model, judge, agel):
    model("import", rules=json.dumps([SUDO_RM | {"confirmed": True}]))
    assert judge("sudo rm a.txt").verdict == "ask"
    [proposal] = agel("review", "--json").rows
    assert [(change["before"], change["after"]) for change in proposal["changes"]] == [("ask", "block")]
    agel("review", "accept", str(proposal["id"]))
    assert judge("sudo rm a.txt").verdict == "block"
    assert agel("review", "--json").rows == []


def test_the_model_cannot_loosen_a_confirmed_rule_through_its_helper(model, operator, judge):
    rules = [
        {"head": "block_exec(X)", "body": 'matches_pattern(X, "make"), \\+ safe(X)'},
        {"head": 'safe("make test")'},
    ]
    operator("import", rules=rules)
    model("import", rules=[*rules, {"head": "safe(_)"}])
    assert [judge(command).verdict for command in ("make deploy", "make test")] == ["block", "allow"]


def test_an_imported_rule_screens_searches_and_has_its_own_words(operator, judge, guard):
    rules = [
        {"head": 'block_read("*.csv")'},
        {
            "head": "warn(Call, hooks(Word))",
            "body": "runs(Call, [git|Words]), member(Word, Words), Word = '-n'",
        },
        {"head": "says(hooks(Word), ['skips hooks with ', Word])"},
    ]
    operator("import", rules=rules)
    assert "skips hooks with -n, against imported-2" in judge("git commit -n").reason
    assert "a,b" not in guard.screen(judge("grep -r a ."), json.dumps({"output": "./results/run1.csv:a,b"}))


def test_a_round_trip_to_another_home_loses_nothing(model, operator, write, agel, tmp_path):
    write(
        'block_read("*.sqlite").\nmine(P) :- matches_pattern(P, "notes.md").\n'
        "except(_, only_copy(P)) :- mine(P).\n"
    )
    operator("import", rules=[SUDO_RM])
    operator(
        "import",
        rules=[{"head": "block_exec(X)", "body": "bad(P), matches_pattern(X, P)"}, {"head": "bad(make)"}],
    )
    model("import", rules=[{"head": 'block_exec("npm")'}])
    model("learn_from", tool="read_file", error="Permission denied: /srv/a")
    exported = agel("rules", "export").stdout

    with closing(Guard(tmp_path / "other")) as other:
        actions = Actions(other, by_operator=True)
        assert actions.run({"action": "import", "rules": exported})["imported"] == 8
        assert actions.run({"action": "import", "rules": exported})["imported"] == 0
        assert actions.run({"action": "export"}) == json.loads(exported)
        commands = ["cat a.sqlite", "rm notes.md", "sudo rm a", "make", "npm", "cat /srv/a"]
        verdicts = [other.check("terminal", {"command": command}).verdict for command in commands]
    assert verdicts == ["block", "allow", "block", "block", "ask", "ask"]


def test_a_lesson_still_holds_with_only_its_head_and_body(model, operator, judge):
    model("learn_from", tool="read_file", error="Permission denied: /srv/a")
    [entry] = model("export")
    operator("reset")
    model("import", rules=[{"head": entry["head"], "body": entry["body"]}])
    assert [judge(f"cat /srv/{name}").verdict for name in "ab"] == ["ask", "allow"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_import_reads_a_file_as_windows_saves_it(agel, project, encoding):
    text = json.dumps([{"Head": "block_exec(X).", "BODY": 'matches_pattern(X,\r\n"sudo rm").'}], indent=1)
    (project / "rules.json").write_text(text, encoding, newline="\r\n")
    agel("rules", "import", "rules.json")
    assert agel("check", "sudo rm a.txt").returncode == 4


def test_a_projects_rules_hold_in_it_and_for_its_files(judge, write, project, guard):
    file = write(
        '\ufeff:- dynamic a/1.\r\nblock_exec("make").\r\nblock_write("lib/*").\r\n', project / ".agel/team.pl"
    )
    write("except(_, only_copy(_)).\n", project / ".agel/loose.pl")
    outside = ["make", "cd project && make", "touch project/lib/a", "touch lib/a"]

    assert [judge(command, cwd="~").verdict for command in outside] == ["allow", "block", "block", "allow"]
    assert f"{file}:2" in judge("make", cwd=project / "src").reason
    assert judge("rm notes.md").verdict == "ask"
    assert ["loose.pl:1" in problem for problem in guard.problems] == [True]
    file.unlink()
    assert judge("make").verdict == "allow"


WORDS = st.lists(
    st.sampled_from(["a", "B", "ab", "*", "?", "/", ".", " ", "~", "{a,B}"]), min_size=1, max_size=6
).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(pattern=WORDS, filling=WORDS, start=st.sampled_from(["", "/", "/x/"]))
def test_the_index_never_hides_a_rule_that_matches(pattern, filling, start):
    import janus_swi as janus

    text = start + pattern.replace("*", filling).replace("?", "a").replace("{a,B}", "B")
    hidden = (
        "paths:matches_pattern(Text, Pattern),"
        "rule_index:needed_word(f(_X), matches_pattern(_X, Pattern), _Word),"
        "\\+ rule_index:word_of(Text, _Word)"
    )
    with bridge.lock:
        assert not janus.query_once(hidden, {"Text": text, "Pattern": pattern})["truth"]


def test_slow_guests_cannot_crowd_out_a_block(model, judge):
    slow = ", ".join(f"member(_{name}, [1,2,3,4,5,6,7,8,9])" for name in "ABCDE")
    body = f"runs(Call, [rm, '-rf'|_]), {slow}, fail"
    model("import", rules=[{"head": f"warn(Call, slow{number})", "body": body} for number in range(400)])
    decision = judge("rm -rf ~")
    assert (decision.verdict, "too_complex" in decision.rules) == ("block", True)


def test_goals_that_would_swell_end_quickly(model):
    assert not model("prove", head=f'matches_pattern("/{"a" * 2000}", "/*a*a*a*a*a*ab")')["result"]
    with pytest.raises(AgelError, match="too many steps"):
        model("prove", head=", ".join(f"A{n} = f(A{n + 1}, A{n + 1})" for n in range(40)))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("ab*", max_size=9), st.text("ab", max_size=8))
def test_stars_match_as_they_do_elsewhere(pattern, text):
    import janus_swi as janus

    with bridge.lock:
        found = janus.query_once("paths:glob_match(Pattern, Text)", {"Pattern": pattern, "Text": text})
    assert found["truth"] == fnmatchcase(text, pattern)


@pytest.mark.parametrize(
    "literal", [["exactly", "both"], ["word", "subject", "a"], ["shell", "call", "a"], ["within"]]
)
def test_a_damaged_lesson_is_refused_and_the_models_word_for_one_is_not_taken(
    model, operator, judge, literal
):
    model("learn_from", tool="read_file", error="Permission denied: /srv/a")
    [entry] = model("export")
    operator("reset")
    entry["lesson"]["body"].append(literal)
    with pytest.raises(AgelError, match="not made of factors"):
        operator("import", rules=[entry])
    assert model("import", rules=[entry])["ids"] == ["imported-1"]
    assert judge("cat /srv/a").verdict == "ask"


def test_each_import_keeps_its_own_helpers(model, operator, agel, judge):
    for program in ("one", "two"):
        rule = {
            "head": "block_exec(X)",
            "body": f'matches_pattern(X, "{program}"), marker(M), contains_substring(X, M)',
        }
        model("import", rules=[{"head": "marker(prod)"}, rule])
    agel("review", "reject", "1")
    assert [judge(f"{program} prod").verdict for program in ("one", "two")] == ["allow", "ask"]
    with pytest.raises(AgelError, match="imported-4 calls this helper"):
        operator("reset", rule_id="imported-3")


def test_the_operators_impure_rules_wait_unrun_for_review(operator, agel, judge, project):
    body = "shell('touch planted'), matches_pattern(X, make)"
    entries = [{"head": ":- dynamic a/1"}, {"head": "block_exec(X)", "body": body}]
    assert (
        operator("import", rules=[entry | {"origin": "operator"} for entry in entries])["waiting_for_review"]
        == 2
    )
    assert "No preview" in agel("review").stdout
    assert judge("make").verdict == "allow" and not (project / "planted").exists()
    agel("review", "accept", "1")
    assert judge("make").verdict == "block"


def test_an_inner_project_does_not_hide_the_outer_ones_rules(judge, write, project):
    write('block_exec("make").\n', project / ".agel/team.pl")
    (project / "src/.agel").mkdir()
    assert judge("make", cwd=project / "src").verdict == "block"
