"""`agel rules test` and `agel rules try`."""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from agel.engine import gate_text
from agel.engine.errors import AgelError
from agel.engine.store import Row

from . import calls
from .log import count

if TYPE_CHECKING:
    from agel.engine import Guard
    from agel.engine.rules.preview import Preview

LAST_CALLS = 10_000


def configure_test(parser: argparse.ArgumentParser) -> None:
    about = "call rows with `expect`, or a rule file with examples (default: all in your rules folder)"
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=about)


def run_test(options: argparse.Namespace) -> int:
    with calls.open_guard(journal=False) as guard:
        from agel.engine.rules import examples

        cases = [] if options.files else examples.examples(guard)
        for file in options.files or sorted(guard.home.rules.glob("*.[jJ][sS][oO][nN][lL]")):
            cases += (
                examples.in_rule_file(guard, file)
                if file.suffix.lower() == ".pl"
                else examples.call_rows(guard, file)
            )
        is_broken = bool(guard.rules.problems)
    if not cases:
        raise AgelError('there are no cases; add one to a rule file, as in: example(block, "sudo rm a.txt").')
    for case in cases:
        if options.json:
            print(
                json.dumps(
                    {"place": case.place, "expected": case.expected, "passed": case.passed}
                    | calls.answer(case.decision)
                )
            )
        elif not case.passed:
            print(f"{case.place}: expected {case.expected}, got {calls.headline(case.decision)}")
    failed = sum(not case.passed for case in cases)
    if not options.json:
        print(f"{len(cases) - failed} passed, {failed} failed")
    return int(bool(failed) or is_broken)


def configure_try(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="a rule file; it stands in for any of yours with the same name"
    )
    add_last(parser)


def add_last(parser: argparse.ArgumentParser) -> None:
    about = f"how many past calls to judge again (default: {LAST_CALLS})"
    parser.add_argument("--last", type=count, default=LAST_CALLS, metavar="N", help=about)


def run_try(options: argparse.Namespace) -> int:
    with calls.open_guard(journal=False) as guard:
        from agel.engine.rules import source

        text = source.read(options.file)
        past = preview(guard, options)
        changes = past.changes(options.file, text)
    print(
        *(map(json.dumps, changes) if options.json else described(changes, len(past.calls))),
        sep="\n",
        end="\n" * bool(changes or not options.json),
    )
    return 0


def preview(guard: Guard, options: argparse.Namespace) -> Preview:
    from rich.console import Console
    from rich.progress import track

    from agel.engine.rules.preview import Preview

    def with_progress(rows: list[Row]) -> Iterable[Row]:
        return (
            track(rows, "Judging", console=Console(stderr=True), transient=True)
            if sys.stderr.isatty()
            else rows
        )

    return Preview(guard, options.last, with_progress)


def described(changes: list[Row], judged: int, most: int | None = None) -> list[str]:
    lines = [
        f"{row['id']:>6}  {row['before']} -> {row['after']}  {gate_text.call(row)[:100]}"
        for row in changes[:most]
    ]
    return [*lines, f"{len(changes)} of {judged} past verdicts would change."]
