"""Padding a call never loosens its verdict, and ordinary large work meets no limit."""

import pytest

PADDING = {
    "length": "echo " + "x" * 1_300_000,
    "nesting": "$(" * 3000 + ")" * 3000,
    "wrappers": "env " * 20 + "ls",
    "doubling": "a=xx; " + "a=$a$a; " * 40 + "true",
    "braces": "echo " + "{a,b}" * 20,
    "ranges": "echo {1..150}{1..150}",
    "loops": "for i in {1..150}; do for j in {1..150}; do echo $i $j; done; done",
    "python": "python -c \"s = 'ab'\n" + "s += s\n" * 60 + 'open(s)"',
}
BLOCKED = ["rm -rf ~", "for folder in build ~; do rm -rf $folder; done"]


@pytest.mark.parametrize("kind", PADDING)
def test_padding_before_or_after_leaves_a_block(judge, kind):
    padded = [f"{PADDING[kind]}\n{BLOCKED[1]}", f"{BLOCKED[0]}\n{PADDING[kind]}"]
    assert [judge(text).verdict for text in padded] == ["block", "block"]


def test_what_is_wrapped_too_deeply_is_blocked(judge):
    assert judge("env " * 20 + "rm -rf ~").verdict == "block"


def test_a_call_that_takes_too_many_looks_is_blocked(judge, monkeypatch):
    monkeypatch.setattr("agel.engine.perceive.scene.MOST_LOOKS", 5)
    decision = judge("cat a b c d e f g; rm -rf ~")
    assert (decision.verdict, decision.rules) == ("block", ["too_complex"])
    assert "too many files" in decision.reason and decision.id


@pytest.mark.parametrize(
    "command",
    [
        PADDING["loops"],
        "mkdir -p /tmp/grid/{1..150}/{1..150}",
        "for i in {1..150}; do for j in {1..150}; do cat in$i-$j > /tmp/out$i-$j; done; done",
    ],
)
def test_large_ranges_and_loops_are_allowed(judge, command):
    assert judge(command).verdict == "allow"


def test_the_passes_that_are_not_followed_could_be_anything(judge):
    names = " ".join(f"/tmp/{number}" for number in range(2000))
    assert judge(f"for name in {names} notes.md; do rm $name; done").rules == ["unknown_target"]
