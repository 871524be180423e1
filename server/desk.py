"""Requests that arrive together are judged in one transaction, and answered once it is on disk.

All of it runs on the event loop's own thread. The engine takes calls in turn anyway, and a second thread
would only fight this one for the interpreter.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from agel.engine.team.room import Room

Errand = tuple[Callable[[], Any], "asyncio.Future[Any]"]

MOST_AT_ONCE = 32  # so that other servers get their turn at the room


class Desk:
    def __init__(self) -> None:
        self._waiting: dict[Room, list[Errand]] = {}

    async def do[Result](self, room: Room, work: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Result] = loop.create_future()
        if room not in self._waiting:
            loop.call_soon(self._gather, room, 0)
        self._waiting.setdefault(room, []).append((work, answer))
        return await answer

    def _gather(self, room: Room, earlier: int) -> None:
        """Wait for as long as each turn of the loop brings more."""
        if earlier < (count := len(self._waiting[room])) < MOST_AT_ONCE:
            asyncio.get_running_loop().call_soon(self._gather, room, count)
        else:
            self._serve(room)

    def _serve(self, room: Room) -> None:
        waiting = self._waiting.pop(room)
        if later := waiting[MOST_AT_ONCE:]:
            self._waiting[room] = later
            asyncio.get_running_loop().call_soon(self._serve, room)
        errands = [errand for errand in waiting[:MOST_AT_ONCE] if not errand[1].cancelled()]
        try:
            with room.in_session():
                outcomes = [_outcome(work) for work, _ in errands]
        except Exception as fault:
            outcomes = [fault] * len(errands)
        for (_, answer), outcome in zip(errands, outcomes, strict=True):
            (answer.set_exception if isinstance(outcome, Exception) else answer.set_result)(outcome)


def _outcome(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception as fault:
        return fault
