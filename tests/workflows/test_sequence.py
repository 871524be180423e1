"""What shell text is said to show about a command's success, checked against bash itself."""

import random
import subprocess

from agel.engine.perceive.shell import Surroundings
from agel.engine.perceive.shell.sequence import sequence

# `good N` and `bad N` print their number and how they ended.
FUNCTIONS = 'good() { echo "+$1" >&3; }; bad() { echo "-$1" >&3; return 1; }; exec 3>&1 >/dev/null\n'
FORMS = """@ && @
@ && @
@ || @
@ | @
@ 2>&1 | @
@; @
@ || exit 1
@ || exit
@ || exit 0
@ || { @; exit 1; }
! @
( @ )
{ @; }
{ @ & wait; }
if @; then @; fi
if ! @; then @; exit 1; fi
if @; then @; else @; exit 1; fi
if @; then @; else @; fi
@; code=$?; @; exit $code
@; exit $?
@ 2>&1 | @; exit ${PIPESTATUS[0]}""".splitlines()
STARTS = ["", "set -e; ", "set -eo pipefail; ", "set -o pipefail && "]


def script(chance):
    text = "@"
    for _ in range(chance.randint(1, 5)):
        before, *after = text.split("@")
        chosen = chance.randrange(len(after))
        forms = [chance.choice(FORMS) if index == chosen else "@" for index in range(len(after))]
        text = before + "".join(form + rest for form, rest in zip(forms, after, strict=True))
    first, *rest = text.split("@")
    commands = (f"{chance.choice(['good', 'bad'])} {number}{piece}" for number, piece in enumerate(rest))
    return chance.choice(STARTS) + first + "".join(commands)


def claims(text):
    rows = sequence(text, Surroundings("/home/dev", {}, visible=False), "/", "", [])
    for act, *fields in rows:
        while act[0] in ("fed", "at", "unshown"):
            act = act[-1]
        if act[0] == "starts" and act[1][0] in ("good", "bad"):
            yield act[1][-1], *fields


def false_claims(text):
    ended = subprocess.run(["bash", "-c", FUNCTIONS + text], capture_output=True, text=True, timeout=10)
    printed, rows = ended.stdout.split(), list(claims(text))
    ran = [offset for number, offset, *_ in rows if f"+{number}" in printed or f"-{number}" in printed]
    return [
        number
        for number, _, start, end, decides_exit_code in rows
        if f"+{number}" not in printed
        and ((decides_exit_code and ended.returncode == 0) or any(start <= offset < end for offset in ran))
    ]


def test_bash_bears_out_every_claim_of_success():
    chance = random.Random(7)
    scripts = [script(chance) for _ in range(500)]
    assert sum(any(row[-1] for row in claims(text)) for text in scripts) > 100
    assert [text for text in scripts if false_claims(text)] == []


def test_text_that_is_cut_short_is_read_without_a_fault():
    chance = random.Random(8)
    for text in (script(chance) for _ in range(300)):
        assert all(start <= len(text) for _, _, start, *_ in claims(text[: chance.randrange(len(text))]))
