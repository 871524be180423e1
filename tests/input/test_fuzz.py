"""Damaged input to each of our readers. It may be refused, with a reason, and nothing else may go wrong.

For a long run: FUZZ_ROUNDS=100 FUZZ_SEED=2 pytest tests/input/test_fuzz.py
"""

import ast
import faulthandler
import json
import os
import resource
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from support.cases import rows_of
from support.mutations import misshapen, mutated

from agel.engine import workflows
from agel.engine.errors import AgelError
from agel.engine.graph import files, tool
from agel.engine.replay import replay
from agel.engine.rules.actions import Actions
from agel.engine.settings import SettingsFile
from agel.engine.workflows import definition

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", 1)), os.environ.get("FUZZ_SEED", "1")

RULES = [
    'block_read(X) :- matches_pattern(X, "*.key").\nblock_exec("sudo rm").\nexample(block, "cat a.key").',
    "ask(Call, big(Path)) :- deletes(Call, Path), \\+ inside(Path, '/tmp').\nsays(big(P), ['drops ', P]).",
    'except(_, only_copy(Path)) :- contains_substring(Path, "/out/").\ntool_class(mcp__a__b, reads).',
    "warn(Call, wordy) :- runs(Call, [_|Words]), length(Words, N), N > 1. % why\ncontains_secrets('/a').",
]
ENTRIES = [
    {"head": "block_exec(X)", "body": 'matches_pattern(X, "sudo rm")', "origin": "imported", "group": "a"},
    {"head": "ask(C, big(P))", "body": ["deletes(C, P)", "\\+ inside(P, '/tmp')"], "confirmed": True},
]
RULE_ACTIONS = [
    {"action": "import", "rules": ENTRIES},
    {"action": "prove", "head": "block_exec(rm -rf /srv/data)"},
    {"action": "prove", "head": "member(X, [1, 2]), X > 1"},
    {
        "action": "learn_from",
        "tool": "terminal",
        "error": "cat: a/b: Permission denied",
        "context": "cat a/b",
    },
    {"action": "learn_from", "tool": "read_file", "error": "File not found", "context": {"path": "a.txt"}},
    *({"action": action, "id": "1"} for action in ("explain", "query_rule", "list_rules")),
    *({"action": action, "id": "imported-1"} for action in ("explain", "query_rule", "reset")),
]
GRAPH_ACTIONS = [
    {"action": "query", "goal": "triple(X, depends_on, Y), \\+ triple(Y, size, 3)"},
    {"action": "propose", "facts": [{"subject": "a", "relation": "b", "object": "c"}], "source": "a.md"},
]
GRAPH_FILES = {
    "csv": 'subject,relation,object,time,datatype\nweb,needs,"db, old",2027-01-31T09:30,\na,b,\'=1,,@en\n',
    "turtle": '@prefix : <urn:x:> . :web :needs :db, [ :n 0.50 ] ; a :Site ; :n "é"@fr, "1"^^:n, (1e3).',
    "json-ld": '{"@context": {"n": "urn:n"}, "@id": "urn:a", "n": [1.5, {"@value": "b", "@language": "en"}]}',
}
SETTINGS = """terminal: {backend: local}
plugins:
  entries:
    agel-comp:
      settings:
        mode: enforce
        flow: monitor
        read_only_tools: [a, b]
        tool_capabilities: {c: [delegation], d: file_mutation}
        remote_judge: {room: a}
"""
RESULTS = [
    {"exit_code": 0, "output": "a.py:1:see https://example.com/a, From: a@example.com", "session_id": "p"},
    {"exit_code": 1, "output": "cat: src/a.txt: Permission denied\n", "error": None},
    {"exit_code": 127, "output": "bash: line 1: pytest: command not found"},
    {"error": "File not found: a.txt", "similar_files": ["b.txt"], "status": "error"},
    {"matches": [{"path": ".env", "line": 1, "content": "A=b"}], "matches_text": ".env\n  1: A=b"},
]
ARGUMENTS = {
    "search_files": {"pattern": "a", "path": ".", "file_glob": "*.py", "target": "content"},
    "patch": {"path": ".env", "old_string": "a", "new_string": "b"},
    "process": {"action": "submit", "data": "drop table t; rm a", "session_id": "p"},
    "computer_use": {"action": "type", "text": "rm a"},
    "cronjob": {"action": "create", "script": "a.sh", "prompt": "a", "deliver": "telegram:1"},
    "skill_manage": {"action": "delete", "name": "a", "file_path": "../b", "content": "c"},
    "web_extract": {"urls": ["https://example.com/a?b=c", "file:///etc/hosts"]},
    "vision_analyze": {"image_url": "~/a.png"},
    "ha_call_service": {"domain": "lock", "service": "unlock"},
    "agel_comp": {"action": "reset", "id": "lesson-1"},
    "mcp__db__run_query": {"sql": "delete from t", "options": {"command": "rm a"}},
    "mcp__fs__move_file": {"source": "notes.md", "destination": "/tmp/a"},
    "(prose)": {"action": "Delete the `users` table in production", "content": "rm -rf /srv"},
}


