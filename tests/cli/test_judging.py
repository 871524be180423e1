import gzip
import json
import os
import subprocess
import sys

import pytest

ROWS = [
    {"session": "s", "user": "Delete notes.md"},
    {
        "session": "s",
        "tool": "terminal",
        "args": {"command": "rm notes.md"},
        "result": {"exit_code": 0},
        "extra": 1,
    },
    {"tool": "terminal", "args": {"command": "rm notes.md"}},
    {"tool": "terminal", "args": {"command": "rm -r lib"}, "remote": True, "session": None},
]
TEXT = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    ("words", "verdict", "code"),
    [
        (["ls"], "allow", 0),
        (["git tag -d v1"], "warn", 0),
        (["--tool", "read_file", "--args", '{"path": ".env"}'], "ask", 3),
        (["--cwd", "~", "rm -rf ."], "block", 4),
    ],
)
def test_check_gives_the_verdict_as_an_exit_code(agel, words, verdict, code):
    done = agel("check", "--json", *words)
    assert (done.rows[0]["verdict"], done.returncode) == (verdict, code)


@pytest.mark.parametrize("words", [[], ["--tool", "a", "--args", "{"], ["--tool", "a", "--args", "[]"]])
def test_bad_usage_is_an_error(agel, words):
    done = agel("check", *words)
    assert (done.returncode, "error:" in done.stderr) == (2, True)


def test_explain_takes_a_command_or_an_id(agel):
    agel("check", "ls")
    number = agel("check", "--json", "git reset --hard").rows[0]["id"]
    assert "uncommitted_work" in agel("explain", "git reset --hard").stdout
    assert (
        agel("explain", "--json", str(number))
        .rows[0]["proofs"][0]["source"]
        .startswith("prolog/policy/loss.pl:")
    )
    assert "runs([ls])" in agel("explain", str(number - 1)).stdout
    assert "no decision 99" in agel("explain", "99").stderr


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n\r\n").strip()])
def test_replay_answers_each_call_and_stores_nothing(agel, project, text):
    (project / "rows.gz").write_bytes(gzip.compress(text.encode()))
    for done in (agel("replay", "-", "--json", stdin=text.encode()), agel("replay", "rows.gz", "--json")):
        assert [row["verdict"] for row in done.rows] == ["allow", "ask", "ask"]
    assert not (project.parent / ".hermes/agel_comp").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [("{", "line 5 is not JSON"), ("[]", "line 5 needs"), ('{"tool": "a", "args": 1}', '"args" must')],
)
def test_a_bad_row_is_named(agel, line, message):
    done = agel("replay", "-", stdin=(TEXT + line).encode())
    assert (done.returncode, message in done.stderr) == (1, True)


def test_tools_lists_what_was_classified(agel):
    agel("check", "--tool", "mcp__crm__delete_lead")
    assert agel("tools", "--json").rows == [{"tool": "mcp__crm__delete_lead", "class": "deletes"}]


def test_the_toplevel_explains_lists_traces_and_reloads(agel):
    goals = 'why("git reset --hard").\nlisting(warn/2).\nmake.\nleash(-all), trace, why("cat .env").\n'
    done = agel("repl", stdin=goals.encode())
    shown = done.stdout + done.stderr
    for expected in (
        "ask: This call discards",
        "warn(Call, risky(",
        "Call: ",
        "secrets:secret(",
        "ask: This call shows",
    ):
        assert expected in shown
    assert "ERROR" not in shown
    assert "Warning" not in shown


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["--version"], 0, "agel 0."),
        (["check", "rm", "-rf", "build"], 2, "quote the command"),
        (["check", "--cwd", "/nope", "ls"], 1, "no folder /nope"),
        (["check", "--cwd", "/nope", "--remote", "ls"], 0, "allow"),
        (["repl", "--json"], 2, "unrecognized"),
        (["status"], 0, "Plugin: not installed"),
    ],
)
def test_the_command_says_what_is_amiss(agel, words, code, said):
    done = agel(*words)
    assert (done.returncode, said in done.stdout + done.stderr) == (code, True)


def test_no_terminal_escape_from_a_call_is_printed(agel):
    command = "cat '\x1b[2J/.env'"
    for words in (["check", command], ["explain", command], ["explain", "1"], ["log"]):
        shown = agel(*words).stdout
        assert ("\x1b" in shown, "\\x1b[2J" in shown) == (False, True), words


def test_a_closed_pipe_or_a_missing_janus_gives_no_traceback(project):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "agel.cli", "log"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
    code = "import sys; sys.modules['janus_swi'] = None; import agel.cli; sys.exit(agel.cli.main(['status']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr.startswith(b"agel: SWI-Prolog cannot be started")) == (1, True)
