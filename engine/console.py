"""The Python side of the Prolog toplevel; see prolog/repl.pl."""

import os
import sys
from typing import Any

from agel.prolog import bridge

from . import proof_text
from .arguments import flatten
from .guard import Guard


class Console:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        guard.graph.patience = float("inf")

    def refresh(self) -> None:
        known = self.guard.problems
        self.guard.refresh()
        if self.guard.problems != known:
            print(*self.guard.problems, sep="\n", end="\n" * bool(self.guard.problems), file=sys.stderr)

    def question(self, tool: str, args: dict[str, Any]) -> list[Any]:
        """Set the scene for a call that the toplevel will go on asking about."""
        self.refresh()
        bridge.look = self.guard.scene().look
        return [tool, flatten(args), os.getcwd(), []]

    def explanation(self, tool: str, args: dict[str, Any]) -> str:
        decision = self.guard.check(tool, args)
        return f"{decision.verdict}: {decision.reason}\n{proof_text.plain(self.guard.explain(decision))}"


console: Console | None = None


def run_toplevel(guard: Guard) -> None:
    global console
    console = Console(guard)
    bridge.toplevel()
