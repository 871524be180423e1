"""What each page shows. Verdicts wait while this runs, so long work is bounded, or pauses to let them by."""

import asyncio
from collections.abc import Awaitable, Callable

from agel.engine.errors import AgelError
from agel.engine.rules.preview import Preview
from agel.engine.rules.review import Review
from agel.engine.store import Row
from agel.engine.team.room import Room

from .visit import Visit

PAGE = 25  # rows
HOLDS_A_PAGE = 10
SEARCHED_AT_ONCE = 1_000  # decisions
MOST_SEARCHED = 50_000
PREVIEWED_CALLS = 200
PREVIEW_SECONDS = 0.04  # for each of its two sides


def counts(room: Room) -> dict[str, int]:
    """What waits for a person, by tab."""
    return {
        "holds": room.journal.approvals.count_waiting(),
        "queue": len(Review(room.guard).listed()),
        "records": len(room.records.all("draft")),
    }


async def _holds(visit: Visit) -> Row:
    holds = visit.room.journal.approvals.waiting(visit.number("start") or 0, HOLDS_A_PAGE + 1)
    return _paged(holds, HOLDS_A_PAGE) | {"decision_of": visit.room.journal.find}


async def _grants(visit: Visit) -> Row:
    grants = _from_start(visit, visit.room.journal.approvals.grants())
    return _paged(grants) | {"decision_of": visit.room.journal.find}


async def _decisions(visit: Visit) -> Row:
    history, verdict = visit.room.journal.history, visit.given.get("verdict", "")
    oldest, newest = history.span()
    start = min(newest, visit.number("start") or newest)
    end = max(oldest - 1, start - MOST_SEARCHED)
    rows: list[Row] = []
    for top in range(start, end, -SEARCHED_AT_ONCE):
        rows += history.search(top - SEARCHED_AT_ONCE, top, verdict, visit.sought, PAGE + 1 - len(rows))
        if len(rows) > PAGE:
            return _paged(rows)
        await asyncio.sleep(0)
    return {"rows": rows, "next": end if end >= oldest else None}


def _decision(visit: Visit, number: int) -> Row:
    if not visit.room.journal.find(number):
        raise AgelError(f"There is no decision {number}; it may have been pruned.")
    return {"decision": visit.room.guard.past_decision(number)}


async def _lessons(visit: Visit) -> Row:
    book = visit.room.guard.lessons.book
    visit.room.guard.refresh()
    return _paged(book.shelf.search(visit.number("start"), visit.sought, PAGE + 1)) | {"book": book}


async def _queue(visit: Visit) -> Row:
    review, answers = Review(visit.room.guard), []
    for answer in review.answers():
        answers.append(answer)
        await asyncio.sleep(0)
    review.propose_exceptions(answers)
    return _paged(_from_start(visit, review.listed()))


def _proposal(visit: Visit, number: int) -> Row:
    review = Review(visit.room.guard)
    proposal = review.find(number)
    past = Preview(visit.room.guard, PREVIEWED_CALLS, seconds=PREVIEW_SECONDS)
    try:
        changes, fault = review.changes(proposal, past), None
    except AgelError as error:
        changes, fault = [], str(error)
    return {"proposal": proposal, "changes": changes[::-1], "fault": fault, "judged": len(past.calls)}


async def _records(visit: Visit) -> Row:
    state = visit.given.get("state", "draft")
    return _paged(_from_start(visit, visit.room.records.all(state))) | {"state": state}


def _record(visit: Visit, number: int) -> Row:
    return {"record": visit.room.records.find(number)}


def _from_start(visit: Visit, rows: list[Row]) -> list[Row]:
    """Newest first."""
    start = visit.number("start")
    return [row for row in reversed(rows) if not start or row["id"] <= start]


def _paged(rows: list[Row], size: int = PAGE) -> Row:
    return {"rows": rows[:size], "next": rows[size]["id"] if rows[size:] else None}


LISTS: dict[str, Callable[[Visit], Awaitable[Row]]] = {
    "holds": _holds,
    "grants": _grants,
    "decisions": _decisions,
    "lessons": _lessons,
    "queue": _queue,
    "records": _records,
}
ITEMS: dict[str, tuple[str, Callable[[Visit, int], Row]]] = {
    "decisions": ("decision", _decision),
    "queue": ("proposal", _proposal),
    "records": ("record", _record),
}
