"""A room's guard. It applies the rules for rooms, and can judge by another machine's home folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from posixpath import basename
from typing import Any, NamedTuple

from ..decision import Call, Decision, Petition
from ..guard import Guard


class Homes(NamedTuple):
    user: str
    hermes: str


class RoomGuard(Guard):
    def _judge(
        self, call: Call, call_id: str, hints: dict[str, Any] | None, petition: Petition | None = None
    ) -> Decision:
        caller, intent, traits = petition or Petition("", "", ())
        return super()._judge(call, call_id, hints, Petition(caller, intent, ("in_room", *traits)))

    @contextmanager
    def visiting(self, homes: Homes | None) -> Iterator[None]:
        """Meanwhile `~` is the agent's home, in its call and in the rules, and our own places are nothing."""
        own = self._user_home, self._environment, self._policy.landmarks
        if homes:
            names = {"HOME": homes.user, "HERMES_HOME": homes.hermes, "USER": basename(homes.user)}
            self._user_home, self._environment = homes.user, self._environment | names
            self._policy.landmarks = _landmarks(homes)
        try:
            yield
        finally:
            self._user_home, self._environment, self._policy.landmarks = own


@lru_cache(maxsize=256)  # the bridge passes a list on only when it is another one
def _landmarks(homes: Homes) -> list[tuple[str, str]]:
    places = [("home", homes.user), ("hermes", homes.hermes), ("temp", "/tmp")]
    return [(kind, path) for kind, path in places if path != "/"]
