"""The rooms that one Hermes home serves, and who may enter them."""

import os
from functools import cached_property
from getpass import getuser
from typing import TYPE_CHECKING

from ..errors import AgelError
from ..home import DEFAULT_ROOM, Home
from ..settings import SettingsFile
from ..store import Journal
from ..store.directory import Caller, Directory, Listing

if TYPE_CHECKING:
    from .room import Room


class Team:
    def __init__(self, home: Home | None = None) -> None:
        self.home = home or Home()
        self.settings = SettingsFile(self.home).current()
        if self.settings.problems:  # or a slip could switch the gateway or the shared database off
            raise AgelError("; ".join(self.settings.problems))
        self._database = self.settings.database_url()
        self._journal = Journal(self.home_of(DEFAULT_ROOM))
        self._rooms: dict[str, Room] = {}

    @cached_property
    def directory(self) -> Directory:
        return Directory(self._journal.store)

    def home_of(self, slug: str) -> Home:
        """Without a database, the default room is the home's own policy, graph and journal."""
        return (
            Home(self.home.root, slug, self._database)
            if self._database or slug != DEFAULT_ROOM
            else self.home
        )

    def enter(self, caller: Caller, wanted: str) -> Room:
        """The only way to a room: by its slug or name, for one of its members."""
        return self._room(self.directory.find(caller, wanted))

    def _room(self, listing: Listing) -> Room:
        if listing.slug not in self._rooms:
            from .room import Room  # needs SWI-Prolog

            self._rooms[listing.slug] = Room(listing, self.home_of(listing.slug))
        room = self._rooms[listing.slug]
        room.listing = listing
        return room

    def close(self) -> None:
        for room in self._rooms.values():
            room.guard.close()
        self._journal.close()


def local_user(*, is_person: bool) -> Caller:
    try:
        name = getuser()
    except KeyError, OSError:  # as in a container that runs under a number of its own
        name = f"user {os.getuid()}"
    return Caller(name, is_person, is_local=True)
