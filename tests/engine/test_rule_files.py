import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from agel import prolog
from agel.engine import Guard
from agel.engine.proof_text import plain
from agel.engine.setup.janus import embedded

NO_TOUCH = 'block_exec(X) :- matches_pattern(X, "touch").\n'


@pytest.fixture
def write(guard):
    def write(text, name="mine.pl"):
        guard.home.rules.mkdir(parents=True, exist_ok=True)
        (guard.home.rules / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.mark.parametrize(
    ("rule", "verdict", "stopped", "free"),
    [
        ("block(C, a) :- runs(C, [chmod, 777|_]).", "block", ["chmod 777 app.py"], ["chmod 644 app.py"]),
        ("block(C, a) :- runs(C, [zap, -f, -9|_]).", "block", ["zap -f -9 a"], ["zap -g -9 a"]),
        ("block(C, a) :- runs(C, [zap|Words]), memberchk(-y, Words).", "block", ["zap a -y"], ["zap a y"]),
        ('block(C, a) :- runs(C, "zap all").', "block", ["sudo zap all now"], ["zap one"]),
        (
            'block_read(X) :- matches_pattern(X, "*.csv").',
            "block",
            ["cat a.csv", "cp results/*.csv /tmp"],
            ["cat csv"],
        ),
        ('block_read(X) :- matches_pattern(X, "a/b").', "block", ["wc x/a/b"], ["cat xa/b", "cat a/b.c"]),
        (
            'block_read(X) :- matches_pattern(X, "~/Documents/*").',
            "block",
            ["grep -r x papers", "cat papers/a/b"],
            ["ls papers"],
        ),
        ('block_read("/srv/a").', "block", ["cat /srv/../srv/a"], ["cat /srv/ab"]),
        (
            'block_write(X) :- matches_pattern(X, "lib/*").',
            "block",
            ["echo >> lib/a", "rm -r lib"],
            ["cat lib/a"],
        ),
        (
            'block_exec(X) :- matches_pattern(X, "sudo rm").',
            "block",
            ["ls; /usr/bin/sudo rm a"],
            ["rm a", "sudo rmdir a"],
        ),
        (
            'block_exec(X) :- matches_pattern(X, "git push").',
            "block",
            ["sudo git  push x"],
            ["echo git push"],
        ),
        ('block_exec(X) :- contains_substring(X, "--prod").', "block", ["ship --prod"], ["ship # --prod"]),
        ('requires_approval(X) :- matches_pattern(X, "make deploy").', "ask", ["make deploy"], ["make test"]),
        (
            'contains_secrets(X) :- matches_pattern(X, "*.vault").',
            "ask",
            ["cat a.vault", "echo > b.vault"],
            ["ls a.vault"],
        ),
        ("warn(Call, pulls) :- runs(Call, [git, pull|_]).", "warn", ["git pull"], ["git fetch"]),
        ("ask(C, edit(P)) :- writes(C, P), !, inside(P, '/srv').", "ask", ["touch /srv/a"], ["touch b"]),
        (
            'command("shopctl sc", "orders purge", erases(order)).',
            "ask",
            ["sc orders purge"],
            ["shopctl orders list"],
        ),
        ('block_read(".npmrc2").', "block", ["cat a/.npmrc2"], ["cat a.npmrc2"]),
        ('block_exec("shopctl").', "block", ["shopctl ship"], ["shop"]),
        ('ask(Call, ships) :- runs(_, ["ship"|W]), memberchk("-f", W).', "ask", ["ship -f"], ["ship"]),
        (
            'ask(C, s) :- runs(C, ["ship", W]), split_string(W, ":", "", [H|_]), H == "prod".',
            "ask",
            ["ship prod:1"],
            ["ship dev:1"],
        ),
        (
            'block_exec(X) :- member(P, ["sudo rm", "git push", "terraform plan"]), matches_pattern(X, P).',
            "block",
            ["sudo -n rm a", "sudo -u root /bin/rm a", "git -C . push", "terraform -chdir=x plan"],
            ["sudo -u rm ls", "git -C push status", "git commit -m push"],
        ),
        ("operands_are(show, reads).", "ask", ["show .env"], ["show a"]),
    ],
)
def test_a_rule_holds_on_every_route_and_is_proved_with_its_line(
    guard, judge, write, rule, verdict, stopped, free
):
    write(f"% mine\n{rule}\n")
    for command in stopped:
        decision = judge(command)
        assert decision.verdict == verdict, command
        assert "mine.pl:2" in plain(guard.explain(decision))
    assert [judge(command).verdict for command in free] == ["allow"] * len(free)


def test_an_exception_lifts_only_what_it_names(judge, write):
    write('except(_, reads_secret(Path)) :- matches_pattern(Path, "fixtures/*.pem").')
    assert [judge(f"cat {name}").verdict for name in ("fixtures/a.pem", "a.pem")] == ["allow", "ask"]


def test_the_operator_words_a_reason(judge, write):
    write("ask(C, pulls(R)) :- runs(C, [git, pull, R]).\nsays(pulls(R), ['pulls from ', R]).")
    assert judge("git pull fork").reason == "This call pulls from fork (rule pulls)."


def test_tools_are_classified_remembered_and_corrected(guard, write):
    assert guard.check("mcp__a__zap", {"id": 1}, hints={"destructiveHint": True}).verdict == "ask"
    guard.journal.flush()
    with closing(Guard()) as later:
        assert later.check("mcp__a__zap", {"id": 1}).verdict == "ask"
    write("tool_class(mcp__a__zap, harmless).")
    assert guard.check("mcp__a__zap", {"id": 1}).verdict == "allow"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a.\nblock_exec(X :- a.", "mine.pl:2: syntax error"),
        ("\n\nblock_exec(X) :- \\+ match(X).", "mine.pl:3: unknown predicate match/1"),
        ("block_exec(X, Y) :- X = Y.", "mine.pl:1: block_exec takes 1"),
        ("block_raed(_).", "did you mean block_read?"),
        ("secret(_).", "secret/1 is built in"),
        ("atom(_).", "No permission to modify"),
        (":- halt.", "cannot run halt"),
        ("except(_, _).", "must name one rule"),
        ("except(_, tampers(_)).", "must name one rule"),
        ("tool_class(a, readonly).", "one of"),
        ('block_read(X) :- matches_pattern(Y, "*.db").', "mine.pl:1: the variable"),
        ("ask(C, pulls(Remote)) :- runs(C, [git, pull, Remot]).", "the variable Remote appears only once"),
        ('block_read(X) :- matches_pattern("*.db", X).', "and then the pattern"),
        ("operands_are(cat, read).", "mine.pl:1: read is not an act"),
        ('command(sc, "purge", erase(order)).', "erase(order) is not an act"),
        ("block_exec(X) :- X == zap, halt.", "cannot call halt"),
        ("\nblock_exec(X) :- X > 1.", "mine.pl:2: "),
        ("ask(C, R) :- ask(C, R).", "mine.pl:1: this rule takes too many steps"),
        (f"% café\n{NO_TOUCH}".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_faulty_file_is_reported_and_its_last_good_text_stays(guard, judge, write, text, problem):
    write(NO_TOUCH)
    assert judge("touch a").verdict == "block"
    write(text)
    write('block_exec(X) :- matches_pattern(X, "date").', "other.pl")
    assert [judge(command).verdict for command in ("touch a", "date", "ls")] == ["block", "block", "allow"]
    assert problem in "".join(guard.problems)
    with closing(Guard()) as restarted:
        assert restarted.check("terminal", {"command": "touch a"}).verdict == "block"
    write("")
    assert (judge("touch a").verdict, guard.problems) == ("allow", [])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ('block_delete(X) :- matches_pattern(X, "a").', "block_delete/1 is not a rule head"),
        ("deny(C, r) :- runs(C, [zap]).", "deny/2 is not a rule head"),
        ("except(_, read_secret(_)).", "no rule read_secret/1"),
        ("except(_, reads_secret).", "no rule reads_secret/0"),
    ],
)
def test_a_clause_that_can_never_fire_is_reported_and_the_rest_applies(guard, judge, write, text, doubt):
    write(f"{NO_TOUCH}{text}\nbad(zap).\nask(C, z) :- runs(C, [P]), bad(P).\nexcept(_, z).\nwrapper(w, 0).")
    assert judge("touch a").verdict == "block"
    [problem] = guard.problems
    assert "mine.pl:2: " in problem
    assert doubt in problem


def test_a_file_that_loses_its_helper_keeps_working(guard, judge, write):
    write("bad(zap).", "helpers.pl")
    write("block(C, z) :- runs(C, [P]), bad(P).")
    assert judge("zap").verdict == "block"
    write("", "helpers.pl")
    assert judge("zap").rules == ["z"]
    assert "unknown predicate bad/1" in guard.problems[0]


def test_strings_serve_as_names_and_wording(guard, judge, write):
    write('tool_class("mcp__a__delete_x", "harmless").\nask(C, z) :- runs(C, [zap]).\nsays(z, "zaps").')
    assert guard.check("mcp__a__delete_x", {}).verdict == "allow"
    assert judge("zap").reason == "This call zaps (rule z)."


def test_a_file_saved_on_windows_reads_the_same(judge, write):
    write(b"\xef\xbb\xbf% caf\xc3\xa9\r\n\r\n" + NO_TOUCH.replace("\n", "\r\n").encode(), "MINE.PL")
    assert judge("touch a").verdict == "block"


def test_removing_a_file_removes_its_rules(guard, judge, write):
    write(NO_TOUCH)
    assert judge("touch a").verdict == "block"
    (guard.home.rules / "mine.pl").unlink()
    assert judge("touch a").verdict == "allow"


def test_each_home_has_its_own_policy(judge, write, tmp_path):
    write(NO_TOUCH + 'command(sc, "purge", erases(order)).')
    with closing(Guard(tmp_path / "other")) as other:
        for command in ("touch a", "sc purge"):
            assert judge(command).verdict != "allow"
            assert other.check("terminal", {"command": command}).verdict == "allow"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("ask(C, R) :- runs(C, [zap]), ask(C, R).", "too many steps"),
        (NO_TOUCH + "ask(C, x) :- runs(C, [zap]), _ is foo + 1.\n" + NO_TOUCH, "mine.pl:2: "),
    ],
)
def test_a_rule_that_loops_or_throws_stops_the_call(judge, write, rule, expected):
    write(rule)
    decision = judge("zap")
    assert (decision.verdict, decision.rules) == ("block", ["guard_error"])
    assert expected in decision.reason


def test_plain_swipl_loads_the_knowledge_base():
    goal = "secrets:secret('/a/.env'), \\+ secrets:secret('/a/.env.example'), clause(ask(_, only_copy(_)), _)"
    file = Path(prolog.__file__).with_name("kb.pl")
    done = subprocess.run(
        [embedded().executable, "-g", goal, "-t", "halt", file], capture_output=True, env={"LC_ALL": "C"}
    )
    assert (done.returncode, done.stderr) == (0, b"")
