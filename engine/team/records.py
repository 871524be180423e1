"""Decision records (ADR, BDR, SDR). Any member may draft one, and only the owner makes it binding."""

import time

from agel.prolog.text import clean

from ..errors import AgelError
from ..redact import redact
from ..store import Row
from ..store.database import Store
from ..store.directory import Caller
from ..store.team_models import Record

MOST_DRAFTS = 100  # in a room
MOST_OWN_DRAFTS = 10
TEXTS = ("title", "context_md", "options_md", "recommendation_md")


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, state: str | None = None) -> list[Row]:
        query = Record.select().order_by(Record.id)
        return self._store.rows(query.where(Record.state == state) if state else query)

    def find(self, number: int) -> Row:
        for record in (
            self._store.rows(Record.select().where(Record.id == number)) if 0 < number < 2**63 else ()
        ):
            return record
        raise AgelError(f"There is no decision record {number}.")

    def propose(self, caller: Caller, given: Row) -> Row:
        """The same draft again is the first one, so that a retry costs nothing."""
        draft = {name: redact(clean(given[name])).strip() for name in TEXTS} | {"type": given["type"]}
        draft |= {"title": " ".join(draft["title"].split()), "proposer": caller.name}
        if not (draft["title"] and draft["recommendation_md"]):
            raise AgelError("A decision needs a title and a recommendation.")
        with self._store.writing() as database:
            drafts = self.all("draft")
            if same := next((one for one in drafts if draft.items() <= one.items()), None):
                return same
            own = sum(one["proposer"] == caller.name for one in drafts)
            if own >= MOST_OWN_DRAFTS or len(drafts) >= MOST_DRAFTS:
                raise AgelError(
                    f"There are {len(drafts)} open drafts, {own} of them yours, and the limits are "
                    f"{MOST_DRAFTS} and {MOST_OWN_DRAFTS}. The room's owner must settle some first."
                )
            return self.find(Record.insert(draft | {"at": time.time()}).execute(database))

    def settle(self, number: int, owner: str, *, accepted: bool) -> Row:
        """Rejecting an accepted record withdraws it."""
        change = {
            "state": "accepted" if accepted else "rejected",
            "decided_by": owner,
            "decided_at": time.time(),
        }
        with self._store.writing() as database:
            record = self.find(number)
            Record.update(change).where(Record.id == number).execute(database)
        return record | change


def label(record: Row) -> str:
    return f"{record['type']}-{record['id']}"
