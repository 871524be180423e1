"""Running clingo quietly, and against the clock."""

import threading
import time
from collections.abc import Generator, Sequence
from functools import cache
from pathlib import Path

import clingo


class OutOfTime(Exception):
    pass


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises `OutOfTime` when none do."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise OutOfTime
        return min(seconds, threading.TIMEOUT_MAX)


@cache
def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def ground(programs: Sequence[str], *options: str) -> clingo.Control:
    control = clingo.Control(["--warn=none", *options])
    for program in programs:
        control.add(program)
    control.ground([("base", [])])
    return control


def models(
    control: clingo.Control, deadline: Deadline, assumptions: Sequence[int] = ()
) -> Generator[clingo.Model]:
    alarm = threading.Timer(deadline.left(), control.interrupt)
    alarm.daemon = True
    alarm.start()
    try:
        with control.solve(assumptions=assumptions, yield_=True) as handle:
            yield from handle
            if handle.get().interrupted:
                raise OutOfTime
    finally:
        alarm.cancel()


def numbered(control: clingo.Control, name: str) -> dict[int, int]:
    """The solver's literal for each atom `name(N)`."""
    atoms = control.symbolic_atoms.by_signature(name, 1)
    return {atom.symbol.arguments[0].number: atom.literal for atom in atoms}
