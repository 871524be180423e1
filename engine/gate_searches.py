"""Which searches a call's result shows: its own, or those of the background processes that it fetches."""

from typing import TYPE_CHECKING, Any

from .decision import Decision
from .outcome import fields_of

if TYPE_CHECKING:
    from .guard import Guard

PROCESS_TOOLS = ("process", "process_manage")
PROCESSES = 512


class Searches:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._in_background: dict[str, Decision] = {}  # by the id of their process

    def shown_by(self, decision: Decision) -> list[Decision]:
        if decision.searches:
            return [decision]
        if decision.call.tool not in PROCESS_TOOLS or not isinstance(decision.call.args, dict):
            return []
        wanted = str(decision.call.args.get("session_id") or "")  # a listing previews them all
        return [search for process, search in self._in_background.items() if wanted in process]

    def note_process(self, search: Decision, result: Any) -> None:
        if search.call.args.get("background") and (process := fields_of(result).get("session_id")):
            self._in_background[str(process)] = search
            if len(self._in_background) > PROCESSES:
                del self._in_background[next(iter(self._in_background))]

    def screened(self, decision: Decision, result: Any) -> Any:
        for search in self.shown_by(decision) if isinstance(result, str) else ():
            result = self._guard.screen(search, result)
        return result
