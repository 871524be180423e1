"""Reading a tool's result, in the shapes that Hermes gives it."""

import json
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    ran: bool
    complete: bool  # it succeeded, and its output is whole
    exit_code: int | None
    error: str


def outcome_of(result: object) -> Outcome:
    fields = fields_of(result)
    exit_code = fields.get("exit_code")
    exit_code = exit_code if isinstance(exit_code, int) and abs(exit_code) < 2**31 else None
    error = str(fields.get("error") or (fields.get("output") or "" if exit_code else ""))
    ran = fields.get("status") not in ("blocked", "pending_approval")
    return Outcome(ran, not (error or exit_code or fields.get("truncated")), exit_code, error)


def fields_of(result: object) -> dict[str, Any]:
    if isinstance(result, str):
        try:
            result, _ = json.JSONDecoder().raw_decode(result)  # Hermes appends hints to some results
        except (ValueError, RecursionError):
            return {}
    return result if isinstance(result, dict) else {}
