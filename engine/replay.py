"""Call rows: JSON Lines of tool calls and of the person's words, judged in order."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .decision import Decision
from .errors import AgelError

if TYPE_CHECKING:
    from .guard import Guard

_FIELDS: dict[str, tuple[type, str]] = {
    "tool": (str, "text"),
    "user": (str, "text"),
    "cwd": (str, "text"),
    "args": (dict, "an object"),
    "remote": (bool, "true or false"),
}


def replay(guard: Guard, lines: Iterable[str]) -> Iterator[Decision]:
    return (decision for _, _, decision in replay_rows(guard, lines))


def replay_rows(guard: Guard, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any], Decision]]:
    """Each call's line number, row and decision."""
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")  # each of several joined files may have begun with one
        if not line.strip():
            continue
        row = _row(line, number)
        session = str(row["session"]) if "session" in row else None
        if "tool" in row:
            args, remote = row.get("args", {}), row.get("remote", False)
            decision = guard.check(row["tool"], args, cwd=row.get("cwd"), session=session, remote=remote)
            yield number, row, decision
            if "result" in row:
                guard.observe(decision, row["result"])
                guard.lessons.learner.settle()
        elif session:
            guard.hear(session, row["user"])


def _row(line: str, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise AgelError(f"line {number} is not JSON: {error}") from None
    row = {name: value for name, value in row.items() if value is not None} if isinstance(row, dict) else {}
    if "tool" not in row and "user" not in row:
        raise AgelError(f'line {number} needs to be an object with "tool" or "user"')
    for name, (kind, described) in _FIELDS.items():
        if name in row and not isinstance(row[name], kind):
            raise AgelError(f'line {number}: "{name}" must be {described}')
    return row
