"""`prove`: whether a head or a pure goal holds, and why."""

import re
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge
from agel.prolog.text import clean

from .. import proof_text, proofs
from ..decision import STOPPING
from ..errors import AgelError
from ..redact import redact
from ..store import Row
from .catalog import Catalog
from .citations import cited

if TYPE_CHECKING:
    from ..guard import Guard

LONGEST_GOAL = 10_000
_SIMPLE_HEAD = re.compile(
    r"(block_read|block_write|block_exec|requires_approval|contains_secrets)\s*\((.*)\)", re.DOTALL
)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*\"""", re.DOTALL)
_VARIABLE = re.compile(r"[A-Z_]\w?|")


def prove(guard: Guard, head: str, cwd: str | None, remote: bool) -> Row:
    """The caller holds the bridge's lock."""
    head = clean(head).strip().removeprefix("?-").removesuffix(".").strip()
    if len(head) > LONGEST_GOAL:
        raise AgelError(f"A goal may have at most {LONGEST_GOAL:,} characters.")
    if simple := _SIMPLE_HEAD.fullmatch(head):
        return _would_stop(guard, simple[1], _argument(guard, simple[2].strip()), cwd, remote)
    solutions, steps = _solve(guard, head, remote)
    answers = [{name: proofs.written(value, redact) for name, value in solution} for solution in solutions]
    proof = proof_text.steps([proofs.step_of(step, redact) for step in steps])
    return {
        "result": bool(solutions),
        "answers": list({repr(answer): answer for answer in answers if answer}.values()),
        "proof": proof,
    }


def _solve(guard: Guard, goal: str, remote: bool = True) -> list[Any]:
    answer = bridge.call_looking(guard.scene(remote=remote).look, "proof", "solve", goal)
    if isinstance(answer, str):
        raise AgelError(f"That goal was refused: {redact(answer)}")
    return list(answer)


def _argument(guard: Guard, written: str) -> str:
    """A path or a command needs no quotes, and is only ever text."""
    if _VARIABLE.fullmatch(written):
        raise AgelError("Name a path or a command, as in block_exec(rm -rf /srv/data).")
    return str(_solve(guard, f"Text = {written}")[0][0][0][1]) if _QUOTED.fullmatch(written) else written


def _would_stop(guard: Guard, form: str, target: str, cwd: str | None, remote: bool) -> Row:
    calls: dict[str, list[tuple[str, dict[str, str]]]] = {
        "block_read": [("read_file", {"path": target})],
        "block_write": [("write_file", {"path": target})],
        "block_exec": [("terminal", {"command": target})],
    }
    either = calls["block_exec"] + (calls["block_read"] if " " not in target or target[0] in "/~" else [])
    tried = calls.get(form) or (calls["block_read"] if form == "contains_secrets" else either)
    for tool, arguments in tried:
        if (decision := guard.consider(tool, arguments, cwd, remote=remote)).verdict in STOPPING:
            break
    explanation = guard.explain(decision)
    holds = decision.verdict in STOPPING
    if form == "contains_secrets":
        holds = holds and not {"reads_secret", "requires_approval", "imported", "project"}.isdisjoint(
            decision.rules
        )
    matched = next(filter(None, map(Catalog(guard).find, cited(decision, explanation, guard.home))), None)
    return {
        "result": holds,
        "verdict": decision.verdict,
        "reason": decision.reason,
        "rule": matched and matched | {"clause": redact(str(matched["clause"]))},
        "proof": proof_text.plain(explanation),
    }
