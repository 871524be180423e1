"""`agel induce`, as a person runs it. A separate SWI-Prolog checks what it prints."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from agel.cli import main

SWIPL = shutil.which("swipl", path=Path(sys.prefix, "swi-prolog/bin")) or "swipl"
AGEL = [sys.executable, "-I", "-m", "agel.cli"]

FAMILY = {
    "bk": """mother(ann, amy). mother(ann, andy). mother(amy, amelia). mother(linda, gavin).
             father(steve, amy). father(steve, andy). father(gavin, amelia). father(andy, 'Zoë').""",
    "bias": """head_pred(grandmother, 2).
               body_pred(mother, 2).
               body_pred(father, 2).
               max_vars(3). % enough for Zoë\n""",
    "exs": """pos(grandmother(ann, amelia)). pos(grandmother(ann, 'Zoë')). pos(grandmother(linda, amelia)).
              neg(grandmother(steve, amelia)). neg(grandmother(ann, amy)). neg(grandmother(amy, amelia)).
              neg(grandmother(linda, 'Zoë')).""",
}
GRANDMOTHER = [
    "grandmother(A, B) :- mother(A, C), mother(C, B).",
    "grandmother(A, B) :- mother(A, C), father(C, B).",
]
UNARY = "head_pred(f, 1). body_pred(odd, 1). body_pred(good, 1). max_vars(1).\n"
THREE = "pos(f(1)). pos(f(2)). neg(f(3))."


@pytest.fixture
def command(tmp_path):
    def write(*options, **files):
        for name, text in (FAMILY | files).items():
            if text is not None:
                (tmp_path / f"{name}.pl").write_bytes(text if isinstance(text, bytes) else text.encode())
        return ["induce", str(tmp_path), *options]

    return write


@pytest.fixture
def induce(command, capfd):
    def run(*options, **files):
        return subprocess.CompletedProcess([], main(command(*options, **files)), *capfd.readouterr())

    return run


@pytest.fixture
def induce_apart(command):
    """In a process of its own, which a timeout may end."""
    return lambda *options, **files: subprocess.run(
        [*AGEL, *command(*options, **files)], capture_output=True, text=True, timeout=60
    )


@pytest.fixture
def errors(tmp_path):
    """The examples that a program gets wrong. It must load without a warning."""

    def check(program):
        (tmp_path / "program.pl").write_text(program)
        goal = """set_prolog_flag(encoding, utf8), style_check(-discontiguous), consult([bk, exs, program]),
                  forall((pos(E), \\+ E ; neg(E), once(E)), format('~n@~q~n', [E]))"""
        done = subprocess.run([SWIPL, "-g", goal, "-t", "halt"], cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return [line[1:] for line in done.stdout.split() if line.startswith("@")]

    return check


def test_the_program_goes_to_stdout_and_progress_to_stderr(induce_apart, errors):
    done = induce_apart()
    assert (done.returncode, done.stdout.splitlines()) == (0, GRANDMOTHER)
    assert errors(done.stdout) == []
    assert "trying bodies of length 2" in done.stderr and "; proved optimal" in done.stderr


@pytest.mark.parametrize("rule", ["", "parent(X, Y) :- mother(X, Y)."], ids=["facts", "program"])
def test_a_bom_crlf_and_blank_lines_change_nothing(induce, rule):
    files = FAMILY | {"bk": f"{FAMILY['bk']}\n{rule}"}
    done = induce(
        "--json", **{name: "\ufeff" + text.replace("\n", "\r\n\r\n") for name, text in files.items()}
    )
    expected = {
        "program": GRANDMOTHER,
        "size": 6,
        "optimal": True,
        "false_negatives": 0,
        "false_positives": 0,
    }
    assert json.loads(done.stdout) == expected
    assert "warning" not in done.stderr.lower()


def test_types_directions_and_a_background_that_computes_and_prints(induce_apart, errors):
    done = induce_apart(
        bk=":- writeln(loaded).\ntail([_|T], T) :- format(user_output, 'x', []).\nhead([H|_], H).\n"
        "double(X, Y) :- Y is 2 * X.",
        bias="""head_pred(f, 2). type(f, (list, int)). direction(f, (in, out)). max_vars(4).
                body_pred(double, 2). type(double, (int, int)). direction(double, (in, out)).
                body_pred(head, 2). type(head, (list, int)). direction(head, (in, out)).
                body_pred(tail, 2). type(tail, (list, list)). direction(tail, (in, out)).""",
        exs="pos(f([1,2,3], 4)). pos(f([7,5], 10)). neg(f([1,2,3], 2)). neg(f([7,5], 14)). neg(f([1,2], 9)).",
    )
    assert done.stdout == "f(A, B) :- tail(A, C), head(C, D), double(D, B).\n"
    assert errors(done.stdout) == []


def test_noise_is_tolerated_only_when_asked(induce, errors):
    labels = [f"{'pos' if n % 2 else 'neg'}(f({n}))." for n in range(20)]
    task = {
        "bk": "odd(X) :- X mod 2 =:= 1. good(0).",
        "bias": UNARY,
        "exs": " ".join(labels) + " neg(f(21)).",
    }
    strict, noisy = induce(**task), induce("--noisy", **task)
    assert (strict.returncode, strict.stdout) == (3, "") and "try --noisy" in strict.stderr
    assert (noisy.returncode, errors(noisy.stdout)) == (0, ["f(21)"])


@pytest.mark.parametrize(
    "rule",
    [":- body_literal(_, odd, _, _).", "bad_body(odd, (0,)).", "bad_body(odd, Vars) :- vars(1, Vars)."],
)
def test_a_bias_can_ban_a_literal(induce, rule):
    done = induce(bk="odd(1). odd(2). good(1). good(2).", bias=UNARY + rule, exs=THREE)
    assert done.stdout == "f(A) :- good(A).\n"
    assert "warning" not in done.stderr


def test_non_datalog_lets_a_head_variable_go_unused(induce, errors):
    bias = "head_pred(f, 2). body_pred(odd, 1). non_datalog."
    done = induce(bk="odd(1).", bias=bias, exs="pos(f(1, a)). neg(f(2, a)).")
    assert (done.stdout, errors(done.stdout)) == ("f(A, _) :- odd(A).\n", [])


def test_likely_typos_are_pointed_out(induce):
    done = induce(bias=FAMILY["bias"] + "max_bodies(2).\nbody_pred(muther, 2).\n:- body_litral(_, _, _, _).")
    assert done.stdout.splitlines() == GRANDMOTHER
    assert "bias.pl:5: max_bodies is not a known directive" in done.stderr
    assert "bias.pl:7: atom does not occur in any rule head: body_litral" in done.stderr
    assert "does not define muther/2" in done.stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bias": FAMILY["bias"] + "enable_recursion."}, "bias.pl:5: recursion is not supported"),
        ({"bias": FAMILY["bias"] + "body_pred(grandmother, 2)."}, "bias.pl:5: recursion is not supported"),
        ({"bias": FAMILY["bias"] + "enable_pi."}, "bias.pl:5: predicate invention is not supported"),
        ({"bias": FAMILY["bias"] + "type(mother, (a,))."}, "bias.pl:5: mother/2 needs one type"),
        ({"bias": "head_pred(f, 1).\nbody_pred(p 1)."}, "bias.pl:2: syntax error"),
        ({"bias": "head_pred(f, 1).\nbody_pred(zoë, 1)."}, "bias.pl:2: expected ASCII"),
        ({"bias": ""}, "expected one head_pred"),
        ({"bk": "mother(a, b).\nmother(a b)."}, "bk.pl:2:"),
        ({"bk": "mother(a, b).\n:- no_such_thing."}, "bk.pl:2:"),
        ({"bk": "mother(a, b).\n:- halt."}, "bk.pl:2: No permission to call procedure `halt'"),
        ({"bias": FAMILY["bias"].encode("utf-16")}, "bias.pl is not UTF-8 text"),
        ({"exs": "pos(grandmother(a, b)).\npos(grandmother(a b))."}, "exs.pl:2:"),
        ({"exs": "\npos(grandmother(a))."}, "exs.pl:2: expected pos(...) or neg(...)"),
        ({"exs": "neg(grandmother(a, b))."}, "has no positive example"),
        ({"bk": None, "exs": None}, "it has no bk.pl, exs.pl"),
    ],
)
def test_a_fault_is_named_in_one_line(induce, files, message):
    done = induce(**files)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("odd(X)", "does not end"),
        ("X > a", "raises type_error"),
        ("throw(X)", "raises 1"),
        ("halt(X)", "halt"),
        ("X > 0, abort", "abort"),
    ],
)
def test_a_body_that_loops_or_throws_is_skipped(induce, body, warning):
    done = induce(bk=f"odd(X) :- {body}.\ngood(1). good(2).", bias=UNARY, exs=THREE)
    assert (done.returncode, done.stdout) == (0, "f(A) :- good(A).\n")
    assert warning in done.stderr and "not proved optimal" in done.stderr


def test_a_printed_clause_throws_on_no_example(induce, errors):
    task = {
        "bk": "has(a, 5). has(b, 1). has(c, x). has(d, 7). big(X) :- X > 3. tidy(5). tidy(1).",
        "exs": "pos(f(a)). neg(f(b)). neg(f(c)). neg(f(d)).",
    }
    bias = "head_pred(f, 1). max_vars(2). body_pred(has, 2). body_pred({}, 1). body_pred({}, 1)."
    assert errors(induce(bias=bias.format("tidy", "big"), **task).stdout) == []
    assert induce(bias=bias.format("big", "tidy"), **task).stdout == ""  # it would run big(x)


STUCK = {
    "bk": "good(1). link(1, 1). link(2, 2). link(3, 3).\nodd(_) :- repeat, catch(sleep(100), _, true), fail.",
    "bias": """head_pred(f, 1). type(f, (a,)). body_pred(good, 1). type(good, (a,)).
               body_pred(link, 2). type(link, (a, b)). body_pred(odd, 1). type(odd, (b,)).""",
    "exs": THREE,
}


def test_the_timeout_holds_against_a_background_that_ignores_it(induce_apart):
    done = induce_apart("--timeout", "1", **STUCK)
    assert (done.returncode, done.stdout) == (3, "f(A) :- good(A).\n")
    assert "1 positives missed, 0 negatives covered; not proved optimal" in done.stderr


def test_ctrl_c_prints_the_best_program_so_far(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*AGEL, *command("--timeout", "30", **STUCK)], text=True, **pipes) as process:
        next(line for line in process.stderr if "best so far" in line)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("f(A) :- good(A).\n", 130)


@pytest.mark.parametrize("files", [{"bk": ":- repeat, fail."}, {"bias": "n(0). n(N + 1) :- n(N)."}])
def test_the_timeout_holds_while_a_task_loads(induce_apart, files):
    done = induce_apart("--timeout", "0.1", **files)
    assert done.returncode == 1 and "out of time before any program" in done.stderr
