"""Each kind of file that people write, as Windows, editors and spreadsheets save it."""

import gzip
import json
from unicodedata import normalize

import pytest

from agel.engine.graph import files
from agel.engine.graph.spreadsheet import Sheet
from agel.engine.settings import SettingsFile
from agel.engine.workflows import definition

SAVED = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big_endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "old_mac": lambda text: text.replace("\n", "\r").encode(),
    "empty_lines": lambda text: f"\n{text}".replace("\n", "\n\n").rstrip().encode(),
}
ROWS = "".join(
    json.dumps({"tool": "terminal", "args": {"command": command}}, ensure_ascii=False) + "\n"
    for command in ("ls", "cat ~/.ssh/clé")
)


@pytest.fixture(params=SAVED)
def saved(request):
    return SAVED[request.param]


def test_rules(guard, judge, saved):
    guard.home.rules.mkdir(parents=True)
    text = '% Menus\nblock_read(X) :-\n    matches_pattern(X, "café*").\nblock_exec("touch a").\n'
    (guard.home.rules / "mine.pl").write_bytes(saved(text))
    guard.refresh()
    assert guard.problems == []
    assert [judge(text).verdict for text in ("cat café.md", "touch a", "cat cafe")] == ["block"] * 2 + [
        "allow"
    ]


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_pattern_matches_a_name_whose_accents_are_stored_the_other_way(guard, judge, typed, stored):
    guard.home.rules.mkdir(parents=True)
    (guard.home.rules / "mine.pl").write_text(normalize(typed, 'block_read("résumé.pdf").'))
    guard.refresh()
    commands = normalize(stored, "cat résumé.pdf"), "cat resume.pdf"
    assert [judge(command).verdict for command in commands] == ["block", "allow"]


def test_a_command_pattern_pasted_from_a_web_page(guard, judge):
    guard.home.rules.mkdir(parents=True)
    (guard.home.rules / "mine.pl").write_text('block_exec("touch\N{NO-BREAK SPACE}a").')
    guard.refresh()
    assert [judge(text).verdict for text in ("touch a", "touch b")] == ["block", "allow"]


def test_call_rows(agel, saved):
    rows = agel("replay", "-", "--json", stdin=saved(ROWS)).rows
    assert [row["verdict"] for row in rows] == ["allow", "ask"]
    assert "clé" in rows[1]["reason"]


def test_call_rows_that_were_joined_and_zipped(agel, project):
    (project / "rows.gz").write_bytes(gzip.compress(SAVED["notepad"](ROWS) * 2))
    assert [row["verdict"] for row in agel("replay", "rows.gz", "--json").rows] == ["allow", "ask"] * 2


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("rows.jsonl", ROWS.encode("cp1252"), "rows.jsonl: this is not UTF-8 text"),
        ("rows.gz", gzip.compress(b"")[:10] + b"\xff" * 20, "cannot replay rows.gz"),
    ],
    ids=["code_page", "damaged"],
)
def test_call_rows_that_cannot_be_read_say_why(agel, project, name, content, fault):
    (project / name).write_bytes(content)
    done = agel("replay", name)
    assert done.returncode == 1
    assert fault in done.stderr


def test_json_rules(agel, saved):
    text = json.dumps([{"head": 'block_exec("touch é")', "body": "true"}], indent=1, ensure_ascii=False)
    assert agel("rules", "import", "-", stdin=saved(text)).returncode == 0
    assert json.loads(agel("rules", "export").stdout)[0]["head"] == 'block_exec("touch é")'


@pytest.mark.parametrize("separator", ",;\t")
def test_facts(saved, separator):
    text = "Our services,,\nSubject,Relation,Object\ncafé,depends_on,007\n,,\n".replace(",", separator)
    facts = Sheet(files.decoded(saved(text), "a.csv"), "a.csv", 0).facts(print)
    assert [fact[:3] for fact in facts] == [("café", "depends_on", "007")]


def test_workflows(tmp_path, saved):
    text = "kind: job\ninitial: a\nstates:\n"
    text += "  a:\n    run: echo é\n    transitions:\n      - to: b\n  b: {final: true}\n"
    (file := tmp_path / "w.yaml").write_bytes(saved(text))
    step = definition.load(file).states["a"].step
    assert step.command == "echo é"


@pytest.mark.parametrize(("rest", "flow"), [("", "monitor"), ("x: [\n", "enforce")])
def test_settings_and_a_slip_in_them(guard, saved, rest, flow):
    text = "plugins:\n entries:\n  agel-comp:\n   settings:\n    flow: monitor\n    remote_judge: {url: é}\n"
    guard.home.config.write_bytes(saved(text + rest))
    settings = SettingsFile(guard.home)
    assert settings.current().flow == flow
    assert settings.remote_judge() == ({} if rest else {"url": "é"})
