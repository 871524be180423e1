"""`agel induce`: the guard's learner, on a task in Popper's three files."""

import argparse
import json
import os
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from agel.engine.errors import AgelError

if TYPE_CHECKING:
    from agel.ilp import Clause, Literal, Result

FAULT = 1
INCOMPLETE = 3
INTERRUPTED = 130
SECONDS_BETWEEN_LINES = 2
GRACE = 1  # seconds past the timeout for the search to end by itself


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="holds bk.pl, bias.pl and exs.pl; bk.pl is run")
    parser.add_argument("--noisy", action="store_true", help="allow errors, each at the cost of one literal")
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=600.0,
        metavar="S",
        help="print the best program so far after S seconds (default: 600)",
    )
    parser.epilog = """exit codes:
  0    the program gets every example right or, with --noisy, is better than none
  1    a fault, such as an error in a file
  2    bad usage
  3    no such program was found; the best one, if any, is printed
  130  interrupted; the best program so far is printed"""


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a number of seconds above 0")


class Narrator:
    """Progress, as lines on standard error."""

    def __init__(self) -> None:
        self.best: Result | None = None
        self._start = self._last = time.monotonic()
        self._length = 0

    def say(self, message: str) -> None:
        self._last = time.monotonic()
        print(f"{self._last - self._start:6.1f} s  {message}", file=sys.stderr)

    def searching(self, length: int, tested: int) -> None:
        if length != self._length or time.monotonic() - self._last > SECONDS_BETWEEN_LINES:
            self._length = length
            self.say(f"trying bodies of length {length}; {tested:,} tested")

    def improved(self, result: Result) -> None:
        self.best = result
        self.say(f"best so far: {_score(result)}")

    def warn(self, message: str) -> None:
        self.say(f"warning: {message}")


def run(options: argparse.Namespace) -> int:
    narrator = Narrator()
    try:
        search = _start(options, narrator)
        return _report(search.result(min(options.timeout + GRACE, threading.TIMEOUT_MAX)), options, narrator)
    except TimeoutError:
        if narrator.best:
            _leave(_report(narrator.best, options, narrator))
        print("agel: out of time before any program; bk.pl or bias.pl may not end", file=sys.stderr)
        _leave(FAULT)
    except KeyboardInterrupt:
        if narrator.best:
            _report(narrator.best, options, narrator)
        _leave(INTERRUPTED)


def _start(options: argparse.Namespace, narrator: Narrator) -> Future[Result]:
    """In a thread, since neither a clock nor Ctrl-C gets through to every step of Prolog or clingo."""
    from agel.ilp import TaskError
    from agel.ilp.task import induce_from_folder

    outcome: Future[Result] = Future()

    def search() -> None:
        try:
            outcome.set_result(
                induce_from_folder(
                    options.folder, noisy=options.noisy, seconds=options.timeout, progress=narrator
                )
            )
        except Exception as error:
            outcome.set_exception(AgelError(str(error)) if isinstance(error, TaskError | OSError) else error)

    threading.Thread(target=search).start()
    return outcome


def _leave(code: int) -> NoReturn:
    """Exit without waiting for the search."""
    try:
        sys.stdout.flush()
    finally:
        os._exit(code)


def _report(result: Result, options: argparse.Namespace, narrator: Narrator) -> int:
    if result.program:
        narrator.say(f"{_score(result)}; {'proved' if result.optimal else 'not proved'} optimal")
    else:
        narrator.say("no program within the bias fits" if result.optimal else "no program found")
    if result.optimal and result.false_negatives and not options.noisy:
        narrator.say("to cover every positive, widen the bias; if labels may be wrong, try --noisy")
    _print(result, options)
    return 0 if result.program and (options.noisy or not result.false_negatives) else INCOMPLETE


def _score(result: Result) -> str:
    errors = f"{result.false_negatives} positives missed, {result.false_positives} negatives covered"
    return f"{result.size} literals, {errors}"


def _print(result: Result, options: argparse.Namespace) -> None:
    program = [_clause(clause) for clause in result.program]
    if options.json:
        print(json.dumps({**vars(result), "program": program, "size": result.size}))
    elif program:
        print(*program, sep="\n")


def _clause(clause: Clause) -> str:
    uses = [v for literal in (clause.head, *clause.body) for v in literal.variables]
    repeated = sorted({v for v in uses if uses.count(v) > 1})
    names = {v: chr(ord("A") + n % 26) + str(n // 26 or "") for n, v in enumerate(repeated)}

    def spell(literal: Literal) -> str:
        name = literal.name  # ASP's names are Prolog's too, unless they start with _ or hold a prime
        if name[0] == "_" or "'" in name:
            name = "'" + name.replace("'", "''") + "'"
        return f"{name}({', '.join(names.get(v, '_') for v in literal.variables)})"

    return f"{spell(clause.head)} :- {', '.join(map(spell, clause.body))}."
