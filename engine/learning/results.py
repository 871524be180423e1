"""A call's result, cut down to what prolog/failures.pl needs."""

from functools import cache
from typing import Any, NamedTuple

from agel.prolog import bridge
from agel.prolog.text import clean

from ..decision import Decision
from ..outcome import Outcome
from ..redact import redact

_MOST_LINES = 20
_LONGEST_LINE = 300
_SCANNED = 4_000  # characters, at each end of a result


class Result(NamedTuple):
    status: str  # `ok` or `failed`
    exit_code: int
    lines: list[str]  # those with a sign in them; they may hold secrets
    last_line: str
    similar_files: list[str]

    @property
    def is_telling(self) -> bool:
        """Whether the next call should wait for what this teaches. A failing script or test need not."""
        return any(sign in line.lower() for line in self.lines for sign in _signs("teaching"))

    def for_rules(self, decision: Decision) -> list[Any]:
        """Lines are redacted before they are cut, since half a secret no longer looks like one."""
        lines = dict.fromkeys([*self.lines, *filter(None, [self.last_line])])
        safe = [redact(decision.hide_secrets(line))[:_LONGEST_LINE] for line in lines]
        return [self.status, self.exit_code, safe, clean(self.similar_files)]


def result_of(outcome: Outcome) -> Result:
    text, has_failed = outcome.error or outcome.output, bool(outcome.error or outcome.exit_code)
    if len(text) > 2 * _SCANNED:  # whole lines only
        start, end = text[:_SCANNED].rpartition("\n")[0], text[-_SCANNED:].partition("\n")[2]
        text = f"{start}\n{end}"
    lowered = text.lower()
    signs = [sign for sign in _signs("any") if sign in lowered] if text else []
    lines = (
        [line.strip() for line in text.splitlines() if any(sign in line.lower() for sign in signs)]
        if signs
        else []
    )
    last_line = text.rstrip().rpartition("\n")[2].strip() if has_failed else ""
    return Result(
        "failed" if has_failed else "ok",
        outcome.exit_code or 0,
        lines[-_MOST_LINES:],
        last_line,
        outcome.similar_files,
    )


@cache
def _signs(which: str) -> list[str]:
    return list(bridge.call("signs", "all_signs", which))
