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
    text: str  # it may hold secrets, and is never stored
    similar_files: list[str]

    @property
    def may_be_refusal(self) -> bool:
        lowered = self.text.lower() if self.status == "failed" else ""
        return bool(lowered) and any(sign in lowered for sign in _signs("refusing"))

    def for_rules(self, decision: Decision) -> list[Any]:
        """The lines with a sign in them, and a failure's last. Half a secret no longer looks like one, so
        each is redacted before it is cut."""
        lowered, lines = self.text.lower(), [line.strip() for line in self.text.strip().splitlines()]
        signs = [sign for sign in _signs("any") if sign in lowered] if lowered else []
        telling = [line for line in lines if any(sign in line.lower() for sign in signs)] if signs else []
        telling = [*telling[-_MOST_LINES:], *(lines[-1:] if self.status == "failed" else ())]
        safe = [redact(decision.hide_secrets(line))[:_LONGEST_LINE] for line in dict.fromkeys(telling)]
        return [self.status, self.exit_code, safe, clean(self.similar_files)]


def result_of(outcome: Outcome) -> Result:
    text = outcome.error or outcome.output
    if len(text) > 2 * _SCANNED:  # whole lines only
        text = text[:_SCANNED].rpartition("\n")[0] + "\n" + text[-_SCANNED:].partition("\n")[2]
    status = "failed" if outcome.error or outcome.exit_code else "ok"
    return Result(status, outcome.exit_code or 0, text, outcome.similar_files)


@cache
def _signs(which: str) -> list[str]:
    return list(bridge.call("signs", "all_signs", which))
