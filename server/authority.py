"""What every part of the server shares: the team, and the one way to get a room's ruling."""

import gc
import time
from functools import partial

from agel.engine.decision import Decision
from agel.engine.home import DEFAULT_ROOM
from agel.engine.store import Row
from agel.engine.store.directory import Caller
from agel.engine.team.room import Action, Room
from agel.engine.team.team import Team, local_user

from . import telemetry
from .desk import Desk


class Authority:
    def __init__(self, team: Team) -> None:
        self.team = team
        self.desk = Desk()

    async def rule_on(
        self, caller: Caller, room: Room, action: Action, *, holds: bool = True, spends: bool = True
    ) -> tuple[Decision, Row]:
        start = time.perf_counter()
        work = partial(room.rule_on, caller, action, holds=holds, spends=spends)
        decision, ruling = await self.desk.do(room, work)
        labels = {"room": room.listing.slug, "verdict": ruling["verdict"]}
        telemetry.verdicts.add(1, labels)
        telemetry.durations.record((time.perf_counter() - start) * 1000, labels)
        return decision, ruling

    def warm_up(self) -> None:
        self.team.enter(local_user(is_person=False), DEFAULT_ROOM).guard.warm_up()
        gc.freeze()  # or each full collection would walk these libraries
        gc.set_threshold(20_000)
