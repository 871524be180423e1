"""Reading a tool's result, in the shapes that Hermes gives it."""

import json
from typing import Any, NamedTuple

_ENVELOPE = 32  # Hermes trims white space off a command's output
_BOOKKEEPING = ("exit_code", "exit_code_meaning", "status", "guard_warning")


class Outcome(NamedTuple):
    ran: bool
    complete: bool  # it succeeded, and its output is whole
    exit_code: int | None
    error: str
    output: str
    size: int  # of the output in bytes, at most
    similar_files: list[str]
    is_pending: bool  # it waits for approval, or runs on in the background
    fields: dict[str, Any]
    unparsed: object  # the result, if it is not a JSON object

    def text(self) -> str:
        """All that the model is shown, with the name of each field before its value."""
        lines, waiting = [], [("", self.unparsed), *self.fields.items()]
        for name, value in waiting:
            if isinstance(value, dict):
                waiting += value.items()
            elif isinstance(value, list):
                waiting += [(name, item) for item in value]
            elif value and not isinstance(value, bool) and name not in _BOOKKEEPING:
                lines.append(f"{name}: {value}")
        return "\n".join(lines)


def outcome_of(result: object) -> Outcome:
    fields = fields_of(result)
    exit_code = fields.get("exit_code")
    exit_code = exit_code if isinstance(exit_code, int) and abs(exit_code) < 2**31 else None
    error = str(fields.get("error") or (fields.get("output") or "" if exit_code else ""))
    ran = fields.get("status") not in ("blocked", "pending_approval")
    output = fields["output"] if isinstance(fields.get("output"), str) else ""
    size = len(output.encode(errors="replace")) + _ENVELOPE
    similar = (
        [str(name) for name in fields["similar_files"]]
        if isinstance(fields.get("similar_files"), list)
        else []
    )
    is_pending = fields.get("status") == "pending_approval" or "pid" in fields
    return Outcome(
        ran,
        not (error or exit_code or fields.get("truncated")),
        exit_code,
        error,
        output,
        size,
        similar,
        is_pending,
        fields,
        None if fields else result,
    )


def fields_of(result: object) -> dict[str, Any]:
    if isinstance(result, str):
        try:
            result, _ = json.JSONDecoder().raw_decode(result)  # Hermes appends hints to some results
        except ValueError, RecursionError:
            return {}
    return result if isinstance(result, dict) else {}
