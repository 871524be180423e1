"""The operator's own cases: `example/2` facts in rule files, and call rows with an `expect`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from agel.prolog import bridge

from ..decision import STOPPING, Decision
from ..errors import AgelError
from ..replay import replay_rows
from . import source

if TYPE_CHECKING:
    from ..guard import Guard

# Examples are judged here, as if the disk could not be seen, so that they mean the same on any day.
FOLDER = "~/project"
_MET_BY = {"allow": ("allow", "warn"), "flag": ("warn", *STOPPING), "stop": STOPPING}
_MET_BY |= {verdict: (verdict,) for verdict in ("warn", *STOPPING)}


class Case(NamedTuple):
    place: str
    expected: str
    decision: Decision

    @property
    def passed(self) -> bool:
        return self.decision.verdict in _MET_BY[self.expected]


def examples(guard: Guard) -> list[Case]:
    with bridge.lock:
        guard.refresh()
        return [
            Case(f"{file}:{line}", verdict, guard.consider(tool, dict(arguments), FOLDER, remote=True))
            for file, line, verdict, tool, arguments in bridge.call("examples", "examples")
        ]


def in_rule_file(guard: Guard, file: Path) -> list[Case]:
    """With the file in force, wherever it is."""
    operator = guard.rules.operator
    with bridge.lock, operator.trying(file, source.read(file)):
        found = examples(guard)
    own = f"{operator.path(file.name)}:"
    return [
        case._replace(place=case.place.replace(own, f"{file}:"))
        for case in found
        if case.place.startswith(own)
    ]


def call_rows(guard: Guard, file: Path) -> Iterator[Case]:
    try:
        for line, row, decision in replay_rows(guard, source.read(file).split("\n")):
            if (expected := _expected(row, line)) is not None:
                yield Case(f"{file}:{line}", expected, decision)
    except AgelError as error:
        raise AgelError(str(error) if str(error).startswith(str(file)) else f"{file}: {error}") from None


def _expected(row: dict[str, Any], line: int) -> str | None:
    if "expect" not in row:
        return None
    if (expected := str(row["expect"]).strip().lower()) not in _MET_BY:
        raise AgelError(
            f'line {line}: "expect" is {json.dumps(row["expect"])}, and not one of {", ".join(_MET_BY)}'
        )
    return expected
