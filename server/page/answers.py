"""What the buttons do. Each runs in one transaction, so nothing changes between the check and the answer."""

from collections.abc import Callable

from agel.engine.rules.review import Review
from agel.engine.store import Row

from .visit import Visit

DONE = {
    ("holds", "once"): "Approved. The call may run once, when it is tried again.",
    ("holds", "always"): "Approved until you revoke it, under Grants.",
    ("holds", "reject"): "Rejected. The agent is told so if it tries again.",
    ("grants", "revoke"): "Revoked. Such a call needs approval again.",
    ("queue", "accept"): "Accepted, and in force.",
    ("queue", "reject"): "Rejected. It will not be proposed again.",
    ("records", "accept"): "Accepted. The record is binding.",
    ("records", "reject"): "Rejected.",
    ("records", "withdraw"): "Withdrawn. The record no longer binds.",
}


def _hold(visit: Visit, number: int) -> None:
    room, answer = visit.room, visit.given["answer"]
    visit.require_seen(_among(room.journal.approvals.waiting(number, 1), number), f"Hold {number}")
    room.answer_hold(visit.viewer, number, approved=answer != "reject", always=answer == "always")


def _grant(visit: Visit, number: int) -> None:
    """Any person may revoke, since that only tightens."""
    visit.room.require_person(visit.viewer)
    visit.room.journal.approvals.revoke(number)


def _proposal(visit: Visit, number: int) -> None:
    visit.room.require_owner(visit.viewer)
    review = Review(visit.room.guard)
    visit.require_seen(_among(review.listed(), number), f"Proposal {number}")
    (review.accept if visit.given["answer"] == "accept" else review.reject)(number)


def _record(visit: Visit, number: int) -> None:
    visit.require_seen(visit.room.records.find(number), f"Record {number}")
    visit.room.settle_record(visit.viewer, number, accepted=visit.given["answer"] == "accept")


def _among(rows: list[Row], number: int) -> Row | None:
    return next((row for row in rows if row["id"] == number), None)


ANSWERS: dict[str, Callable[[Visit, int], None]] = {
    "holds": _hold,
    "grants": _grant,
    "queue": _proposal,
    "records": _record,
}
