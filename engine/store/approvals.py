"""Holds and standing grants. Each change is one transaction, so processes cannot race.

A hold is `waiting` until a person makes it `approved` or `denied`. It is gone once it is used or expires.
"""

import time
from collections.abc import Collection
from typing import Any

from peewee import Database, fn

from agel.engine.decision import Record
from agel.engine.errors import AgelError

from .database import Store
from .history import Handling, History, mark
from .models import Grant, Hold
from .row import Row

HOLD_SECONDS = 24 * 60 * 60


class Approvals:
    def __init__(self, store: Store) -> None:
        self._store = store

    def attempt(self, decision_id: int, key: str, record: Record) -> Row:
        """Meet a call that needs a person: use up its approval, or start or join its hold.

        Returns the hold as the call found it. Only one attempt ever finds it `approved`.
        """
        now = time.time()
        with self._store.writing() as database:
            Hold.delete().where(Hold.expires <= now).execute(database)
            hold = _first(database, Hold.select().where(Hold.key == key))
            if hold is None:
                hold = {"id": decision_id, "key": key, "state": "waiting", "expires": now + HOLD_SECONDS}
                hold |= {**_description(dict(record)), "session": record["session"]}
                Hold.insert(hold).execute(database)
            elif hold["state"] == "approved":
                Hold.delete().where(Hold.key == key).execute(database)
            else:
                session = hold["session"] if _is_bound(hold) else record["session"]
                joined = Hold.update(attempts=Hold.attempts + 1, session=session)
                joined.where(Hold.key == key).execute(database)
            mark(
                database,
                decision_id,
                "held" if hold["state"] == "waiting" else hold["state"],
                hold.get("answered_by"),
            )
        return hold

    def settle(self, decision_id: int, key: str, *, approved: bool) -> None:
        """A person answered Hermes's own prompt, so there is nothing left to hold."""
        with self._store.writing() as database:
            Hold.delete().where(Hold.key == key).execute(database)
            mark(database, decision_id, "approved" if approved else "denied")

    def approve(self, hold_id: int, *, always: bool = False, by: str | None = None) -> Row:
        key = self._key_of(hold_id)
        with self._store.writing() as database:
            hold = _answer(database, hold_id, key, "approved", by)
            if always:
                grant = {"id": hold["id"], "key": key, **_description(hold), "at": time.time()}
                Grant.insert(grant).on_conflict_ignore().execute(database)
                Hold.delete().where(Hold.key == key).execute(database)
        return hold

    def deny(self, hold_id: int, *, by: str | None = None) -> Row:
        key = self._key_of(hold_id)
        with self._store.writing() as database:
            return _answer(database, hold_id, key, "denied", by)

    def holds(self) -> list[Row]:
        return self._store.rows(_unexpired().order_by(Hold.id))

    def unused_approval(self, key: str) -> Row | None:
        """The hold that a call with this key would use up."""
        approved = _unexpired().where(Hold.key == key, Hold.state == "approved")
        return next(iter(self._store.rows(approved)), None)

    def waiting(self, start: int, limit: int) -> list[Row]:
        """Unanswered holds from this id on. Oldest first, so that a new one moves none of them."""
        query = _unexpired().where(Hold.state == "waiting", Hold.id >= start)
        return self._store.rows(query.order_by(Hold.id).limit(limit))

    def count_waiting(self) -> int:
        query = _unexpired().where(Hold.state == "waiting").select(fn.COUNT(Hold.id).alias("count"))
        return sum(row["count"] for row in self._store.rows(query))

    def announced(self, hold_ids: Collection[int]) -> None:
        with self._store.writing(durable=False) as database:
            Hold.update(announced=True).where(Hold.id.in_(list(hold_ids))).execute(database)

    def lift_denials(self, session: str) -> None:
        """A no stands until a person speaks in the conversation that it was given for."""
        denied = (Hold.session == session) & (Hold.state == "denied")
        if self._store.rows(Hold.select().where(denied)):
            with self._store.writing() as database:
                Hold.delete().where(denied).execute(database)

    def granted(self, key: str) -> bool:
        return bool(self._store.rows(Grant.select(Grant.id).where(Grant.key == key)))

    def grants(self) -> list[Row]:
        return self._store.rows(Grant.select().order_by(Grant.id))

    def revoke(self, grant_id: int) -> Row:
        grant = next((grant for grant in self.grants() if grant["id"] == grant_id), None)
        if grant is None:
            raise AgelError(f"There is no standing grant {grant_id}.")
        with self._store.writing() as database:
            Grant.delete().where(Grant.id == grant_id).execute(database)
        return grant

    def _key_of(self, hold_id: int) -> str:
        """A hold answers to its own id, and to that of each later decision that joined it."""
        found = next((hold for hold in self.holds() if hold["id"] == hold_id), None)
        found = found or History(self._store).find(hold_id)
        if found is None:
            raise AgelError(f"There is no hold or decision {hold_id}.")
        if found.get("verdict", "ask") != "ask":
            raise AgelError(f"The verdict of decision {hold_id} is `{found['verdict']}`; only `ask` is held.")
        if found.get("handling", "held") in (None, "monitored"):
            raise AgelError(f"Decision {hold_id} was never held: it was only checked or monitored.")
        return str(found["key"])


def _answer(database: Database, hold_id: int, key: str, state: Handling, by: str | None) -> Row:
    hold = _first(database, _unexpired().where((Hold.key == key) & (Hold.id <= hold_id)))
    if hold is None:
        raise AgelError(f"Nothing is held as {hold_id} now: it was answered, or has expired.")
    change = {"state": state, "expires": time.time() + HOLD_SECONDS, "answered_by": by}
    Hold.update(change | {"announced": False}).where(Hold.key == key).execute(database)
    mark(database, hold["id"], state, by)
    return hold | change


def _is_bound(hold: Row) -> bool:
    """A denial stays with its conversation, unless that is a scheduled job's, where nobody could lift it."""
    return hold["state"] == "denied" and not (hold["session"] or "cron_").startswith("cron_")


def _description(row: Row) -> Row:
    return {column: row[column] for column in ("at", "tool", "summary", "reason")}


def _unexpired() -> Any:
    return Hold.select().where(Hold.expires > time.time())


def _first(database: Database, query: Any) -> Row | None:
    return next(iter(list(query.dicts().execute(database))), None)
