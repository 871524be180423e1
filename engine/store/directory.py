"""The rooms, their members, and the tokens that prove who a caller is."""

import re
import secrets
import time
from hashlib import sha256
from typing import NamedTuple

from agel.engine.errors import AgelError
from agel.engine.home import DEFAULT_ROOM

from .database import Store
from .row import Row
from .team_models import Member, Room, Token

TOKEN_PREFIX = "agelkey_"
DAY_SECONDS = 24 * 60 * 60

_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
_NAME = re.compile(r"[^\s\x00-\x1f](?:[^\x00-\x1f]{0,198}[^\s\x00-\x1f])?")


class Listing(NamedTuple):
    slug: str
    name: str
    owner: str | None


class Caller(NamedTuple):
    """Only a person's own credential may approve. An agent's never does, whoever it acts for."""

    name: str
    is_person: bool = False
    is_local: bool = False  # the user of this machine, who can open the store anyway
    rooms: tuple[Listing, ...] | None = None  # if they were read with its token, for this one request


_BUILT_IN = Listing(DEFAULT_ROOM, "Default", None)
_BEARER = (
    "SELECT tokens.name, is_person, slug, rooms.name, owner FROM tokens "
    "LEFT JOIN members ON members.name = tokens.name LEFT JOIN rooms ON slug = room "
    "WHERE digest = ? AND expires > ? AND NOT revoked"
)


class Directory:
    """The lookups that every request makes are plain SQL, which is far quicker than building a query."""

    def __init__(self, store: Store) -> None:
        self._store = store

    # Rooms

    def rooms(self) -> list[Listing]:
        listed = map(Listing._make, self._store.tuples("SELECT slug, name, owner FROM rooms"))
        return sorted({room.slug: room for room in (_BUILT_IN, *listed)}.values())

    def rooms_of(self, caller: Caller) -> list[Listing]:
        if caller.is_local:
            return self.rooms()
        if caller.rooms is not None:
            return sorted(caller.rooms)
        joined = (
            "SELECT slug, rooms.name, owner FROM members JOIN rooms ON slug = room WHERE members.name = ?"
        )
        return sorted(map(Listing._make, self._store.tuples(joined, [caller.name])))

    def find(self, caller: Caller, wanted: str) -> Listing:
        """By slug or display name. A room of others is refused just as one that does not exist."""
        rooms = self.rooms_of(caller)
        if found := next((room for room in rooms if _key(wanted) in (room.slug, _key(room.name))), None):
            return found
        own = ", ".join(room.slug for room in rooms) or "none"
        if caller.is_local:
            raise AgelError(f"There is no room of that name. The rooms: {own}.")
        raise AgelError(f"You are in no room of that name. Your rooms: {own}.")

    def put_room(self, slug: str, name: str | None, owner: str | None) -> Listing:
        """Make a room, or change its name or owner."""
        if not _SLUG.fullmatch(slug):
            raise AgelError("A room's slug has up to 40 small letters, digits and hyphens.")
        with self._store.writing() as database:
            others = {room.slug: room for room in self.rooms()}
            old = others.pop(slug, Listing(slug, slug, None))
            room = Listing(slug, _checked(name or old.name), _checked(owner) if owner else old.owner)
            for other in others.values():
                if {other.slug, _key(other.name)} & {slug, _key(room.name)}:
                    raise AgelError(f"The room {other.slug} goes by that name already.")
            Room.delete().where(Room.slug == slug).execute(database)
            Room.insert(room._asdict()).execute(database)
            if room.owner:
                Member.insert(name=room.owner, room=slug).on_conflict_ignore().execute(database)
        return room

    # Members

    def members(self, slug: str) -> list[str]:
        return sorted(row["name"] for row in self._store.rows(Member.select().where(Member.room == slug)))

    def join(self, room: Listing, name: str) -> None:
        with self._store.writing() as database:
            # The default room has no row at first.
            Room.insert(room._asdict()).on_conflict_ignore().execute(database)
            Member.insert(name=_checked(name), room=room.slug).on_conflict_ignore().execute(database)

    def leave(self, room: Listing, name: str) -> None:
        if name == room.owner:
            raise AgelError(f"{name} owns {room.slug}; give it another owner first.")
        with self._store.writing() as database:
            if not Member.delete().where(Member.name == name, Member.room == room.slug).execute(database):
                raise AgelError(f"{name} is not a member of {room.slug}.")

    # Tokens

    def issue(self, name: str, *, is_person: bool, days: float) -> tuple[int, str]:
        """The token's id, and the token. It is random, so a plain hash keeps it safe."""
        token, now = TOKEN_PREFIX + secrets.token_urlsafe(32), time.time()
        row = {"name": _checked(name), "is_person": is_person, "at": now, "expires": now + days * DAY_SECONDS}
        with self._store.writing() as database:
            return int(Token.insert(row | {"digest": digest(token)}).execute(database)), token

    def bearer(self, token_digest: str) -> Caller | None:
        """With their rooms, which saves each request a round trip."""
        if not (found := self._store.tuples(_BEARER, [token_digest, time.time()])):
            return None
        name, is_person = found[0][:2]
        return Caller(name, bool(is_person), rooms=tuple(Listing(*row[2:]) for row in found if row[2]))

    def tokens(self) -> list[Row]:
        columns = Token.id, Token.name, Token.is_person, Token.at, Token.expires, Token.revoked
        return self._store.rows(Token.select(*columns).order_by(Token.id))

    def revoke(self, number: int) -> None:
        if number not in (token["id"] for token in self.tokens()):
            raise AgelError(f"There is no token {number}; `agel token list` names them.")
        with self._store.writing() as database:
            Token.update(revoked=True).where(Token.id == number).execute(database)


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _checked(name: str) -> str:
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise AgelError("A name has from 1 to 200 printable characters, and no space at either end.")
    return name
