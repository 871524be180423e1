"""A signed-in person's request to one room."""

from hashlib import sha256
from typing import NamedTuple

from agel.engine.errors import AgelError
from agel.engine.store import Row
from agel.engine.store.directory import Caller
from agel.engine.team.room import Room

_MAY_CHANGE = ("attempts", "session", "announced")  # as a held call is tried again


class Visit(NamedTuple):
    viewer: Caller
    room: Room
    given: dict[str, str]  # the query, or the form

    def number(self, name: str) -> int | None:
        return number_in(self.given[name]) if self.given.get(name) else None

    @property
    def sought(self) -> str:
        return self.given.get("q", "").strip()[:200]

    def require_seen(self, row: Row | None, what: str) -> None:
        """An answer counts only for the very thing that the page showed."""
        if row is None or self.given.get("seen") != fingerprint(row):
            raise AgelError(f"{what} was answered, changed or expired since you saw it, so nothing was done.")


def fingerprint(row: Row) -> str:
    return sha256(
        ascii(sorted(item for item in row.items() if item[0] not in _MAY_CHANGE)).encode()
    ).hexdigest()


def number_in(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) <= 18):
        raise AgelError("There is no such page.")
    return int(text)
