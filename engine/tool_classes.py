"""What the guard has concluded about tools that it has no table for, such as those of MCP servers."""

from functools import cached_property

from .store import Journal

_SHELF = "(tools)"  # stored like a conversation's memories, under a name that no session has


class ToolClasses:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @cached_property
    def known(self) -> dict[str, str]:
        return dict(self._journal.recall(_SHELF))

    def class_of(self, tool: str) -> str | None:
        return self.known.get(tool)

    def learn(self, tool: str, tool_class: str, *, durably: bool) -> None:
        if self.class_of(tool) != tool_class:
            self.known[tool] = tool_class
            if durably:
                self._journal.remember(_SHELF, [(tool, tool_class)])
