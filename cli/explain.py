"""`agel explain`: the proof behind a verdict."""

import argparse
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from agel.engine import gate_text, proof_text
from agel.engine.errors import AgelError

from . import calls

if TYPE_CHECKING:
    from agel.engine import Guard

_STORED = ("id", "tool", "summary", "verdict", "reason", "rules", "handling", "proved_again")
_EVIDENCE = ("caller", "intent", "answered_by")
_VERDICT_STYLES = {"allow": "green", "warn": "yellow", "ask": "magenta", "block": "red"}
_LINE_STYLES = {
    "heading": "bold",
    "fact": "green",
    "seen": "cyan",
    "not": "yellow",
    "failed": "red",
    "test": "dim",
}


def configure(parser: argparse.ArgumentParser) -> None:
    calls.add_options(parser, "a shell command, quoted as one argument; a decision's id; or lesson-N")
    examples = f"{calls.EXAMPLES.format('explain')}  agel explain 17\n  agel explain lesson-3"
    parser.epilog = f"{examples}\n\nexit codes: 0 explained, 1 fault, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with calls.open_guard(journal=False) as guard:
        if lesson := re.fullmatch(r"lesson[- ](\d{1,18})", options.command or ""):
            return _explain_lesson(guard, int(lesson[1]), options)
        if (options.command or "").isdecimal():
            stored = guard.past_decision(int(options.command))
            fields = _STORED + _EVIDENCE if stored["caller"] else _STORED
            answer, explanation = {name: stored[name] for name in fields}, stored["explanation"]
        else:
            decision = calls.judge(guard, options)
            answer, explanation = calls.answer(decision), guard.explain(decision)
    if options.json:
        print(json.dumps({**answer, **explanation}))
    else:
        _show(answer, proof_text.lines(explanation))
    return 0


def _explain_lesson(guard: Guard, number: int, options: argparse.Namespace) -> int:
    if (lesson := guard.lessons.book.derivation(number)) is None:
        raise AgelError(f"There is no lesson {number}.")
    lines = (gate_text.visible(line.branches + line.text) for line in proof_text.derivation(lesson))
    print(json.dumps(lesson) if options.json else "\n".join(lines))
    return 0


def _show(answer: dict[str, Any], lines: Iterator[proof_text.Line]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    style = f"bold {_VERDICT_STYLES[answer['verdict']]}"
    reason = gate_text.visible(answer["reason"])
    headline = Text(gate_text.decision(answer) if "id" in answer else f"{answer['verdict']}: {reason}")
    start = headline.plain.index(answer["verdict"])
    headline.stylize(style, start, start + len(answer["verdict"]))
    console.print(headline)
    for line in lines:
        text = Text.assemble(
            (line.branches, "dim"), (gate_text.visible(line.text), _LINE_STYLES.get(line.kind, ""))
        )
        console.print(text.append(f"  {line.source}", "dim") if line.source else text)
