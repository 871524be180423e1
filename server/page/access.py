"""Who may sign in, and to which rooms: a team's people by their tokens, or one user by a printed link."""

import secrets
from collections.abc import Callable
from typing import Protocol

from agel.engine.store.directory import Caller, Listing, digest
from agel.engine.team.room import Room
from agel.engine.team.team import Team, local_user


class Access(Protocol):
    signs_in_by_link: bool

    def admit(self, offered: str) -> str | None:
        """The secret of a session, for a good credential."""

    def viewer(self, secret: str) -> Caller | None: ...

    def rooms(self, viewer: Caller) -> list[Listing]: ...

    def enter(self, viewer: Caller, slug: str) -> Room: ...


class TeamAccess:
    """The token is the session, so every server knows it, and it ends when the token does."""

    signs_in_by_link = False

    def __init__(self, team: Team) -> None:
        self._team = team

    def admit(self, offered: str) -> str | None:
        return offered if self.viewer(offered) else None

    def viewer(self, secret: str) -> Caller | None:
        caller = self._team.directory.bearer(digest(secret))
        return caller if caller and caller.is_person else None

    def rooms(self, viewer: Caller) -> list[Listing]:
        return self._team.directory.rooms_of(viewer)

    def enter(self, viewer: Caller, slug: str) -> Room:
        return self._team.enter(viewer, slug)


class HomeAccess:
    """Each key works once, since a browser writes the links that it opens into its history."""

    signs_in_by_link = True

    def __init__(self, room: Room, announce: Callable[[str], None]) -> None:
        self._room, self._announce = room, announce
        self._sessions: set[str] = set()
        self._key = ""

    def offer_key(self) -> None:
        key = secrets.token_urlsafe(32)
        self._key = digest(key)
        self._announce(key)

    def admit(self, offered: str) -> str | None:
        if digest(offered) != self._key:
            return None
        self.offer_key()
        self._sessions.add(digest(secret := secrets.token_urlsafe(32)))
        return secret

    def viewer(self, secret: str) -> Caller | None:
        return local_user(is_person=True) if digest(secret) in self._sessions else None

    def rooms(self, viewer: Caller) -> list[Listing]:
        return [self._room.listing]

    def enter(self, viewer: Caller, slug: str) -> Room:
        return self._room