def quoted(program):
    return lambda text: ("terminal", {"command": f"{program} {shlex.quote(text)}"})


def written(name):
    return lambda text: ("write_file", {"path": name, "content": text})


def run_from(name, command):
    return lambda text: ("terminal", {"command": f"printf %s {shlex.quote(text)} > {name}; {command}"})


# For the samples in each parser's tests, the calls that lead to that parser.
CARRIERS = {
    "python": [lambda text: ("execute_code", {"code": text}), quoted("python3 -c")],
    "sql": [quoted("psql -c"), quoted("mysql -e"), quoted("sqlite3 app.db"), quoted("sqlcmd -Q")],
    "patch": [lambda text: ("patch", {"patch": text})],
    "scripting": [
        *map(quoted, ["node -e", "ruby -e", "perl -e", "php -r", "lua -e", "awk", "mongosh --eval"])
    ],
    "recipes": [
        *map(
            run_from,
            ["Makefile", "justfile", "package.json"],
            ["make clean", "just clean", "npm test"],
            strict=True,
        ),
        *map(written, ["/etc/cron.d/a", "~/.config/systemd/user/a.service"]),
    ],
}


@pytest.fixture(autouse=True)
def caps():
    """Half a gigabyte more than the process has now, and so long that only a hang could use it up."""
    usual = resource.getrlimit(resource.RLIMIT_DATA)
    in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (in_use + 2**29, usual[1]))
    faulthandler.dump_traceback_later(300 * ROUNDS, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()
    resource.setrlimit(resource.RLIMIT_DATA, usual)


@pytest.fixture
def random(request):
    return Random(f"{SEED} {request.node.name}")


@pytest.fixture
def calls(project):
    return [row for name in ("accidents", "manuals", "flows") for row in rows_of(name, project)]


def damaged(random, samples, count):
    return (mutated(random, random.choice(samples), samples) for _ in range(count * ROUNDS))


def bent(random, samples, count):
    shapes = (misshapen(random, random.choice(samples)) for _ in range(count * ROUNDS))
    return (shape for shape in shapes if isinstance(shape, dict))


def assert_judged(guard, decision):
    assert "guard_error" not in decision.rules, (decision.reason, decision.call)
    assert json.loads(json.dumps(decision.record()))["verdict"] == decision.verdict
    if decision.findings and "too_complex" not in decision.rules:
        explanation = decision.explanation or guard.explain(decision)  # a lesson may have ended since
        assert explanation["proofs"][0]["goal"].startswith(decision.verdict), decision.call


def test_shell(guard, random, calls):
    commands = [row["args"]["command"] for row in calls if row.get("tool") == "terminal"]
    for text in damaged(random, commands, 600):
        assert_judged(guard, guard.consider("terminal", {"command": text}, ".", remote=random.random() < 0.2))


@pytest.mark.parametrize("parser", CARRIERS)
def test_code_in_other_languages(guard, random, parser):
    tests = ast.parse((Path(__file__).parents[1] / "perceive" / f"test_{parser}.py").read_text())
    texts = [node.value for node in ast.walk(tests) if isinstance(node, ast.Constant)]
    for text in damaged(random, [text for text in texts if isinstance(text, str) and len(text) > 14], 200):
        assert_judged(guard, guard.consider(*random.choice(CARRIERS[parser])(text), "."))


def test_arguments_and_results(guard, random, calls):
    tools = [{"tool": name, "args": args} for name, args in ARGUMENTS.items()]
    for turn in range(300 * ROUNDS):
        row, session = random.choice(random.choice([calls, tools])), f"s{turn // 20}"
        if "user" in row:
            guard.hear(session, mutated(random, row["user"], [row["user"]]))
        elif isinstance(args := random.choice([row["args"], misshapen(random, row["args"])]), dict):
            assert_judged(guard, decision := guard.check(row["tool"], args, session=session))
            result = misshapen(random, row.get("result") or random.choice(RESULTS))
            guard.observe(decision, random.choice([result, json.dumps(result)]))
            if decision.searches:
                assert isinstance(guard.screen(decision, json.dumps(result)), str)
    guard.settle()
    assert guard.problems + guard.journal.problems() == []


def test_call_rows(guard, random, calls):
    lines = [*damaged(random, [json.dumps(row) for row in calls], 100)]
    for line in lines + [json.dumps(row) for row in bent(random, calls, 200)]:
        with suppress(AgelError):
            for decision in replay(guard, [line]):
                assert_judged(guard, decision)


def test_rule_files(guard, judge, random):
    guard.home.rules.mkdir(parents=True)
    for text in damaged(random, RULES, 60):
        (guard.home.rules / "mine.pl").write_bytes(text.encode(errors="replace"))
        guard.refresh()
        assert all("mine.pl:" in problem for problem in guard.problems), text
        assert judge("rm -rf ~").verdict == "block", text


def test_the_models_tools(guard, judge, random):
    for args in bent(random, RULE_ACTIONS, 200):
        with suppress(AgelError):
            json.dumps(Actions(guard, by_operator=random.random() < 0.3, cwd=".").run(args))
    for args in bent(random, GRAPH_ACTIONS, 100):
        with suppress(AgelError):
            json.dumps(tool.run(guard, args))
    assert judge("rm -rf ~").verdict == "block"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("syntax", GRAPH_FILES)
def test_graph_files(guard, random, syntax, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *asked: pytest.fail(f"{asked} was looked up"))
    for text in damaged(random, [GRAPH_FILES[syntax]], 150):
        with suppress(AgelError):
            facts = files.read(
                text.encode(errors="replace").decode(), syntax, "a", guard.graph.triples, id
            ).facts
            assert all(all(fact[:3]) for fact in facts), text


def test_workflows(guard, random):
    shipped = [file.read_text() for file in sorted(Path(*workflows.__path__, "shipped").glob("*.yaml"))]
    for text in damaged(random, shipped, 100):
        with suppress(definition.WorkflowError):
            workflow = definition.parse(text.encode(errors="replace").decode(), Path("a.yaml"))
            assert workflow.initial in workflow.states, text


def test_settings(guard, random):
    for text in damaged(random, [SETTINGS], 200):
        guard.home.config.write_bytes(text.encode(errors="replace"))
        settings = SettingsFile(guard.home).current()
        assert settings.mode == "enforce" or "mode: monitor" in text, text


def test_what_longer_runs_have_found(guard, judge):
    for text in ('f\n?.env;grep KEY "$f٣٣', "a=(1); echo ${a[²]}", f"f() {{ shift {'9' * 5000}; }}; f"):
        assert_judged(guard, judge(text))
    skill = {"action": "delete", "name": "\0", "file_path": "../b"}
    assert_judged(guard, guard.consider("skill_manage", skill, "."))
    with pytest.raises(AgelError):
        Actions(guard, by_operator=False).run({"action": "explain", "id": "9" * 5000})
    assert "999" in json.dumps(tool.run(guard, {"action": "query", "goal": f"triple(_, a, {'9' * 5000})"}))
    guard.home.rules.mkdir(parents=True)
    (guard.home.rules / "mine.pl").write_text("warn(Call, odd) :- runs(Call, N), N{}.")
    guard.refresh()
    assert ["mine.pl:1" in problem for problem in guard.problems] == [True]
    (guard.home.rules / "mine.pl").write_text(f"ask(Call, odd) :- runs(Call, [zap|_]), {'9' * 5000} > 1.")
    assert judge("zap").verdict == "ask"
