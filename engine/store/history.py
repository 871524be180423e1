"""Queries over past decisions and what conversations remember."""

import json
import time
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any, Literal

from peewee import Database, fn

from agel.engine.decision import STOPPING

from .database import Store
from .models import Decision, Memory
from .row import Row
from .team_models import Inquiry

Handling = Literal["held", "approved", "denied", "monitored"]

KEPT_ROWS = 50_000
EVIDENCE_SECONDS = 365 * 24 * 60 * 60  # what a room was asked is kept by age, not by number
PRUNED_AT_ONCE = 256
LARGEST_ID = 2**63 - 1


class History:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, row: Row) -> int:
        return self._store.insert(Decision, row)

    def add_batch(self, decisions: list[Row], outcomes: list[Row]) -> None:
        """Add new decisions, and the outcomes of those that are stored already."""
        with self._store.writing(durable=False) as database:
            for outcome in outcomes:
                # Some model providers use a call id again; the latest is the one that ran.
                latest = Decision.select(fn.MAX(Decision.id)).where(Decision.call_id == outcome["call_id"])
                Decision.update(outcome).where(Decision.id == latest).execute(database)
            for decision in decisions:
                self.add(decision)

    def add_memories(
        self, conversation: str, facts: Sequence[Sequence[object]], *, durable: bool = False
    ) -> int:
        with self._store.writing(durable=durable) as database:
            return int(Memory.insert(conversation=conversation, facts=facts).execute(database))

    def mark(self, decision_id: int, handling: Handling) -> None:
        with self._store.writing() as database:
            mark(database, decision_id, handling)

    def prune(self) -> None:
        """Drop a few of the oldest rows beyond the limit. The newest stays, so no id is used twice."""
        with self._store.writing(durable=False) as database:
            last = {
                table: table.select(fn.MAX(table.id)).scalar(database) or 0 for table in (Decision, Memory)
            }
            long_ago = time.time() - EVIDENCE_SECONDS
            outdated: list[tuple[Any, Any]] = [
                (Memory, Memory.id <= last[Memory] - KEPT_ROWS),
                (Decision, Decision.caller.is_null() & (Decision.id <= last[Decision] - KEPT_ROWS)),
                (
                    Decision,
                    (Decision.at < long_ago) & (Decision.caller > "") & (Decision.id < last[Decision]),
                ),
                (Inquiry, Inquiry.at < long_ago),
            ]
            for table, is_old in outdated:
                table.delete().where(
                    table.id.in_(table.select(table.id).where(is_old).limit(PRUNED_AT_ONCE))
                ).execute(database)

    def find(self, decision_id: int) -> Row | None:
        if not 0 < decision_id <= LARGEST_ID:
            return None
        return next(iter(self._store.rows(Decision.select().where(Decision.id == decision_id))), None)

    def recent(self, limit: int, *, stopped: bool = False, session: str | None = None) -> list[Row]:
        """The latest decisions, newest first."""
        query = (
            Decision.select().order_by(Decision.at.desc(), Decision.id.desc()).limit(min(limit, KEPT_ROWS))
        )
        if stopped:
            query = query.where(Decision.verdict.in_(STOPPING))
        if session is not None:
            query = query.where(Decision.session == session)
        return self._store.rows(query)

    def span(self) -> tuple[int, int]:
        """The first id and the last."""
        ends = self._store.tuples("SELECT (SELECT MIN(id) FROM decisions), (SELECT MAX(id) FROM decisions)")
        return ends[0] if ends and ends[0][0] else (1, 0)

    def search(self, after: int, last: int, verdict: str, text: str, limit: int) -> list[Row]:
        """Within a range of ids, newest first, and without facts or proofs. An empty filter passes all."""
        columns = Decision.id, Decision.at, Decision.tool, Decision.summary, Decision.verdict
        query = Decision.select(*columns, Decision.handling, Decision.caller)
        query = query.where(Decision.id > after, Decision.id <= last)
        if verdict:
            query = query.where(Decision.verdict == verdict)
        if text:
            searched = Decision.tool, Decision.summary, Decision.reason, Decision.caller
            query = query.where(reduce(or_, (column.contains(text) for column in searched)))
        return self._store.rows(query.order_by(Decision.id.desc()).limit(limit))

    def calls(self, limit: int) -> list[Row]:
        """The latest decisions, newest first, with no more than it takes to judge them again."""
        query = Decision.select(Decision.id, Decision.at, Decision.tool, Decision.summary, Decision.facts)
        return self._store.rows(query.order_by(Decision.at.desc()).limit(min(limit, KEPT_ROWS)))

    def counts(self, since: float) -> dict[str, int]:
        query = Decision.select(Decision.verdict, fn.COUNT(Decision.id).alias("count"))
        rows = self._store.rows(query.where(Decision.at >= since).group_by(Decision.verdict))
        return {row["verdict"]: row["count"] for row in rows}

    def stops(self, *, since: float = 0, rule: str | None = None) -> dict[str, int]:
        """How many calls were stopped, and how many of those a person then let run."""
        is_stop = (Decision.cited > "") & (Decision.at >= since) if since else Decision.cited > ""
        by_rule = [Decision.cited.contains(f" {rule} ")] if rule else []
        query = Decision.select(
            Decision.handling,
            fn.COUNT(Decision.id).alias("calls"),
            fn.COUNT(Decision.key.distinct()).alias("keys"),
        )
        rows = {
            row["handling"]: row
            for row in self._store.rows(query.where(is_stop, *by_rule).group_by(Decision.handling))
        }
        overruled = rows["approved"]["keys"] if "approved" in rows else 0  # a hold and its retry are one
        stopped = sum(
            row["calls"] for handling, row in rows.items() if handling not in ("monitored", "approved")
        )
        return {"stopped": stopped + overruled, "overruled": overruled}

    def answered(self, limit: int) -> list[Row]:
        """The latest calls that a person refused, or approved and that then ran."""
        is_answered = (Decision.handling == "denied") | (Decision.handling == "approved") & Decision.ran
        query = Decision.select(Decision.id, Decision.facts, Decision.handling).where(
            Decision.cited > "", is_answered
        )
        return self._store.rows(query.order_by(Decision.id.desc()).limit(limit))

    def memories(self, conversation: str) -> list[tuple[str, str]]:
        query = Memory.select(Memory.facts).where(Memory.conversation == conversation).order_by(Memory.id)
        return [(kind, value) for row in self._store.rows(query) for kind, value in row["facts"]]

    def memories_after(self, conversation: str, number: int) -> dict[int, Any]:
        """By their numbers. Each governed decision asks, and building the query would triple its time."""
        query = "SELECT id, facts FROM memories WHERE conversation = ? AND id > ? ORDER BY id"
        return {key: json.loads(facts) for key, facts in self._store.tuples(query, [conversation, number])}

    def latest_rememberers(self, prefix: str, limit: int) -> list[str]:
        """The names with this prefix that memories are filed under, newest first."""
        query = Memory.select(Memory.conversation).where(Memory.conversation.startswith(prefix))
        query = query.group_by(Memory.conversation).order_by(fn.MAX(Memory.id).desc()).limit(limit)
        return [row["conversation"] for row in self._store.rows(query)]


def mark(database: Database, decision_id: int, handling: Handling, by: str | None = None) -> None:
    """Note what became of a decision to stop."""
    Decision.update(handling=handling, answered_by=by).where(Decision.id == decision_id).execute(database)
