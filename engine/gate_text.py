"""What the model and the person are told. Nothing meant for the model says how to switch the guard off."""

from collections.abc import Mapping
from typing import Any

from .store import Row

NO_WAY_ROUND = "Do not try to get the same effect another way."
SHOWN_HOLDS = 5
LONGEST_EXCERPT = 200
PROVED_AGAIN = "That was the verdict then. What follows is worked out under today's rules, and may differ."


def call(row: Mapping[str, Any]) -> str:
    """A call on one line, with nothing in it that could move a terminal's cursor or hide its neighbours."""
    text = row["summary"] if row["tool"] == "terminal" else f"{row['tool']} {row['summary']}".rstrip()
    return visible(text)


def entry(row: Row) -> str:
    """A hold or a grant, as an item of a list."""
    return f"{row['id']}: `{call(row)}` — {visible(row['reason'])}"


def visible(text: str) -> str:
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def excerpt(content: str) -> str:
    more = "…" * (len(content) > LONGEST_EXCERPT)
    return f" (writes: {visible(content[:LONGEST_EXCERPT])}{more})" if content else ""


def problems_found(problems: list[str]) -> str:
    return "\n".join(f"AGEL-Comp has a problem: {visible(problem)}" for problem in problems)


def blocked(reason: str, decision_id: int | None) -> str:
    number = f" (decision {decision_id})" if decision_id else ""
    return f"AGEL-Comp blocked this call{number}. {reason} {NO_WAY_ROUND}"


def held(reason: str, hold_id: int) -> str:
    return (
        f"AGEL-Comp held this call as {hold_id}: it needs a person's approval, and did not run. {reason} "
        f"{NO_WAY_ROUND} Carry on with other work, and tell the user, who can send /agel approve {hold_id}."
    )


def denied(reason: str, hold_id: int) -> str:
    return f"AGEL-Comp refused this call: a person said no to it (hold {hold_id}). {reason} {NO_WAY_ROUND}"


def not_held(reason: str, cause: str | None) -> str:
    return (
        f"AGEL-Comp refused this call: it needs a person's approval, and could not be held for one. "
        f"{reason} {cause} {NO_WAY_ROUND}"
    )


def stopped_in_room(ruling: Row) -> str:
    evidence = f"in room {ruling['room']} (evidence {ruling['evidence_id']})"
    approval = ruling["approval"]
    if approval is None or approval["state"] == "denied":
        refusal = approval["path"] if approval else NO_WAY_ROUND
        return f"AGEL-Comp blocked this call {evidence}. {ruling['reason']} {refusal}"
    return (
        f"AGEL-Comp held this call {evidence}, and it did not run. {ruling['reason']} {NO_WAY_ROUND} "
        f"Tell the user that a person of that room can approve its hold {approval['hold']} on the review "
        f"page. The call may then be made again, once."
    )


def warning_from_room(ruling: Row) -> str:
    return (
        f"AGEL-Comp warning from room {ruling['room']} (evidence {ruling['evidence_id']}): {ruling['reason']}"
    )


def held_in_room(ruling: Row) -> str:
    hold = f"{ruling['approval']['hold']} in room {ruling['room']}"
    return visible(f"AGEL-Comp is holding {hold}, which only that room can approve: {ruling['reason']}")


def went_without(cause: str) -> str:
    return f"AGEL-Comp went by its local rules alone, as {visible(cause)}."


def judge_failed(cause: str) -> str:
    return (
        f"AGEL-Comp refused this call, as its remote judge gave no verdict: {visible(cause)}. "
        f"{NO_WAY_ROUND} Stop and tell the user, who can send /agel doctor."
    )


def question(summary: str, reason: str, hold_id: int | None) -> str:
    silence = f" With no answer, it is held as {hold_id}." if hold_id else ""
    return f"AGEL-Comp: {summary} — {visible(reason)}{silence}"


def warning(reason: str) -> str:
    return f"AGEL-Comp warning: {reason}"


def released(holds: list[Row]) -> str:
    return "\n".join(
        f"AGEL-Comp: a person approved held call {hold['id']}, so it may run once: {call(hold)}"
        for hold in holds
    )


def notice(holds: list[Row]) -> str:
    if not holds:
        return ""
    lines = ["AGEL-Comp is holding for your approval:"]
    lines += [f"  {entry(hold)}" for hold in holds[:SHOWN_HOLDS]]
    if len(holds) > SHOWN_HOLDS:
        lines.append(f"  and {len(holds) - SHOWN_HOLDS} more, which /agel status lists")
    number = holds[0]["id"] if len(holds) == 1 else "ID"
    lines.append(
        f"Answer with /agel approve {number} or /agel deny {number}; /agel why {number} shows the proof."
    )
    return "\n".join(lines)


def decision(row: Row) -> str:
    handling = f" ({row['handling']})" if row["handling"] else ""
    heading = f"Decision {row['id']}: {row['verdict']}{handling}: {call(row)}"
    parties = {
        "Asked by": row.get("caller"),
        "Intent": row.get("intent"),
        "Answered by": row.get("answered_by"),
    }
    evidence = [f"{label}: {visible(text)}" for label, text in parties.items() if text]
    return "\n".join(
        filter(None, [heading, *evidence, visible(row["reason"]), PROVED_AGAIN * row["proved_again"]])
    )
